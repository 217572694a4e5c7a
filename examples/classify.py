"""Fine-tune a checkpoint as a text classifier. This script runs without coelm installed.

python examples/classify.py MODEL ROWS.jsonl OUTPUT

Each row has a "text" and a "label". The labels are whole numbers that count from 0.
"""

import sys

from datasets import load_dataset
from transformers import AutoModelForSequenceClassification, AutoTokenizer, Trainer, TrainingArguments

source, rows, output = sys.argv[1:]

dataset = load_dataset("json", data_files=rows, split="train")
tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=True)
model = AutoModelForSequenceClassification.from_pretrained(
    source, num_labels=max(dataset["label"]) + 1, pad_token_id=tokenizer.pad_token_id, trust_remote_code=True
)
max_length = model.config.max_position_embeddings
tokenized = dataset.map(lambda row: tokenizer(row["text"], truncation=True, max_length=max_length))
split = tokenized.train_test_split(test_size=0.2, seed=0)

args = TrainingArguments(output, num_train_epochs=3, learning_rate=1e-3, save_strategy="no")
trainer = Trainer(model, args, train_dataset=split["train"], processing_class=tokenizer)
trainer.train()
trainer.save_model()
scores, labels, _ = trainer.predict(split["test"])
accuracy = (scores.argmax(-1) == labels).mean()
print(f"held-out accuracy: {accuracy:.3f}")

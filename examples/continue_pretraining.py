"""Go on pre-training a CoELM checkpoint on new text with construction markers, using transformers' own Trainer.

python examples/continue_pretraining.py MODEL TEXTS.jsonl OUTPUT [STEPS]

Each row of TEXTS.jsonl has a "text".
"""

import sys

from datasets import load_dataset
from transformers import Trainer, TrainingArguments

import coelm

source, texts, output = sys.argv[1:4]
steps = int(sys.argv[4]) if len(sys.argv) > 4 else 200

model = coelm.CoelmForCausalLM.from_pretrained(source)
tokenizer = coelm.CxgTokenizer.from_pretrained(source)
inventory = coelm.Inventory.load(source)  # A checkpoint carries the inventory that it was trained with.

dataset = load_dataset("json", data_files=texts, split="train")
annotated = coelm.annotate(dataset, tokenizer, inventory)
train = coelm.ReassembledDataset(annotated, tokenizer, block_size=model.config.max_position_embeddings)

args = TrainingArguments(output, max_steps=steps, learning_rate=5e-4)
curriculum = coelm.CurriculumCallback(train)
trainer = Trainer(model, args, train_dataset=train, processing_class=tokenizer, callbacks=[curriculum])
trainer.train()
trainer.save_model()

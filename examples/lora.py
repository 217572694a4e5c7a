"""Adapt a checkpoint to new text with LoRA. This script needs peft, and runs without coelm installed.

python examples/lora.py MODEL TEXTS.jsonl OUTPUT [STEPS]

Each row of TEXTS.jsonl has a "text".
"""

import sys

from datasets import load_dataset
from peft import LoraConfig, get_peft_model
from transformers import (
    AutoModelForCausalLM,
    AutoTokenizer,
    DataCollatorForLanguageModeling,
    Trainer,
    TrainingArguments,
)

source, texts, output = sys.argv[1:4]
steps = int(sys.argv[4]) if len(sys.argv) > 4 else 200

tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=True)
model = AutoModelForCausalLM.from_pretrained(source, trust_remote_code=True)
max_length = model.config.max_position_embeddings
model = get_peft_model(model, LoraConfig(task_type="CAUSAL_LM", target_modules="all-linear"))
dataset = load_dataset("json", data_files=texts, split="train")
train = dataset.map(lambda row: tokenizer(row["text"], truncation=True, max_length=max_length))

args = TrainingArguments(output, max_steps=steps, learning_rate=1e-3, save_strategy="no")
collator = DataCollatorForLanguageModeling(tokenizer, mlm=False)
trainer = Trainer(model, args, data_collator=collator, train_dataset=train)
trainer.train()
trainer.save_model()

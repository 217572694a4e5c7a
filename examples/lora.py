"""Adapt a checkpoint to new text with LoRA. It needs peft, and no coelm.

python examples/lora.py MODEL TEXTS.jsonl OUTPUT [STEPS]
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

source, texts, output, steps = *sys.argv[1:4], int([*sys.argv, 200][4])

tokenizer = AutoTokenizer.from_pretrained(source, trust_remote_code=True)
model = AutoModelForCausalLM.from_pretrained(source, trust_remote_code=True)
longest = model.config.max_position_embeddings
model = get_peft_model(model, LoraConfig(task_type="CAUSAL_LM", target_modules="all-linear"))
dataset = load_dataset("json", data_files=texts, split="train")
train = dataset.map(lambda row: tokenizer(row["text"], truncation=True, max_length=longest))

args = TrainingArguments(output, max_steps=steps, learning_rate=1e-3, save_strategy="no")
trainer = Trainer(model, args, DataCollatorForLanguageModeling(tokenizer, mlm=False), train_dataset=train)
trainer.train()
trainer.save_model()

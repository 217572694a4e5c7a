"""Go on pre-training a CoELM checkpoint on new text, with markers, with the stock Trainer.

python examples/continue_pretraining.py MODEL TEXTS.jsonl OUTPUT [STEPS]
"""

import sys

from datasets import load_dataset
from transformers import Trainer, TrainingArguments

import coelm

source, texts, output, steps = *sys.argv[1:4], int([*sys.argv, 200][4])

model, tokenizer = coelm.CoelmForCausalLM.from_pretrained(source), coelm.CxgTokenizer.from_pretrained(source)
annotated = coelm.annotate(
    load_dataset("json", data_files=texts, split="train"), tokenizer, coelm.Inventory.load(source)
)
train = coelm.ReassembledDataset(annotated, tokenizer, block_size=model.config.max_position_embeddings)

args = TrainingArguments(output, max_steps=steps, learning_rate=5e-4)
trainer = Trainer(
    model, args, train_dataset=train, processing_class=tokenizer, callbacks=[coelm.CurriculumCallback(train)]
)
trainer.train()
trainer.save_model()

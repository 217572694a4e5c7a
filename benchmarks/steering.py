"""How often a continuation is an instance of a construction, with and without its marker after the prompt.

python -m benchmarks.steering RUN, where RUN is from: coelm demo -o RUN --no-trees --p-s-end 0.5 --p-a-end 0.3
"""

import random
import sys
from pathlib import Path

from benchmarks.common import report
from coelm import Inventory
from coelm.data.shards import AnnotatedCorpus
from coelm.models.generation import continue_text
from coelm.models.loading import load_model, load_tokenizer

run = sys.argv[1]
rng = random.Random(0)
model = load_model(run)
tokenizer = load_tokenizer(run)
inventory = Inventory.load(Path(run) / "model")
texts = [
    text for corpus in AnnotatedCorpus(Path(run) / "annotated").load("heldout").values() for text in corpus["text"]
]
uses = [(text[max(0, c.start - 200) : c.start].rstrip(), c.pattern) for text in texts for c in inventory.find(text)]
"""Places in held-out text where a construction fits, since one did begin there."""


def share(cases, marked):
    """Return the share of the prompts whose continuation begins with the wanted construction."""
    hits = 0
    for seed, (prompt, pattern) in enumerate(cases):
        text = continue_text(model, tokenizer, prompt, pattern if marked else None, max_new_tokens=14, seed=seed)
        hits += any(
            c.pattern == pattern and not text[len(prompt) : c.start].strip()
            for c in inventory.find(text)
            if c.start >= len(prompt)
        )
    return hits / len(cases)


groups = {
    "any construction": rng.sample(uses, 300),
    "as ADV as": rng.choices([use for use in uses if use[1] == "as ADV as"], k=100),
}
report(
    "steering",
    {
        name: {"prompts": len(cases), "with": share(cases, True), "without": share(cases, False)}
        for name, cases in groups.items()
    },
)

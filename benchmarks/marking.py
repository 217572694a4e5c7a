"""The speed of marking text, against spaCy, the authors' matcher and the tokenizer alone. One thread, CPU time.

It needs spaCy's en_core_web_sm, and: pip install --no-deps cxglearner==1.3.2
"""

import importlib.util
from itertools import pairwise
from pathlib import Path

import numpy as np

from benchmarks.common import AUTHORS, cpu_seconds, mixed, one_thread, report
from coelm import Inventory
from coelm.parser.taggers import tag_batch
from coelm.patterns.slots import Level, Slot
from coelm.reading.documents import batches
from coelm.words.characters import fold


def against_spacy(inventory, documents):
    import spacy

    nlp = spacy.load("en_core_web_sm", exclude=["parser", "ner", "lemmatizer"])
    ours, theirs = cpu_seconds(
        lambda: [inventory.matcher.match(tag_batch(batch, "builtin")) for batch in batches(documents)],
        lambda: sum(1 for _ in nlp.pipe((document.text for document in documents), batch_size=16)),
        repeats=2,
    )
    words = sum(document.size for document in documents)
    return {"words_per_second": words / ours, "peer": words / theirs, "ratio": theirs / ours}


def against_the_authors(inventory, documents):
    """Their matcher is given numbered slots, ready made. Ours numbers its own inside the timing."""
    (package,) = importlib.util.find_spec("cxglearner").submodule_search_locations
    spec = importlib.util.spec_from_file_location("ac_matcher", next(Path(package).rglob("ac_matcher*.so")))
    numbers = {slot: n for n, slot in enumerate({slot for c in inventory for slot in c.form.run}, 1)}
    theirs = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(theirs)
    automaton = theirs.ACMatcherMemory({tuple(map(numbers.get, c.form.run)): n for n, c in enumerate(inventory)})

    tagged = tag_batch(documents, "builtin")
    spelt = ((fold(form), *pair) for form, pair in zip(tagged.words.forms(), tagged.pairs(), strict=True))
    words = [
        tuple(numbers.get(Slot(level, word[level]), len(numbers) + 1 + level) for level in Level) for word in spelt
    ]
    sentences = [words[start:end] for start, end in pairwise(tagged.words.sentences)]
    masks = [np.zeros((0, 2), np.int32)] * len(sentences)
    found = len(inventory.matcher.match(tagged).starts), sum(map(len, automaton.match(sentences, masks, 1)))
    ours, peer = cpu_seconds(lambda: inventory.matcher.match(tagged), lambda: automaton.match(sentences, masks, 1))
    return {"words_per_second": len(words) / ours, "peer": len(words) / peer, "ratio": peer / ours, "matches": found}


def against_the_tokenizer(inventory, documents):
    from datasets import Dataset, disable_progress_bars

    from coelm import CxgTokenizer, ReassembledDataset, annotate
    from coelm.data.curriculum import Curriculum
    from coelm.data.dataset import Schedule
    from coelm.settings import CurriculumSettings

    disable_progress_bars()
    tokenizer = CxgTokenizer.from_base("openai-community/gpt2", inventory)
    texts = Dataset.from_dict({"text": [document.text for document in documents]})

    def tokenize(batch):
        return tokenizer(batch["text"], return_attention_mask=False, verbose=False)

    annotated = annotate(texts, tokenizer, inventory)
    ours, alone = cpu_seconds(
        lambda: annotate(texts, tokenizer, inventory), lambda: texts.map(tokenize, batched=True, new_fingerprint="x")
    )
    sizes = {name: annotated.data[name].nbytes for name in annotated.column_names if name != "text"}
    rows = ReassembledDataset(annotated, tokenizer, 2048)
    rows.schedule = Schedule(Curriculum(CurriculumSettings(t_w=0, t_s=0, p_s_end=1, p_a_end=0.5), 1000), 1, seed=0)
    (packing,) = cpu_seconds(lambda: [rows[index] for index in range(len(rows))])
    return {
        "tokens_per_second": len(rows.rings[0]) / ours,
        "time_ratio": ours / alone,
        "spans_over_token_ids": sum(sizes.values()) / sizes["input_ids"] - 1,
        "reassembled_tokens_per_second": len(rows) * 2048 / packing,
    }


if __name__ == "__main__":
    one_thread()
    authors = Inventory.load(AUTHORS)
    results = {
        "raw_text": against_spacy(authors, mixed(120_000)),
        "matching": against_the_authors(authors, mixed(600_000)),
        "annotate": against_the_tokenizer(authors, mixed(2_000_000)),
    }
    report("marking", results)

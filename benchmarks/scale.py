"""Start-up, and how time and memory grow with the corpus, the workers, the document and the inventory."""

import tempfile
from itertools import islice, product
from pathlib import Path

from benchmarks.common import AUTHORS, command, mixed, one_thread, report, write_corpus
from coelm.reading.tagset import UPOS

one_thread()
with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    results = {}

    def written(name, text):
        (folder / name).write_text(text)
        return folder / name

    def annotate(corpus, *flags):
        options = ("--inventory", AUTHORS, "--tokenizer", "openai-community/gpt2", "-o", folder / "out", "--overwrite")
        return command("annotate", corpus, *options, *flags)[0]

    def match(corpus, *flags):
        return command("match", corpus, "--inventory", "en", *flags)[0]

    sentence = written("one.txt", "On the other hand, it is as good as new.")
    for name, words in (("--help", ["--help"]), ("match, one sentence", ["match", sentence, "--inventory", "en"])):
        results[name] = min((command(*words)[0] for _ in range(4)), key=lambda figures: figures["seconds"])
    results["annotate, start-up"] = annotate(write_corpus(folder / "tiny.jsonl", mixed(6000)))
    for millions in (2, 20):
        corpus = write_corpus(folder / "corpus.jsonl", mixed(millions * 10**6))
        results[f"match, {millions}M words"] = match(corpus, "--format", "jsonl")
        results[f"annotate, {millions}M words"] = annotate(corpus, "--workers", 1)
    results["annotate, 20M words, 2 workers"] = annotate(corpus, "--workers", 2)
    for size in (100_000, 1_000_000):
        results[f"match, {size:,} sentences on a line"] = match(written("a.txt", "We left. " * size))
        results[f"match, a sentence of {size:,} words"] = match(written("a.txt", "of the old sea " * (size // 4)))
    for size in (15_000, 150_000):
        patterns = written("p.txt", "\n".join(map(" ".join, islice(product(sorted(UPOS), repeat=5), size))))
        results[f"match, {size:,} patterns"] = command("match", sentence, "--inventory", patterns)[0]
report("scale", results)

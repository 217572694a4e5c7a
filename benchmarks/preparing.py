"""The rates from which the manual works out what preparing the paper's corpus takes, each on one thread."""

import tempfile
from pathlib import Path

from benchmarks.common import AUTHORS, CORPORA, cpu_seconds, one_thread, report

one_thread()

from coelm import CxgTokenizer, Inventory  # noqa: E402
from coelm.corpus.splits import ChainedCorpora, cut_into_pieces, survey  # noqa: E402
from coelm.data.annotation import Annotator  # noqa: E402
from coelm.data.duplicate_search import DuplicateSearch  # noqa: E402
from coelm.data.text_shards import read_text_shard  # noqa: E402
from coelm.reading.sources import Source  # noqa: E402


def size(folder):
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())


with tempfile.TemporaryDirectory() as name:
    search = DuplicateSearch(Path(name), near=True)
    corpus = ChainedCorpora([Source(path) for path in CORPORA])
    surveyed = survey(corpus)
    stages = {
        "reading": lambda: survey(corpus),
        "sharding": lambda: search.write_text({"all": corpus}, surveyed.total_characters),
        "signing": lambda: list(map(search.sign, search.unsigned_shards())),
        "searching": lambda: (list(map(search.search, search.unsearched_buckets())), search.dropped()),
    }
    seconds = dict(zip(stages, cpu_seconds(*stages.values(), repeats=1), strict=True))

    inventory = Inventory.load(AUTHORS)
    annotator = Annotator(CxgTokenizer.from_base("openai-community/gpt2", inventory), inventory, "builtin")
    every_tenth = [
        document
        for shard in search._shards
        for group in read_text_shard(search.folder / "text", shard)
        for document in group
    ][::10]
    pieces = [piece for document in every_tenth for piece in cut_into_pieces(document, 100_000)]
    columns = annotator.columns(pieces)
    sample_tokens = len(columns["input_ids"].values)
    tokens = sample_tokens * surveyed.total_characters / sum(len(piece.text) for piece in pieces)
    rates = {stage: tokens / taken for stage, taken in seconds.items()}
    rates["annotating"] = sample_tokens / cpu_seconds(lambda: annotator.columns(pieces), repeats=1)[0]
    sizes = {
        "text": size(search.folder / "text") / tokens,
        "keys": size(search.folder / "keys") / tokens,
        "annotated": sum(column.nbytes for column in columns.values()) / sample_tokens,
    }
report("preparing", {"tokens_per_second": rates, "bytes_per_token": sizes}, digits=3)

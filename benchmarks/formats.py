"""The peak memory on each format, for a corpus and for ten times as much: python -m benchmarks.formats COMMAND"""

import csv
import io
import json
import sys
import tempfile
import zipfile
from html import escape
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.common import command, mixed, one_thread, report


def table(texts, delimiter):
    rows = io.StringIO()
    csv.writer(rows, delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])
    return rows.getvalue()


def parquet(texts):
    packed = io.BytesIO()
    pq.write_table(pa.table({"text": texts}), packed)
    return packed.getvalue()


def zipped(name, contents):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, contents)
    return packed.getvalue()


def each_word(texts, line, between):
    return between.join("".join(line.format(n, word) for n, word in enumerate(text.split(), 1)) for text in texts)


FORMATS = {
    "txt": "\n".join,
    "md": "\n\n".join,
    "jsonl": lambda texts: "".join(json.dumps({"text": text}) + "\n" for text in texts),
    "json": lambda texts: json.dumps([{"text": text} for text in texts]),
    "csv": lambda texts: table(texts, ","),
    "tsv": lambda texts: table(texts, "\t"),
    "parquet": parquet,
    "xml": lambda texts: "<TEI>" + "".join(f"<p>{escape(text)}</p>" for text in texts) + "</TEI>",
    "docx": lambda texts: zipped("word/document.xml", f"<a>{''.join(f'<p><t>{escape(t)}</t></p>' for t in texts)}</a>"),
    "zip": lambda texts: zipped("a.txt", "\n\n".join(texts)),
    "conllu": lambda texts: each_word(texts, "{}\t{}\t_\tNOUN\tNN\t_\t_\t_\t_\t_\n", "\n"),
    "vrt": lambda texts: each_word(texts, "{1}\tNN\tx\n", "\n"),
}
COMMANDS = {
    "match": ["match", "--inventory", "en", "--format", "jsonl"],
    "search": ["search", "as ADJ as"],
    "tag": ["tag"],
}

one_thread()
results = {}
with tempfile.TemporaryDirectory() as folder:
    for words in (200_000, 2_000_000):
        lines = [line for document in mixed(words) for line in document.text.splitlines()]
        texts = [" ".join(line.split()) for line in lines if line.strip() and line.isprintable()]
        for suffix, make in FORMATS.items():
            contents = make(texts)
            path = Path(folder, f"corpus.{suffix}")
            path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
            results.setdefault(suffix, []).append(command(*COMMANDS[sys.argv[1]], path)[0]["megabytes"])
report(f"formats-{sys.argv[1]}", results)

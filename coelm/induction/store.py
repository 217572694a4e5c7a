"""Keeps tagged text on disk, so that it is tagged only once, even if the induction is stopped and resumed."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save_file

from coelm.storage import atomic
from coelm.words.characters import word_key
from coelm.words.table import Column, Tagged, Words

_OFFSETS = ("starts", "ends", "sentences", "origins")
"""The arrays of `Words` that are stored, in the order in which `Words.from_offsets` takes them."""


def write_tagged(folder: Path, batches: Iterable[Tagged]) -> None:
    """Write a file for each batch. The folder appears only when all of them are written."""
    with atomic(folder) as draft:
        draft.mkdir()
        for number, batch in enumerate(batches):
            arrays = {name: getattr(batch.words, name).astype(np.int32) for name in _OFFSETS}
            arrays["text"] = np.frombuffer(batch.words.text.encode("utf-8", "surrogatepass"), np.uint8)
            arrays["tags"] = batch.tags
            metadata = {"tagset": json.dumps(batch.tagset), "spellings": json.dumps([*batch.words.spellings.items()])}
            if batch.lemmas and batch.relations and batch.heads is not None:
                arrays["heads"] = batch.heads
                for name, column in (("lemmas", batch.lemmas), ("relations", batch.relations)):
                    arrays[name] = column.indices
                    metadata[name] = json.dumps(column.values)
            save_file(arrays, draft / f"{number:06}.safetensors", metadata)


def read_tagged(folder: Path) -> Iterator[Tagged]:
    """Yield the batches that `write_tagged` wrote to the folder, in their order."""
    for path in sorted(folder.iterdir()):
        with safe_open(path, "numpy") as file:
            text = file.get_tensor("text").tobytes().decode("utf-8", "surrogatepass")
            offsets = [file.get_tensor(name).astype(np.int64) for name in _OFFSETS]
            tagset = [(upos, xpos) for upos, xpos in json.loads(file.metadata()["tagset"])]
            words = Words.from_offsets(text, *offsets)
            if spellings := dict(json.loads(file.metadata().get("spellings", "[]"))):
                words.keys[list(spellings)] = [word_key(form) for form in spellings.values()]
            tagged = Tagged(replace(words, spellings=spellings), file.get_tensor("tags"), tagset)
            if "lemmas" in file.metadata():
                lemmas, relations = (
                    Column(file.get_tensor(name), json.loads(file.metadata()[name])) for name in ("lemmas", "relations")
                )
                tagged = replace(tagged, lemmas=lemmas, heads=file.get_tensor("heads"), relations=relations)
            yield tagged

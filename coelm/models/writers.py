"""Loads and saves writers. A writer is a model that has learned to answer a request with one sentence.

It reads the end-of-text token, the construction's marker, the request's text and a line break. An idiom has no
marker, so a writer takes idioms that it never saw.
"""

import json
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import try_to_load_from_cache

from coelm.hub_cards.cards import render_card
from coelm.inventory.inventory import Inventory
from coelm.models.building import declare_constructions
from coelm.models.loading import load_model, load_tokenizer
from coelm.models.portability import make_portable
from coelm.patterns.dictionary_forms import DictionaryForm
from coelm.progress import log
from coelm.storage import RESOURCES, read_manifest, write_manifest
from coelm.studies.requests import Request
from coelm.tokenization_cxg import CxgTokenizer

BUILT_IN_WRITER = RESOURCES / "writer"
"""`scripts/writer.py` fills this from a run of `coelm train-writer`."""
BASE_MEGABYTES = 270


def with_tokens(inventory: Inventory) -> Inventory:
    """Return the constructions for which a writer has tokens: all but the idioms."""
    return Inventory(each for each in inventory if not isinstance(each.form, DictionaryForm))


def writer_tokenizer(base: str, inventory: Inventory, trust_remote_code: bool = False) -> Any:
    """Return a base model's tokenizer, with the markers that a writer of this inventory has."""
    tokenizer = CxgTokenizer.from_base(load_tokenizer(base, trust_remote_code), with_tokens(inventory))
    tokenizer.init_kwargs["reads_requests"] = True
    tokenizer.padding_side = "right"
    return tokenizer


def is_writer(tokenizer: Any) -> bool:
    return bool(tokenizer.init_kwargs.get("reads_requests"))


def request_ids(tokenizer: Any, request: Request) -> list[int]:
    """Return the tokens after which a writer writes its sentence."""
    marker = tokenizer.construction_id(request.construction.label)
    text = tokenizer(f" {request.text}\n", add_special_tokens=False).input_ids
    return [tokenizer.eos_token_id, *([] if marker is None else [marker]), *text]


def with_some_verb(tokenizer: Any, request: Request) -> Request:
    """Return a request that names no word with a random verb that the construction was learned with, if it has any.

    A small model that begins with an unsuitable verb, such as "sleep" for a ditransitive, can't recover.
    """
    verbs = tokenizer.init_kwargs.get("usual_verbs", {}).get(request.construction.label)
    if request.slots or not verbs or "verb" not in request.construction.form.columns.values():
        return request
    return Request(request.construction, {"verb": verbs[int(torch.randint(len(verbs), ()))]})


def save_writer(model: Any, tokenizer: Any, folder: Path) -> None:
    """Save a model into which its adapter is merged, as a checkpoint that transformers loads."""
    declare_constructions(model, tokenizer)
    model.config.use_cache = True
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    make_portable(folder)


def built_in_base() -> str:
    """Return the Hub id of the model that the built-in adapter belongs to."""
    return str(read_manifest(BUILT_IN_WRITER, "model")["job"]["writer"]["base"])


def has_built_in_base() -> bool:
    """Return whether that model has been downloaded."""
    return isinstance(try_to_load_from_cache(built_in_base(), "model.safetensors"), str)


def load_built_in() -> tuple[Any, Any]:
    """Return the built-in writer with its adapter merged in, and its tokenizer."""
    from peft import PeftModel

    if not has_built_in_base():
        log.info(f"Downloading {built_in_base()}, which has {BASE_MEGABYTES} MB. This happens once.")
    names = (BUILT_IN_WRITER / "constructions.txt").read_text(encoding="utf-8").split()
    tokenizer = writer_tokenizer(built_in_base(), Inventory.load("en-named").only(names))
    tokenizer.init_kwargs["usual_verbs"] = json.loads((BUILT_IN_WRITER / "verbs.json").read_text(encoding="utf-8"))
    model = load_model(built_in_base(), dtype=torch.float32)
    model.resize_token_embeddings(len(tokenizer), mean_resizing=False)
    return PeftModel.from_pretrained(model, BUILT_IN_WRITER / "adapter").merge_and_unload(), tokenizer


def save_built_in(folder: Path) -> None:
    """Write the built-in writer as the folder that `coelm train-writer` would have left."""
    manifest = read_manifest(BUILT_IN_WRITER, "model")
    save_writer(*load_built_in(), folder)
    Inventory.load(["en-named", "en-idioms"]).save(folder / "inventory")
    card = render_card("writer", manifest=manifest, terms=manifest["terms"])
    (folder / "README.md").write_text(card, encoding="utf-8")
    write_manifest(folder, "model", **manifest)

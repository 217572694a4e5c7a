"""Does the work of `coelm profile`, which says what some models know of each construction."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from coelm.corpus.collection import Collection
from coelm.errors import SettingsError, StorageError
from coelm.evaluation.evaluator import ModelEvaluator
from coelm.evaluation.profiles import FEWEST_INSTANCES, Profile, Profiler
from coelm.evaluation.word_losses import Scores, score_passages
from coelm.inventory.inventory import Inventory
from coelm.models.loading import load_tokenizer
from coelm.progress import log, progress_bar
from coelm.storage import MANIFEST, read_manifest, result_key
from coelm.studies.contrasts import Contrast, draw_contrasts
from coelm.studies.instances import Instances, Passage, find_instances
from coelm.trainer.checkpoints import whole_checkpoints
from coelm.words.table import Needs

_WORDS_IN_A_CHUNK = 4000
_METHOD = 2
_STEP_IN_A_NAME = re.compile(r"(.*?)(?:/model)?(?:/checkpoints)?(?:/checkpoint-|@.*?step\D?)(\d+)[^/]*/?")
"""Matches a checkpoint's folder or a revision such as owner/name@step1000, and gives its run and its step."""


def profile_models(
    models: Mapping[str, Any], corpus: Collection, inventory: Inventory, contrasts: int | None, seed: int
) -> Profile:
    """Return the profile of the models, each of which is a `ModelEvaluator` or a pair of a model and its tokenizer.

    Each construction gets at most so many `contrasts`, or if that is None, as many as the corpus's size allows.
    """
    instances = find_instances(inventory, corpus.hits(inventory, Needs.LEMMAS))
    unscored = Scores(np.zeros(len(instances.forms)), np.zeros(0))
    if all(len(own) < FEWEST_INSTANCES for own in instances.by_construction.values()):
        profile = Profiler(instances, [], dict.fromkeys(models, unscored), seed).profile()
    else:
        drawn = draw_contrasts(instances, inventory, FEWEST_INSTANCES, contrasts, seed)
        scores = {name: _score(name, model, instances, drawn) for name, model in models.items()}
        profile = Profiler(instances, drawn, scores, seed).profile()
    if all(row["loss"] is None for row in profile.rows):
        log.warning(f"No construction has enough instances in these {len(instances.forms):,} words. Name more text.")
    return profile


@contextmanager
def opened_models(
    models: Sequence[Any], trust_remote_code: bool, device: str | None = None, tokenizer: Any = None
) -> Iterator[dict[str, Any]]:
    """Yield the models by their names, as `profile_models` takes them. All are checked, but no weights are loaded.

    A model that is loaded already gets the `tokenizer` or else its own, and is in evaluation mode during the block.
    """
    opened: dict[str, Any] = {}
    with ExitStack() as stack:
        for number, model in enumerate(models, 1):
            if isinstance(model, str | Path):
                if str(model) in opened:
                    raise SettingsError(f"{model} is named twice. Name each model once.")
                opened[str(model)] = ModelEvaluator(str(model), trust_remote_code, device)
                opened[str(model)].check_causal("a profile")
                continue
            source = model.name_or_path
            if tokenizer is None and not source:
                raise SettingsError("The model was not loaded from a folder or the Hub. Pass its tokenizer too.")
            stack.callback(model.train, model.training)
            name = source if source and source not in opened else f"model {number}"
            opened[name] = (model.eval(), load_tokenizer(source, trust_remote_code) if tokenizer is None else tokenizer)
        yield opened


def with_checkpoints(sources: Sequence[str]) -> list[str]:
    """Return the whole checkpoints of each run, in the order of their steps."""
    found: list[str] = []
    for source in sources:
        folders = (Path(source, "model", "checkpoints"), Path(source, "checkpoints"), Path(source))
        checkpoints = next(filter(None, map(whole_checkpoints, folders)), None)
        if not checkpoints:
            raise StorageError(
                f"{source} has no checkpoints. Train with --save-total-limit 10 to keep some, or leave out "
                "--checkpoints. Name a Hub model's revisions one by one, as in owner/name@step1000."
            )
        found += map(str, checkpoints)
    return found


def runs_and_steps(names: Sequence[str]) -> dict[str, tuple[str, int]]:
    """Return the run and the step of each model for which its name or its manifest tells them."""
    steps = {}
    for name in names:
        if match := _STEP_IN_A_NAME.fullmatch(Path(name).as_posix()):
            steps[name] = (match[1], int(match[2]))
        elif Path(name, MANIFEST).is_file() and (plan := read_manifest(Path(name), "model", "run").get("plan")):
            steps[name] = (Path(name).as_posix().removesuffix("/model"), plan["steps"])
    return steps


def _score(name: str, model: Any, instances: Instances, contrasts: Sequence[Contrast]) -> Scores:
    """Return a model's scores for the whole corpus. An evaluator remembers each chunk's, and then frees its model."""
    is_evaluator = isinstance(model, ModelEvaluator)
    if not (model.tokenizer if is_evaluator else model[1]).is_fast:
        raise StorageError(f"The tokenizer of {name} can't say where its tokens are. Name a model with a fast one.")
    chunks = []
    with progress_bar(name, total=len(instances.forms), unit=" words") as progress:
        for passages, own_contrasts in _chunks(instances.passages, contrasts):
            work = partial(score_passages, passages=passages, contrasts=own_contrasts)
            chunks.append(model.remembered(_key(passages, own_contrasts), work) if is_evaluator else work(*model))
            progress.update(len(chunks[-1][0]))
    if is_evaluator:
        model.unload()
    return Scores(*map(np.concatenate, zip(*chunks, strict=True)))


def _chunks(
    passages: Sequence[Passage], contrasts: Sequence[Contrast]
) -> Iterator[tuple[dict[int, Passage], Sequence[Contrast]]]:
    """Yield a few consecutive passages at a time, by their numbers, with the contrasts in them."""
    places = [contrast.passage for contrast in contrasts]
    chunk: dict[int, Passage] = {}
    words = 0
    for number, passage in enumerate(passages):
        chunk[number] = passage
        words += len(passage.ends)
        if words >= _WORDS_IN_A_CHUNK or number == len(passages) - 1:
            yield chunk, contrasts[bisect_left(places, min(chunk)) : bisect_left(places, number + 1)]
            chunk = {}
            words = 0


def _key(passages: Mapping[int, Passage], contrasts: Sequence[Contrast]) -> str:
    texts = [(number, own.text, own.ends.tolist(), own.sentences.tolist()) for number, own in passages.items()]
    return result_key("profile", _METHOD, texts, contrasts, size=16)

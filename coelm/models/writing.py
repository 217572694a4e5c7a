"""Does the work of `coelm write`: it samples sentences, and keeps those in which the matcher finds what was asked."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import torch
from torch.nn.utils.rnn import pad_sequence

from coelm.errors import PatternError, SettingsError, did_you_mean
from coelm.inventory.inventory import Inventory, InventorySource
from coelm.models.generation import marker_id
from coelm.models.loading import choose_device, load_model, load_tokenizer, model_folder
from coelm.models.writers import is_writer, load_built_in, request_ids, with_some_verb
from coelm.patterns.dictionary_forms import DictionaryForm
from coelm.patterns.syntax import read_pattern
from coelm.progress import log, progress_bar
from coelm.studies.requests import Request, straight, wording

TRIES_FOR_EACH = 20
SAMPLING = {"do_sample": True, "top_k": 40, "min_p": 0.05, "max_new_tokens": 28}
_BATCHES = (8, 32)
"""The fewest and the most sentences that are sampled at once."""
_LONGEST_LEAD_IN = 5
_FIRST_SENTENCE = re.compile(r'[^\n]*?[.?!]"?(?=\s|$)')


class Written(NamedTuple):
    sentences: list[str]
    tries: int
    """The number of samples that were needed."""


class Writer:
    """Writes with the built-in model, or with the one at `source`. Its weights load only when they are needed."""

    def __init__(self, source: str | None = None, device: str | None = None, trust_remote_code: bool = False) -> None:
        self._source = source
        self._device = choose_device(device)
        self._trust_remote_code = trust_remote_code

    @cached_property
    def loaded(self) -> tuple[Any, Any]:
        """The model and its tokenizer."""
        if self._source is None:
            model, tokenizer = load_built_in()
        else:
            tokenizer = load_tokenizer(self._source, self._trust_remote_code)
            model = load_model(self._source, self._trust_remote_code, dtype=torch.float32)
        return model.to(self._device).eval(), tokenizer

    @cached_property
    def inventory(self) -> Inventory:
        """The constructions that the model was trained with."""
        if self._source is None:
            return Inventory.load(["en-named", "en-idioms"])
        if not hasattr(load_tokenizer(self._source, self._trust_remote_code), "construction_ids"):
            raise SettingsError(f"{self._source} has no construction tokens. Make a writer of it: coelm train-writer")
        return Inventory.load(model_folder(self._source))

    def write(
        self,
        name: str,
        n: int,
        slots: Mapping[str, str],
        inventory: InventorySource | None = None,
        tries: int | None = None,
        temperature: float = 0.8,
        seed: int = 0,
    ) -> Written:
        """Return up to `n` different sentences that have a construction, from at most so many `tries`."""
        if n < 1 or not temperature > 0 or (tries is not None and tries < 1):
            raise SettingsError("-n, --tries and --temperature must be above 0.")
        chosen = _only(self.inventory if inventory is None else Inventory.load(inventory), name)
        request = Request(chosen[0], slots)
        allowed = tries or TRIES_FOR_EACH * max(n, 5)
        found: dict[str, str] = {}
        used = 0
        with torch.random.fork_rng(), progress_bar("writing", total=n, unit=" sentences") as progress:
            torch.manual_seed(seed)
            while len(found) < n and used < allowed:
                expected = (n - len(found)) * (used + 3) // (len(found) + 2)
                samples = self.sample(
                    request, min(max(expected, _BATCHES[0]), _BATCHES[1], allowed - used), temperature
                )
                for sentence, is_right in zip(samples, request.answered_by(samples, chosen), strict=True):
                    if len(found) < n:
                        used += 1
                        if is_right:
                            found.setdefault(wording(sentence), sentence)
                progress.update(len(found) - progress.n)
        if len(found) < n:
            log.warning(
                f"Only {len(found)} of {n} sentences were found in {used:,} tries. Raise --tries, or ask for less."
            )
        return Written(list(found.values()), used)

    def sample(self, request: Request, count: int, temperature: float) -> list[str]:
        """Return so many unchecked texts. One that did not end in time is empty."""
        model, tokenizer = self.loaded
        if is_writer(tokenizer):
            is_idiom = isinstance(request.construction.form, DictionaryForm)
            if not is_idiom:
                marker_id(model, tokenizer, request.construction.label)
            prompts = [request_ids(tokenizer, with_some_verb(tokenizer, request)) for _ in range(count)]
            steering = _Steering(tokenizer, None, count)
        else:
            marker = marker_id(model, tokenizer, request.construction.label)
            prompts, steering = [[tokenizer.eos_token_id]] * count, _Steering(tokenizer, marker, count)
        inputs = pad_sequence(list(map(torch.tensor, prompts)), True, -1, "left").to(model.device)
        width = inputs.shape[1]
        context = getattr(model.config, "max_position_embeddings", 1024)
        rows = model.generate(
            inputs.clamp(min=0),
            attention_mask=(inputs >= 0).long(),
            logits_processor=[steering],
            suppress_tokens=None,
            eos_token_id=tokenizer.eos_token_id,
            pad_token_id=tokenizer.eos_token_id,
            temperature=temperature,
            **SAMPLING | {"max_new_tokens": min(int(SAMPLING["max_new_tokens"]), context - width)},
        )
        return list(_sentences(tokenizer, rows[:, width:].tolist()))


@lru_cache(1)
def built_in_writer(device: str | None = None) -> Writer:
    """Return the built-in writer, which stays loaded for the next request."""
    return Writer(device=device)


class _Steering:
    """Keeps markers out of the samples. A model that is no writer gets one `marker`, after its first few tokens."""

    def __init__(self, tokenizer: Any, marker: int | None, count: int) -> None:
        self._first_marker = tokenizer.construction_ids.start
        self._marker = marker
        self._end = tokenizer.eos_token_id
        self._places = torch.randint(1, _LONGEST_LEAD_IN + 2, (count,))

    def __call__(self, ids: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        scores[:, self._first_marker :] = -torch.inf
        if self._marker is not None:
            scores[(self._places > ids.shape[1]).to(scores.device), self._end] = -torch.inf
            is_due = (self._places == ids.shape[1]).to(scores.device)
            scores[is_due] = -torch.inf
            scores[is_due, self._marker] = 0
        return scores


def _sentences(tokenizer: Any, rows: list[list[int]]) -> Iterator[str]:
    for ids in rows:
        text = tokenizer.decode(ids, skip_special_tokens=True).strip()
        if is_writer(tokenizer):
            yield straight(text) if tokenizer.eos_token_id in ids else ""
        else:
            yield straight(first[0]) if (first := _FIRST_SENTENCE.match(text)) else ""


def _only(inventory: Inventory, name: str) -> Inventory:
    """Return the part of an inventory that has one name, dictionary form or pattern."""
    forms = {each.form.text: each.label for each in inventory if isinstance(each.form, DictionaryForm)}
    for label in (name, "-".join(name.split()), forms.get(name)):
        if label in inventory.ids:
            return inventory.only([label])
    if (pattern := str(read_pattern(name))) in inventory.ids:
        return inventory.only([pattern])
    raise PatternError(
        f'There is no construction "{name}".{did_you_mean(name, inventory.labels)} coelm inventory list shows them.'
    )

"""The public functions. Most are shortcuts, which make a `Corpus` and call its method of the same name."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Unpack

from coelm.api.arguments import CorpusOptions, Paths, SearchOptions, Texts, as_list
from coelm.api.corpus import Corpus
from coelm.corpus.choosing import EXPLAINED, NAMED
from coelm.errors import CorpusError, SettingsError, did_you_mean
from coelm.inventory.files import inventory_files
from coelm.inventory.inventory import Inventory, InventorySource
from coelm.reading.formats import CORPUS_SUFFIXES
from coelm.reading.sources import SourceInMemory
from coelm.reports.explanation import Explanation
from coelm.storage.inputs import format_suffix
from coelm.studies import explanation
from coelm.words.table import Needs

if TYPE_CHECKING:
    import pandas as pd

    from coelm.data.annotation import AnyDataset

AnyCorpus = Corpus | Paths | Texts

_OPTIONS_OF_TEXTS = {"text_column", "language", "tagger", "field"}


def parse(text: str, *, language: str | None = None, tagger: Paths | None = None) -> pd.DataFrame:
    """Return a row for each token of a text, with the columns of CoNLL-U: its lemma, tags, features and head."""
    return Corpus.from_texts([text], language=language, tagger=tagger).tag(parse=True).drop(columns="id")


def explain(
    text: str, inventory: InventorySource = EXPLAINED, *, tagger: Paths | None = None, all: bool = False
) -> Explanation:
    """Return the sentences of a text, each with its `text` and its `constructs`, the most specific first.

    The result prints as `coelm explain` does, and a notebook shows it as its page does. They only name
    the everyday constructions, unless you ask for `all`.
    """
    corpus = Corpus.from_texts([text], tagger=tagger).collection
    inventory = _loaded(inventory)
    return Explanation(explanation.explain(inventory, corpus.hits(inventory, Needs.LEMMAS), all))


def mark(
    batch: Mapping[str, Sequence[Any]],
    inventory: InventorySource = NAMED,
    *,
    text_column: str = "text",
    language: str | None = None,
    tagger: Paths | None = None,
) -> dict[str, list[list[dict[str, Any]]]]:
    """Return the column "constructions" for a batch of texts, with a list of hits for each.

    Use it as `dataset.map(coelm.mark, batched=True, fn_kwargs={"inventory": "en-named"})`, on a dataset or a stream.
    A hit has its construction's `name` and `pattern`, its `text`, and its `start` and `end` in characters.
    All batches are taken to be in one `language`, which by default is the inventory's, or else English.
    """
    if text_column not in batch:
        raise CorpusError(f'The dataset has no column "{text_column}". It has: {", ".join(batch)}. Pass text_column.')
    if isinstance(batch[text_column], str):
        raise SettingsError("mark takes a batch of rows. Pass batched=True to map.")
    texts = [text or "" for text in batch[text_column]]
    column = _HitColumn([] for _ in texts)
    inventory = _loaded(inventory)
    corpus = Corpus.from_texts(texts, language=language, tagger=tagger).collection
    tagging = replace(corpus.tagging, language=language or inventory.language or "en")
    for hits in replace(corpus, tagging=tagging, show_progress=False).hits(inventory):
        for hit in hits:
            column[hit.number].append({name: getattr(hit, name) for name in _HitColumn.FIELDS})
    return {"constructions": column}


class _HitColumn(list[list[dict[str, Any]]]):
    """A column that knows its type, which datasets could not tell from a first batch without hits."""

    FIELDS: ClassVar = {"name": "string", "pattern": "string", "text": "string", "start": "int64", "end": "int64"}

    def __arrow_array__(self, type: Any = None) -> Any:
        import pyarrow as pa

        return pa.array(list(self), type or pa.list_(pa.struct(self.FIELDS.items())))


def _loaded(source: InventorySource) -> Inventory:
    """Return an inventory. One that is named again is loaded and compiled only if its file has changed."""
    if isinstance(source, Inventory):
        return source
    stamps = tuple((path.resolve(), path.stat().st_mtime_ns) for path in inventory_files(source) if path.exists())
    return _load_once(tuple(source) if isinstance(source, list) else source, stamps)


@lru_cache(4)
def _load_once(source: InventorySource, stamp: object) -> Inventory:
    return Inventory.load(source)


def write(
    name: str,
    n: int = 10,
    *,
    slots: Mapping[str, str] | None = None,
    model: str | Path | None = None,
    inventory: InventorySource | None = None,
    tries: int | None = None,
    temperature: float = 0.8,
    seed: int = 0,
    device: str | None = None,
    trust_remote_code: bool = False,
) -> list[str]:
    """Return `n` new and different sentences with a construction of en-named or en-idioms, or of the `model`'s own.

    `slots` asks for certain words, as in `{"verb": "elbow"}`. The matcher has checked each sentence. If too few are
    found in so many `tries`, those are returned, with a warning. The other arguments are as the flags of `coelm write`.
    The first use downloads a model of 270 MB.
    """
    from coelm.models.writing import Writer, built_in_writer

    writer = built_in_writer(device) if model is None else Writer(str(model), device, trust_remote_code)
    return writer.write(name, n, slots or {}, inventory, tries, temperature, seed).sentences


def search(
    pattern: str,
    corpus: AnyCorpus,
    *,
    sample: int | None = None,
    seed: int = 0,
    sort: str | None = None,
    **options: Unpack[SearchOptions],
) -> pd.DataFrame:
    """Return a pattern's hits, with a row for each, as `Corpus.search` does.

    `corpus` is a `Corpus`, a path or a list of paths. It may also be a list of texts, or rows with a "text" column,
    such as a dataset or a DataFrame. The `options` are the keywords of `Corpus` and of its `search`, and `where`,
    which is a mapping or a list of conditions for `Corpus.where`.
    """
    context = options.get("context", 40)
    opened = _opened(corpus, options)
    return opened.search(pattern, sample=sample, seed=seed, sort=sort, context=context, **_narrowing(options))


def rates(
    pattern: str, corpus: AnyCorpus, by: str | Sequence[str], *, seed: int = 0, **options: Unpack[SearchOptions]
) -> pd.DataFrame:
    """Return what `Corpus.rates` does. `corpus` and the `options` are as for `search`."""
    return _opened(corpus, options).rates(pattern, by, seed=seed, **_narrowing(options))


def frequencies(
    pattern: str, corpus: AnyCorpus, slot: str, *, lemmas: bool = False, **options: Unpack[SearchOptions]
) -> pd.DataFrame:
    """Return what `Corpus.frequencies` does. `corpus` and the `options` are as for `search`."""
    return _opened(corpus, options).frequencies(pattern, slot, lemmas=lemmas, **_narrowing(options))


def collexemes(
    pattern: str | Sequence[str],
    corpus: AnyCorpus,
    slot: str | Sequence[str] = (),
    *,
    total: str | int = "auto",
    **options: Unpack[SearchOptions],
) -> pd.DataFrame:
    """Return what `Corpus.collexemes` does. `corpus` and the `options` are as for `search`."""
    return _opened(corpus, options).collexemes(pattern, slot, total=total, **_narrowing(options))


def profile(
    model: Any,
    corpus: AnyCorpus,
    inventory: InventorySource | None = None,
    *,
    pattern: str | Sequence[str] = (),
    tokenizer: Any = None,
    slots: bool = False,
    checkpoints: bool = False,
    contrasts: int | None = None,
    seed: int = 0,
    device: str | None = None,
    trust_remote_code: bool = False,
    **options: Unpack[CorpusOptions],
) -> pd.DataFrame:
    """Return what a causal model knows of each construction, with a row for each construction and model.

    `model` is a folder, a Hub id or a loaded model, or a list of those. A loaded one needs its `tokenizer`, unless
    that lies where the model was loaded from. `inventory` is an `Inventory` or its source, and en-named by default.

    The figures are `loss`, `control` and `gain` in bits per byte, `contrast` as a share, and its `margin` in bits.
    `trigram` is the baseline's contrast, and `known` says whether the model's is clearly above that and chance.
    Each also comes for `_common` and `_rare` fillers, with an interval from `_low` to `_high`, and for several models
    as a `_difference` from the first. A figure that has too few instances is NaN, and `note` says so. With `slots`,
    there is a row for each slot. The frame's `attrs` has the means over the constructions.

    `corpus` is as for `search`. The other arguments and the `options` are as the flags of `coelm profile`.
    """
    for name in sorted(options.keys() & {"coded", "context"}):
        raise SettingsError(f"profile has no option {name}. Leave it out.")
    return _opened(corpus, options).profile(
        model,
        inventory,
        pattern=pattern,
        tokenizer=tokenizer,
        slots=slots,
        checkpoints=checkpoints,
        contrasts=contrasts,
        seed=seed,
        device=device,
        trust_remote_code=trust_remote_code,
    )


def induce(
    corpora: Corpus | Mapping[str, Any] | Iterable[str],
    recipe: str | Path = "default",
    *,
    seed: int | None = None,
    workers: int = 1,
    **settings: Any,
) -> Inventory:
    """Find the constructions in corpora, and return them as an inventory.

    Each corpus is a domain, and needs at least 10,000 words. If there are several, a construction is by default kept
    only if it is found in two of them.

    `corpora` is a `Corpus`, each of whose sources is a domain. Or it maps each domain's name to a `Corpus`, to its
    texts, to a dataset with a "text" column, or to the `Path` of a file or folder. A list of texts alone is one domain.
    `recipe` is the name of a built-in recipe, or a YAML file. `seed`
    replaces the recipe's seed. `workers` is how many domains are induced at once, and does not change the result.
    `settings` override the recipe's `induction` section, as in `trees=False` or `size=500`.
    """
    if not isinstance(corpora, Corpus):
        named = corpora if isinstance(corpora, Mapping) else {"corpus": corpora}
        domains = [SourceInMemory(_domain(given).collection, name) for name, given in named.items()]
        corpora = Corpus([]).changed(sources=domains)
    return corpora.induce(recipe=recipe, seed=seed, workers=workers, **settings)


def _domain(given: Any) -> Corpus:
    if isinstance(given, Corpus):
        return given
    return Corpus(given) if isinstance(given, Path) else Corpus.from_texts(given)


def annotate(
    dataset: AnyDataset | Corpus,
    tokenizer: Any,
    inventory: InventorySource,
    *,
    text_column: str = "text",
    tagger: str | None = None,
    **options: Any,
) -> AnyDataset:
    """Return the dataset with each text's tokens and constructs added, for a `ReassembledDataset` or `reassemble`.

    The new columns are `input_ids`, `construct_spans` and `construct_ids`. Of a `DatasetDict`, every split is
    annotated. A streamed dataset gives a stream, which is annotated as it is read. A `Corpus` gives a dataset.

    `tokenizer` is a `CxgTokenizer` that was built for `inventory`, whose constructions are looked for in the column
    `text_column`. `tagger` names a part-of-speech tagger to use in place of the inventory's. `options`, such as
    `num_proc`, go to the dataset's `map`.
    """
    from datasets import Dataset

    from coelm.data.annotation import annotate_dataset

    if isinstance(dataset, Corpus):
        tagger = tagger or dataset.collection.tagging_for(_loaded(inventory)).name(_loaded(inventory))
        dataset = Dataset.from_dict({text_column: list(dataset)})
    return annotate_dataset(dataset, tokenizer, _loaded(inventory), text_column=text_column, tagger=tagger, **options)


def _narrowing(options: SearchOptions) -> dict[str, Any]:
    return {"inventory": options.get("inventory"), "coded": options.get("coded")}


def _opened(corpus: Any, options: Mapping[str, Any]) -> Corpus:
    """Return the corpus that a function was given, with the options that say how to read and narrow it."""
    known = list(SearchOptions.__annotations__)
    for name in options.keys() - known:
        raise SettingsError(f"There is no option {name}.{did_you_mean(name, known)}")
    reading = {name: value for name, value in options.items() if name in CorpusOptions.__annotations__}
    if isinstance(corpus, Corpus):
        for name in reading:
            raise SettingsError(f"A Corpus has its own {name}. Pass that when you make it.")
    elif isinstance(corpus, str | Path) or _are_paths(corpus := _listed(corpus)):
        corpus = Corpus(corpus, **reading)
    else:
        corpus = Corpus.from_texts(corpus, **{name: reading[name] for name in reading.keys() & _OPTIONS_OF_TEXTS})
    where = options.get("where")
    return corpus.where(**where) if isinstance(where, Mapping) else corpus.where(*as_list(where))


def _listed(corpus: Any) -> Any:
    """Return an iterator as a list, so that its items can be looked at, and anything else as it is."""
    return list(corpus) if isinstance(corpus, Iterator) else corpus


def _are_paths(items: Any) -> bool:
    """Return whether a list holds paths and not texts: one item is plainly a path, or none reads as a phrase."""
    if not isinstance(items, list | tuple) or not all(isinstance(item, str | Path) for item in items):
        return False
    phrases = [item for item in items if isinstance(item, str) and " " in item]
    all_look_like_paths = all(format_suffix(Path(phrase)) in CORPUS_SUFFIXES for phrase in phrases)
    return any(map(_is_plainly_a_path, items)) or (bool(items) and all_look_like_paths)


def _is_plainly_a_path(item: str | Path) -> bool:
    """Return whether an item is a `Path`, or names something that exists. A text that is only a sign names nothing."""
    return isinstance(item, Path) or (bool(item.strip(". /")) and os.path.lexists(item))

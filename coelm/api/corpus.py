"""Defines `Corpus`. Its methods import their own work, so that none waits for a library that it doesn't use."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from coelm.api.arguments import (
    Paths,
    Texts,
    as_conditions,
    as_documents,
    as_frame,
    as_list,
    frame_with_metadata,
)
from coelm.api.corpus_work import CorpusWork, checked_executor
from coelm.corpus.choosing import EXPLAINED, choose
from coelm.corpus.collection import Collection
from coelm.corpus.fields import Fields
from coelm.corpus.subcorpus import read_conditions
from coelm.corpus.tagging import Tagging
from coelm.errors import SettingsError
from coelm.inventory.inventory import Inventory, InventorySource
from coelm.parser.languages import builtin_tagger, check_language
from coelm.reading.options import ReadingOptions
from coelm.reading.sources import Source, SourceInMemory, open_sources
from coelm.reports.concordance import coding_sheet, concordance_rows
from coelm.storage import write_text
from coelm.studies.coding import Coding, check_new_sheet
from coelm.studies.concordance import concordance
from coelm.studies.results import Result
from coelm.studies.search import Search
from coelm.words.table import Needs

if TYPE_CHECKING:
    import pandas as pd


class Corpus(CorpusWork):
    """A body of text, with all that the commands can do to one.

    `sources` is the path of a file, a folder, a zip archive or an index, or the id of a Hub dataset, or a list of
    those. It is never a text: for those, use `Corpus.from_texts`. A path that doesn't exist is refused at once, but
    the text is read only when a method needs it, and anew each time. Iterating over a corpus gives its texts.

    The keywords are the commands' flags of the same names. `metadata` is a table with a row for each file. `tagger`
    names a tagger, or several that vote. `field` defines fields as NAME=SOURCE:REGEX. `language` is told from the text,
    unless it is given. Where a method's `inventory` is optional, English has en-named, German de-trees, and so on.

    Wherever a method takes a `pattern`, that may be the name of a construction in `inventory`, or without one, in
    en-named. `coded` names one or more coded sheets, whose rejected hits are left out and whose columns are fields.
    """

    def __init__(
        self,
        sources: Paths,
        *,
        metadata: str | Path | None = None,
        text_column: str = "text",
        encoding: str | None = None,
        quotes: str | None = None,
        word_tags: bool = False,
        skip_bad: bool = False,
        language: str | None = None,
        tagger: Paths | None = None,
        retag: bool = False,
        parse: bool = False,
        field: str | Sequence[str] | None = None,
    ) -> None:
        table = Path(metadata) if metadata else None
        options = ReadingOptions(text_column, skip_bad, encoding, quotes, word_tags, table)
        taggers = ",".join(map(str, as_list(tagger)))
        if language and not taggers:
            check_language(language)
            taggers = builtin_tagger(language)
        tagging = Tagging(taggers, retag, parse, language or "")
        self.collection = Collection(open_sources(as_list(sources), options), tagging, Fields(as_list(field)))
        """What the commands stream their results from. It may change between releases."""

    @classmethod
    def from_texts(
        cls,
        texts: Texts | pd.DataFrame,
        *,
        text_column: str = "text",
        language: str | None = None,
        tagger: Paths | None = None,
        field: str | Sequence[str] | None = None,
    ) -> Corpus:
        """Return a corpus of one string, several, or the rows of a list of dicts, a DataFrame or a `Dataset`.

        A string is always a text, and never a path. A row's other columns are its metadata, and `id` is its id.
        """
        return cls([], language=language, tagger=tagger, field=field).changed(
            sources=[SourceInMemory(as_documents(texts, text_column), "texts")]
        )

    def changed(self, **changes: Any) -> Corpus:
        """Return a corpus whose `collection` has other values in some fields. This may change between releases."""
        changed = copy(self)
        changed.collection = replace(self.collection, **changes)
        return changed

    def __iter__(self) -> Iterator[str]:
        return (document.text for document in self.collection)

    def __repr__(self) -> str:
        conditions = [f"{each.field}{sign}{value}" for each in self.collection.conditions for sign, value in each.tests]
        return f"<Corpus of {self.collection.source}{' where ' * bool(conditions)}{', '.join(conditions)}>"

    def where(self, *conditions: str, **fields: Any) -> Corpus:
        """Return the part of the corpus whose fields pass some conditions, as with `--where`.

        Write `where(genre="law")`, with a list for a choice and a pair for a range, as in `year=(1900, 1949)`, or
        write texts such as `where("genre!=law")`. In a search, a slot and a coded column are fields too.
        """
        return self.changed(
            conditions=[*self.collection.conditions, *read_conditions([*conditions, *as_conditions(fields)])]
        )

    def index(
        self,
        folder: str | Path,
        *,
        overwrite: bool = False,
        workers: int | None = None,
        executor: str | None = None,
        executor_options: Mapping[str, Any] | None = None,
    ) -> Corpus:
        """Parse the corpus once into a folder, and return that index as a corpus, which is much faster to search.

        An index that is there already is brought up to date, as by `coelm index`, whose flags explain the other
        arguments. While an executor's Slurm jobs are still at work, this corpus itself is returned.
        """
        from coelm.workflows.indexing import build_index

        # An index may be its own source, to be parsed again.
        others = [
            source
            for source in self.collection.sources
            if not source.index or source.path.resolve() != Path(folder).resolve()
        ]
        with self.changed(sources=others)._writing(folder):
            workers = workers or self.collection.workers
            pool = checked_executor(executor, workers, executor_options)
            if not build_index(
                Path(folder), self.collection.lasting() if pool else self.collection, workers, overwrite, pool
            ):
                return self
        tagging = replace(self.collection.tagging, retag=False)
        return self.changed(sources=[Source(folder)], tagging=tagging)

    def documents(self) -> pd.DataFrame:
        """Return a row for each document, with its `id`, its `work`, its `text` and its metadata."""
        groups = (([(each.id, each.work, each.text)], each.metadata) for each in self.collection)
        return frame_with_metadata(groups, ("id", "work", "text"))

    def tag(self, *, parse: bool = False) -> pd.DataFrame:
        """Return a row for each token, with the columns of CoNLL-U and its offsets. `parse` adds the other columns."""
        from coelm.reports.words import WORD_COLUMNS, word_rows

        batches = self.collection.hits(Inventory([]), Needs.FEATURES if parse else Needs.TAGS)
        return as_frame(word_rows(batches), WORD_COLUMNS)

    def match(self, inventory: InventorySource | None = None, *, slots: bool = False) -> pd.DataFrame:
        """Return a row for each hit of an inventory's constructions, as `coelm match --format csv` does."""
        from coelm.reports.constructs import construct_columns, construct_rows

        inventory = self.collection.load_inventory(inventory)
        found = self.collection.hits(inventory, Needs.LEMMAS if slots else Needs.TAGS)
        return frame_with_metadata(construct_rows(found, inventory, slots), construct_columns(inventory, slots))

    def explain(self, inventory: InventorySource = EXPLAINED) -> pd.DataFrame:
        """Return a row for each hit with its sentence, meaning and roles, as `coelm explain --format csv` does."""
        from coelm.reports.explanation import EXPLANATION_COLUMNS, explanation_rows
        from coelm.studies.explanation import explain

        inventory = self.collection.load_inventory(inventory)
        sentences = explain(inventory, self.collection.hits(inventory, Needs.LEMMAS))
        return frame_with_metadata(map(explanation_rows, sentences), EXPLANATION_COLUMNS)

    def searches(
        self, patterns: Sequence[str], inventory: InventorySource | None, coded: Paths | None, literal: bool = False
    ) -> list[Search]:
        """Return a lazy search for each pattern, for the commands, which print its hits as they come. It may change."""
        coding = Coding([Path(path) for path in as_list(coded)])
        source = None if inventory is None else self.collection.load_inventory(inventory)
        return [
            Search(self.collection, choose(self.collection, [text], source, prefers_words=True), coding, literal)
            for text in patterns
        ]

    def search(
        self,
        pattern: str,
        *,
        inventory: InventorySource | None = None,
        coded: Paths | None = None,
        sample: int | None = None,
        seed: int = 0,
        sort: str | None = None,
        context: int = 40,
        sheet: str | Path | None = None,
        literal: bool = False,
    ) -> pd.DataFrame:
        """Return a pattern's hits, with a row for each.

        The columns are the document's `id`, the text as `left`, `text` and `right`, the offsets `start` and `end`, each
        open or named slot with its lemma (`verb`, `verb_lemma`), the id `hit` that a sheet has, and the metadata.
        The frame's `attrs` has the numbers of hits and words.

        `sample` draws so many hits by `seed`. `sort` is "left", "match", "right" or a slot. `context` is the number of
        characters on each side. With `sheet`, the hits are also written to that new CSV file, to be coded.
        `literal` keeps an idiom's literal uses, and adds the column `reading`.
        """
        if sheet:
            check_new_sheet(Path(sheet))
        (search,) = self.searches([pattern], inventory, coded, literal)
        table = concordance(search, context, sample, seed, sort, slots=True, ids=True)
        table = table._replace(lines=list(table.lines))
        if sheet:
            write_text(Path(sheet), coding_sheet(table))
        return as_frame(concordance_rows(table), table.columns, search.totals())

    def rates(
        self,
        pattern: str,
        by: str | Sequence[str],
        *,
        inventory: InventorySource | None = None,
        coded: Paths | None = None,
        seed: int = 0,
    ) -> pd.DataFrame:
        """Return a row for each group of the fields `by`: its hits, words and works, and its rate with an interval.

        The interval comes from resamples of the works, which `seed` draws.
        """
        from coelm.studies.counts import count_by

        (search,) = self.searches([pattern], inventory, coded)
        return _frame_of(count_by(search, as_list(by), seed))

    def frequencies(
        self,
        pattern: str,
        slot: str,
        *,
        lemmas: bool = False,
        inventory: InventorySource | None = None,
        coded: Paths | None = None,
    ) -> pd.DataFrame:
        """Return the frequency list of the forms, or the `lemmas`, that fill a slot.

        The frame's `attrs` has the numbers of tokens, types and hapaxes.
        """
        from coelm.studies.counts import frequency_list

        (search,) = self.searches([pattern], inventory, coded)
        return _frame_of(frequency_list(search, slot, lemmas))

    def collexemes(
        self,
        pattern: str | Sequence[str],
        slot: str | Sequence[str] = (),
        *,
        total: str | int = "auto",
        inventory: InventorySource | None = None,
        coded: Paths | None = None,
    ) -> pd.DataFrame:
        """Return a collexeme analysis: simple for one pattern, distinctive for a list of them, covarying for two slots.

        `total` is as in `coelm collexemes`, and the frame's `attrs` says what it counts.
        """
        from coelm.studies.collexemes import find_collexemes

        return _frame_of(find_collexemes(self.searches(as_list(pattern), inventory, coded), as_list(slot), str(total)))

    def counts(
        self, inventory: InventorySource | None = None, *, wide: bool = False, reference: Corpus | Paths | None = None
    ) -> pd.DataFrame:
        """Return a row for each work and construction, with its `hits`, the work's `words` and the work's fields.

        With `wide`, each work has one row, with each construction's uses for a million words, and with the measures
        `types`, `diversity`, `mean_log_frequency` and `mean_association`. The last two go by a `reference` corpus,
        which for en-named is by default our own.
        """
        return _frame_of(self.count_table(inventory, wide, reference))

    def count_table(self, inventory: InventorySource | None, wide: bool, reference: Corpus | Paths | None) -> Result:
        """Return the table that `counts` and its command show. This may change between releases."""
        from coelm.studies.counting import count_long, count_wide

        if reference is not None and not wide:
            raise SettingsError("A reference corpus is for the measures of each work. Add --wide.")
        inventory = self.collection.load_inventory(inventory)
        if not wide:
            return count_long(inventory, self.collection)
        return count_wide(inventory, self.collection, None if reference is None else self._other(reference))

    def compare(
        self,
        other: Corpus | Paths | Sequence[Corpus] | None = None,
        inventory: InventorySource | None = None,
        *,
        by: str | Sequence[str] = (),
    ) -> pd.DataFrame:
        """Return how typical each construction is of this corpus and of `other` ones, or of each group of a field.

        A row has a `group` and a `construction`, with its rate there and elsewhere, their `log_ratio` (base 2) with an
        interval over works, Gries's DP as `dispersion`, the log-likelihood as `keyness`, and `p_adjusted`. For just
        two corpora, each construction has one row, with the counts `first` and `second`.
        """
        from coelm.studies.keyness import side_by_side

        others = (
            list(other)
            if isinstance(other, list | tuple) and all(isinstance(each, Corpus) for each in other)
            else [other] * (other is not None)
        )
        result = self.comparison(list(map(self._other, others)), inventory, as_list(by))
        return as_frame(side_by_side(result), ["pattern"]) if len(others) == 1 else _frame_of(result)

    def comparison(
        self,
        others: Sequence[Collection],
        inventory: InventorySource | None,
        by: Sequence[str],
        names: Sequence[str] = (),
    ) -> Result:
        """Return the table that `compare` and its command show. This may change between releases."""
        from coelm.studies.keyness import groups_by, groups_of_corpora, keyness

        if bool(others) == bool(by):
            raise SettingsError("Name two or more corpora to compare, or else a field, as in --by genre.")
        inventory = self.collection.load_inventory(inventory)
        if by:
            return keyness(inventory, groups_by(inventory, self.collection, by))
        corpora = [self.collection, *others]
        names = names or [", ".join(source.name for source in each.sources) for each in corpora]
        names = names if len(set(names)) == len(names) else [f"{n}: {each.source}" for n, each in enumerate(corpora, 1)]
        return keyness(inventory, groups_of_corpora(inventory, dict(zip(names, corpora, strict=True))))

    def _other(self, other: Any) -> Collection:
        """Return a second corpus. One that is given by its path is tagged as this one is."""
        return (
            other.collection
            if isinstance(other, Corpus)
            else replace(Corpus(other).collection, tagging=self.collection.tagging)
        )

    def variants(
        self, patterns: Sequence[str], *, inventory: InventorySource | None = None, coded: Paths | None = None
    ) -> pd.DataFrame:
        """Return a table for a regression: a row for each hit of some constructions, with its `variant`.

        Each slot has its head's lemma and tags, its length (as `theme_words`), and whether it is a pronoun and
        definite. Each hit has its `voice`, `tense`, `negated`, `sentence`, `work`, `speaker`, and all fields.
        """
        from coelm.studies.variants import variant_table

        return _frame_of(variant_table(self.searches(as_list(patterns), inventory, coded)))

    def productivity(
        self,
        pattern: str,
        slot: str | None = None,
        by: str | Sequence[str] = (),
        *,
        size: int | None = None,
        seed: int = 0,
        inventory: InventorySource | None = None,
        coded: Paths | None = None,
    ) -> pd.DataFrame:
        """Return the types and hapaxes of a slot in each group: in all its hits, and in `size` of them, with intervals.

        The frame's `attrs` has the `curves`, whose points are a number of hits with its expected types and hapaxes.
        """
        from coelm.studies.productivity import productivity

        (search,) = self.searches([pattern], inventory, coded)
        return _frame_of(productivity(search, slot or search.main_slot(), as_list(by), size, seed))

    def collocates(
        self,
        pattern: str,
        *,
        left: int = 4,
        right: int = 4,
        inventory: InventorySource | None = None,
        coded: Paths | None = None,
    ) -> pd.DataFrame:
        """Return the lemmas within so many words of a word's or a pattern's hits, with logDice and log-likelihood."""
        from coelm.studies.collocates import collocates

        (search,) = self.searches([pattern], inventory, coded)
        return _frame_of(collocates(search, left, right))

    def sketch(self, word: str, inventory: InventorySource | None = None) -> pd.DataFrame:
        """Return the slots of constructions that a lemma prefers, with logDice, log-likelihood and an example."""
        from coelm.studies.collocates import sketch

        return _frame_of(sketch(word, self.collection.load_inventory(inventory), self.collection))

    def similar(self, sentence: str, *, context: int = 40) -> pd.DataFrame:
        """Return the hits that are built like a sentence, the closest first. Words in square brackets stay fixed.

        The columns are those of `search`, and `likeness`. The frame's `attrs` has the `pattern` that was made.
        """
        from coelm.studies.examples import Example

        example = Example(sentence, self.collection)
        (search,) = self.searches([example.pattern], None, None)
        table = concordance(search, context, slots=True, ids=True, likeness=example.likeness)
        return as_frame(concordance_rows(table), table.columns, search.totals() | {"pattern": example.pattern})

    def misses(
        self,
        pattern: str,
        *,
        sample: int = 100,
        seed: int = 0,
        sheet: str | Path | None = None,
        coded: Paths | None = None,
        inventory: InventorySource | None = None,
    ) -> pd.DataFrame:
        """Return a sample of a pattern's near misses, each with the condition that was `dropped` to find it.

        With `sheet`, they are also written to that new CSV file. Once it is `coded`, with yes for a real use, the
        result is the estimated number of missed uses for each condition. The frame's `attrs` then has the `recall`.
        """
        from coelm.studies.near_misses import NearMisses

        if sheet:
            check_new_sheet(Path(sheet))
        (search,) = self.searches([pattern], inventory, coded)
        misses = NearMisses(search)
        if coded:
            return _frame_of(misses.estimate(seed))
        table = misses.sample(sample, seed, context=60)
        if sheet:
            write_text(Path(sheet), coding_sheet(table))
        return as_frame(concordance_rows(table), table.columns, {"near_misses": dict(misses.sizes)})

    def stats(self, inventory: InventorySource, *, dictionary: Paths | None = None) -> dict[str, Any]:
        """Return how well an inventory describes the corpus, as `coelm inventory stats --json` does."""
        from coelm.workflows.measuring import measure_inventory

        return measure_inventory(inventory, self.collection, [Path(path) for path in as_list(dictionary)])

    def describe(self, inventory: InventorySource = "en-trees", *, new: bool = False) -> pd.DataFrame:
        """Return a row for each entry of an induced inventory, as `coelm inventory describe` does.

        It has the entry's commonest `forms`, the shares of its uses that are `inflected`, `passive`, `reordered` and
        `interrupted`, and the entry of en-idioms or en-named that it is `known_as`, with that `meaning`. With `new`,
        only those that are known as none are listed.
        """
        return _frame_of(self.portraits(inventory, new))

    def portraits(self, inventory: InventorySource, new: bool) -> Result:
        """Return the table that `describe` and its command show. This may change between releases."""
        from coelm.studies.portraits import portraits

        result = portraits(self.collection.load_inventory(inventory), self.collection)
        if not result.rows:
            raise SettingsError("Name an inventory of patterns without names, and with --on the text to find them in.")
        return result._replace(rows=[row for row in result.rows if not (new and row["known_as"])])


def _frame_of(result: Result) -> pd.DataFrame:
    return as_frame(result.rows, result.columns, result.figures)

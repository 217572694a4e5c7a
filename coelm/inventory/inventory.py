"""The `Inventory` class, which loads and saves a list of constructions and finds them in text."""

import hashlib
import json
import math
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from coelm.errors import PatternError, SettingsError, did_you_mean
from coelm.inventory.constructions import Construction
from coelm.inventory.entries import as_document
from coelm.inventory.files import read_inventory, write_inventory, xpos_tags
from coelm.inventory.literal_uses import LiteralUses
from coelm.inventory.marking import MarkedText
from coelm.matching.hits import Hit, Hits
from coelm.matching.matcher import Matcher
from coelm.parser.languages import BUILTIN, builtin_tagger, detect_language, is_lacking, language_name, language_of
from coelm.parser.taggers import known_labels, load_tagger, names_only_installed_taggers, tag_batch
from coelm.patterns.dictionary_forms import IDIOMS
from coelm.patterns.pattern import Pattern
from coelm.patterns.slots import spell_for_fingerprint
from coelm.patterns.syntax import read_pattern
from coelm.reading.documents import Document
from coelm.reading.tagset import PENN
from coelm.settings.induction import LANGUAGES
from coelm.storage import check_writable, new_folder
from coelm.words.segmenter import segment
from coelm.words.table import Needs, Tagged


class Inventory:
    """A sequence of constructions that can be found in text. A construction's id is its index in the sequence.

    Most inventories come from `Inventory.load`, `Inventory.from_patterns` or `coelm.induce`. To make one directly,
    pass the `constructions`; of several with the same pattern or name, only the first is kept. `tagger` names the
    part-of-speech tagger whose tags the patterns use, and `about` records how the inventory was made.
    """

    def __init__(
        self, constructions: Iterable[Construction], tagger: str = BUILTIN, about: dict[str, Any] | None = None
    ) -> None:
        distinct: dict[str | Pattern, Construction] = {}
        for construction in constructions:
            distinct.setdefault(construction.name or construction.form, construction)
        self._constructions = tuple(distinct.values())
        self._tagger = tagger
        self._was_loaded = False
        self._contenders: Sequence[Pattern] = ()
        self.keeps_literal_uses = False
        """Whether an idiom's literal uses are hits too. A hit's `is_literal` then says which they are."""
        self.about = about or {}
        """How the inventory was made. For an induced one, this holds the settings and each domain's figures."""

    @classmethod
    def load(
        cls, source: "InventorySource" = "en", revision: str | None = None, *, tags: Iterable[str] = ()
    ) -> "Inventory":
        """Return the inventory that `source` names. An `Inventory` is returned as it is.

        `source` is a built-in name such as "en-named" or "de-trees", a text file with a pattern on each line, a YAML
        file of named constructions, a folder, or the id of a dataset or model on the Hugging Face Hub.
        The folder of a run, a model or an annotated corpus stands for the
        inventory that it carries. `revision` picks a branch, tag or commit on the Hub. `tags` are fine tags beyond
        the Penn Treebank's that a file of patterns may name. A .tsv or .csv file with a column `form` is a table of
        idioms. A list of sources gives one inventory with the constructions of all.
        """
        if isinstance(source, Inventory):
            return source
        if isinstance(source, list | tuple):
            return cls._joined([cls.load(each, revision, tags=tags) for each in source])
        constructions, tagger, about = read_inventory(str(source), revision, PENN.union(tags))
        inventory = cls(constructions, tagger, about)
        inventory._was_loaded = True
        return inventory

    @classmethod
    def _joined(cls, parts: Sequence["Inventory"]) -> "Inventory":
        languages = {part.language for part in parts} - {""}
        taggers = {part.tagger for part in parts if part.has_own_tagger}
        if not parts or len(languages) > 1 or len(taggers) > 1:
            raise SettingsError("Name one or more inventories that have the same language and the same tagger.")
        about = {"language": languages.pop()} if languages else {}
        return cls(chain.from_iterable(parts), taggers.pop() if taggers else BUILTIN, about)

    @classmethod
    def from_patterns(cls, patterns: Iterable[str], tagger: str = BUILTIN) -> "Inventory":
        """Return an inventory of `patterns`, such as ["give PRON a break"]. `tagger` names the tagger for `find`."""
        if isinstance(patterns, str):
            raise PatternError(f'from_patterns takes a list of patterns. Write ["{patterns}"].')
        known = PENN | known_labels(tagger) if Path(tagger).is_file() else PENN
        return cls((Construction(read_pattern(pattern, known)) for pattern in patterns), tagger)

    def save(self, folder: str | Path, overwrite: bool = False) -> None:
        """Write the inventory to `folder`, in a form that both `load` and `datasets.load_dataset` read.

        The folder must be new or empty. With `overwrite`, the files that coelm wrote there are replaced.
        """
        check_writable(Path(folder), "inventory", overwrite)
        with new_folder(Path(folder)) as draft:
            write_inventory(draft, self._constructions, self._tagger, self.about)

    def push_to_hub(
        self, repo_id: str, private: bool | None = None, token: str | None = None, license: str | None = None
    ) -> str:
        """Publish the inventory on the Hugging Face Hub as the dataset `repo_id`, and return its address.

        `private` says whether a new repository is private, and None leaves that to the Hub. `token` is a Hub token
        with write access. Without one, the token from `hf auth login` or HF_TOKEN is used. `license` is the
        licence that the card states.
        """
        from coelm.hub_cards.publishing import publish

        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary) / "inventory"
            self.save(folder)
            return publish(folder, repo_id, private, token, license=license)

    @property
    def tagger(self) -> str:
        """Return the name of the tagger that the inventory was made with, which `find` uses by default.

        A loaded inventory may come from anyone, so it must not make us read a path or import code. Its tagger is
        refused unless that is the built-in one or an installed spaCy pipeline.
        """
        if self._was_loaded and not names_only_installed_taggers(self._tagger):
            raise SettingsError(
                f"The inventory was induced with the tagger {self._tagger}, which is neither builtin nor an installed "
                f"spaCy pipeline. Install it, or if you trust it, pass --tagger {self._tagger}."
            )
        return self._tagger

    @property
    def has_own_tagger(self) -> bool:
        """Return whether the inventory was made with another tagger than the built-in English one."""
        return self._tagger != BUILTIN

    @property
    def language(self) -> str:
        """Return the code of the only language that the inventory is for, or "" if it names none."""
        return str(self.about.get("language", "")) or (language_of(self._tagger) if self.has_own_tagger else "")

    def tagger_for(self, language: str) -> str:
        """Return the name of the tagger for text in a language: the inventory's own, or else the language's."""
        return self.tagger if self.has_own_tagger else builtin_tagger(language)

    def check_language(self, language: str) -> None:
        """Refuse text in a language, or "" for an unknown one, if the inventory is for another."""
        if language and self.language and language != self.language:
            instead = (
                f"Use --inventory {language}-trees or one of your own." if language in LANGUAGES else "Name your own."
            )
            raise SettingsError(
                f"The inventory is for {language_name(self.language)}, and the text is in {language_name(language)}. "
                f"{instead} If the text is in {language_name(self.language)}, pass --language {self.language}."
            )

    @cached_property
    def reads_only_forms(self) -> bool:
        """Return whether there are patterns, and all can be found in words that have no tags."""
        return len(self) > 0 and all(construction.form.reads_only_forms for construction in self)

    def only(self, wanted: Iterable[str | Construction]) -> "Inventory":
        """Return an inventory of the constructions with these names, in which each has just the hits that it has here.

        A construction still loses a word to an earlier one of its group, even if that is not among the `wanted`.
        """
        constructions = [self[item] if isinstance(item, str) else item for item in wanted]
        part = Inventory(constructions, self._tagger, self.about)
        part._was_loaded = self._was_loaded
        grouped = list(self._contenders) or [each.form for each in self if each.form.group]
        last_places = {form.group: place for place, form in enumerate(grouped) if form.name in part.ids}
        if IDIOMS in last_places:
            last_places[IDIOMS] = len(grouped)
        part._contenders = [form for place, form in enumerate(grouped) if place <= last_places.get(form.group, -1)]
        return part

    def with_weights(self, weights: Mapping[str, float]) -> "Inventory":
        """Return the inventory with other weights for some constructions, which are given by their names or patterns.

        Where several constructs begin at one word, each one's chance of the marker is in proportion to its weight.
        """
        constructions = list(self)
        for label, weight in weights.items():
            if not 0 < weight < math.inf:
                raise SettingsError(f"The weight of {label} is {weight}. Give a number above 0.")
            number = self._id_of(label)
            constructions[number] = replace(constructions[number], weight=float(weight))
        changed = Inventory(constructions, self._tagger, self.about)
        changed._was_loaded, changed._contenders = self._was_loaded, self._contenders
        return changed

    def find(self, text: str, tagger: str | None = None) -> list[Hit]:
        """Return every construct in `text`, overlapping ones too, in the order of their starts.

        `tagger` names a tagger to use in place of the inventory's. A notebook shows the result as highlighted text.
        """
        tagger = tagger or self.tagger_for(self.language or detect_language([text]))
        batch = [Document("", text)]
        return MarkedText(self.match(batch, self.table(batch, tagger, self.needs)), text)

    def table(self, batch: Sequence[Document], tagger: str, needs: Needs) -> Tagged:
        """Return the word table of raw text. Plain words are found even in a language that has no tagger."""
        if is_lacking(tagger) and self.reads_only_forms:
            words = segment([document.text for document in batch], language_of(tagger))
            return Tagged(words, np.zeros(len(words), np.int32), [("_", "_")])
        self.check_tagger(tagger)
        return tag_batch(batch, tagger, needs=needs)

    def match(self, batch: Sequence[Document], tagged: Tagged) -> Hits:
        """Return the constructs in a `batch` of documents, as arrays of first words (`starts`), `ends` and `ids`.

        `tagged` holds the batch's words and tags, and the words are counted through the whole batch.

        On CoNLL-U, a list of patterns in the CoELM authors' spelling gives exactly what their matcher gives. For
        that matcher ’ differs from ', so in this one case a word with ’ fills no fixed slot.
        """
        matched = tagged
        if tagged.words.are_given and self.about.get("authors_spelling"):
            has_curly_apostrophe = ["’" in form for form in tagged.words.forms()]
            keys = np.where(has_curly_apostrophe, np.uint64(0), tagged.words.keys)
            matched = replace(tagged, words=replace(tagged.words, keys=keys))
        hits = replace(self.matcher.match(matched), table=tagged, documents=batch)
        if self._literal_uses is None:
            return hits
        is_literal = self._literal_uses.among(hits)
        return replace(hits, literal=is_literal) if self.keeps_literal_uses else hits.where(~is_literal)

    @cached_property
    def _literal_uses(self) -> LiteralUses | None:
        return LiteralUses(self._constructions) if any(each.description.literal is not None for each in self) else None

    def constructs(self, batch: Sequence[Document], tagged: Tagged, all_slots: bool = False) -> Iterator[list[Hit]]:
        """Yield a list of constructs for each document of `batch`. Each has its `slots`, whatever `all_slots` is."""
        return self.match(batch, tagged).by_document()

    @cached_property
    def needs(self) -> Needs:
        """Return how much of the word table the patterns read: tags, lemmas too, or also trees."""
        forms = [*self._contenders, *(construction.form for construction in self)]
        least = Needs.TREES if self._literal_uses else Needs.TAGS
        return max([least, *(form.needs for form in forms if not form.run)])

    def check_tagger(self, tagger: str) -> None:
        """Raise an error if the tagger named `tagger` lacks over half of the fine (XPOS) tags in the patterns.

        Such a tagger has another tag set, and would silently find fewer constructs.
        """
        unknown = sorted(self._xpos - load_tagger(tagger).xpos)
        if len(unknown) > len(self._xpos) / 2:
            raise SettingsError(
                f"The inventory has the tags {', '.join(unknown[:6])}, which the tagger {tagger} never gives. "
                "Name a --tagger with those tags, or a CoNLL-U file that has them."
            )

    @cached_property
    def _xpos(self) -> set[str]:
        return xpos_tags(self)

    @cached_property
    def matcher(self) -> Matcher:
        """Return the matcher for the inventory's patterns, which is built on first use."""
        # An induced pattern's words, and those in the authors' spelling, were never split by our rules for patterns.
        is_typed = not ("settings" in self.about or self.about.get("authors_spelling"))
        return Matcher([construction.form for construction in self], is_typed, self._contenders)

    @cached_property
    def patterns(self) -> list[str]:
        """Return each construction's pattern as text, in the order of the ids."""
        return [construction.pattern for construction in self]

    @cached_property
    def labels(self) -> list[str]:
        """Return each construction's name, or else its pattern, in the order of the ids."""
        return [construction.label for construction in self]

    @cached_property
    def ids(self) -> dict[str, int]:
        """Return a mapping from each name or pattern, spelled as in `labels`, to its construction's id."""
        return {label: number for number, label in enumerate(self.labels)}

    def _id_of(self, name: str) -> int:
        name = name if name in self.ids else "-".join(name.split())
        if name not in self.ids:
            hint = did_you_mean(name, self.labels)
            raise PatternError(f'The inventory has no construction "{name}".{hint} coelm inventory list shows them.')
        return self.ids[name]

    @cached_property
    def entries(self) -> dict[str, Any] | None:
        """Return the inventory as the plain data of a YAML file, or None if it has no names and no word lists."""
        document = as_document(self)
        return document if document["lists"] or any(construction.name for construction in self) else None

    @cached_property
    def fingerprint(self) -> str:
        """Return a short hash, which is equal for inventories with the same patterns and weights in the same order."""
        lines = [f"{_spelling(construction.form)}\t{construction.weight}" for construction in self]
        lines += map(_spelling, self._contenders)
        return hashlib.blake2b("\n".join(lines).encode(), digest_size=8).hexdigest()

    def __len__(self) -> int:
        return len(self._constructions)

    def __iter__(self) -> Iterator[Construction]:
        return iter(self._constructions)

    def __getitem__(self, number: int | str) -> Construction:
        """Return the construction with this id, or with this name."""
        return self._constructions[self._id_of(number) if isinstance(number, str) else number]

    def __repr__(self) -> str:
        return f"<Inventory of {len(self):,} constructions>"


InventorySource = str | Path | Inventory | list[Any] | tuple[Any, ...]
"""What `Inventory.load` takes."""


def _spelling(form: Pattern) -> str:
    """Return all that decides a pattern's hits. Stored tokenizers hold a hash of this, so it must never change."""
    if form.name:
        parts = [form.name, form.alternatives, form.unless, form.head, form.group, sorted(form.roles), form.lists]
        return json.dumps(parts, default=str, sort_keys=True)
    return spell_for_fingerprint(form.run) if form.run else f"QUERY {form}{form.lists or ''}"

"""A request for a sentence with a construction, and the test of whether a sentence answers it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from coelm.corpus.collection import Collection
from coelm.corpus.tagging import Tagging
from coelm.errors import SettingsError, did_you_mean
from coelm.inventory.constructions import Construction
from coelm.inventory.inventory import Inventory
from coelm.matching.hits import FilledSlot, Hit
from coelm.patterns.dictionary_forms import DictionaryForm
from coelm.reading.documents import Document
from coelm.reading.sources import SourceInMemory
from coelm.words.characters import fold
from coelm.words.table import Needs

_WHOLE_SENTENCE = re.compile(r"""["¿¡]?(?P<first>[^\W\d_])(?:[^\W_]|[ ,'"-]|[?!](?="))*[.?!]"?""")
_FEWEST_WORDS = 3


@dataclass(frozen=True)
class Request:
    """Asks for a use of a construction in which some slots have certain words."""

    construction: Construction
    slots: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        known = list(self.construction.form.columns.values())
        for name, words in self.slots.items():
            if name not in known:
                hint = did_you_mean(name, known) or (f" It has: {', '.join(known)}." if known else " It has none.")
                raise SettingsError(f"{self.construction.label} has no slot {name}.{hint}")
            if not _words(words):
                raise SettingsError(f"The slot {name} was given no word. Write it like: --slot {name}=elbow")

    @property
    def text(self) -> str:
        """The request as a writer reads it, such as "way; verb: elbow"."""
        form = self.construction.form
        asked = form.text if isinstance(form, DictionaryForm) or not form.name else form.name.replace("-", " ")
        return "; ".join([asked, *(f"{name}: {' '.join(words.split())}" for name, words in self.slots.items())])

    def is_met_by(self, hit: Hit) -> bool:
        """Return whether a hit of the construction has the words that were asked for."""
        filled = hit.columns
        return all(name in filled and _has_words(filled[name], words) for name, words in self.slots.items())

    def answered_by(self, sentences: Sequence[str], inventory: Inventory) -> list[bool]:
        """Return for each text whether it is one whole sentence that meets the request.

        The `inventory` has just the request's construction.
        """
        documents = [Document(str(number), text) for number, text in enumerate(sentences)]
        tagging = Tagging(language=inventory.language or "en")
        corpus = Collection([SourceInMemory(documents, "sentences")], tagging, show_progress=False)
        met = {hit.number for hits in corpus.hits(inventory, Needs.LEMMAS) for hit in hits if self.is_met_by(hit)}
        return [number in met and is_whole_sentence(text) for number, text in enumerate(sentences)]


def is_whole_sentence(text: str) -> bool:
    """Return whether a text is one plain sentence, from a capital to a final mark, with its quotations closed."""
    found = _WHOLE_SENTENCE.fullmatch(straight(text))
    is_closed = straight(text).count('"') % 2 == 0
    return bool(found and not found["first"].islower() and is_closed and len(text.split()) >= _FEWEST_WORDS)


def straight(text: str) -> str:
    """Return a text on one line, with straight quotation marks."""
    return " ".join(text.translate(str.maketrans("‘’“”", "''\"\"")).split())


def wording(sentence: str) -> str:
    """Return what two sentences share if they differ only in case and punctuation."""
    return " ".join(_words(sentence))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", fold(text))


def _has_words(slot: FilledSlot, words: str) -> bool:
    """Return whether the words are a slot's lemma, or stand in it as they are."""
    return wording(words) == wording(slot.lemmas) or f" {wording(words)} " in f" {wording(slot.text)} "

"""The user's choices about how a corpus gets its tags, lemmas and trees."""

from collections.abc import Sequence
from dataclasses import dataclass

from coelm.inventory.inventory import Inventory
from coelm.parser.languages import builtin_tagger, language_of
from coelm.parser.taggers import lacking_levels, tag_batch
from coelm.reading.documents import Document
from coelm.reading.indexed import StoredIndex
from coelm.words.given import given_columns
from coelm.words.table import Needs, Tagged


@dataclass(frozen=True)
class Tagging:
    tagger: str = ""
    """A tagger's name, or several with commas between them. Without one, the inventory or the language decides."""
    retag: bool = False
    """Whether a tagged file's own tags are replaced by the tagger's."""
    parse: bool = False
    """Whether lemmas, trees and features are worked out in any case. With `retag`, they replace a file's own."""
    language: str = ""
    """The language that was asked for, or that the text was found to be in. Without one, it is taken as English."""

    def name(self, inventory: Inventory | None = None) -> str:
        """Return the name of the tagger to use: the one that was asked for, the inventory's, or the language's."""
        if self.tagger:
            return self.tagger
        return inventory.tagger_for(self.language) if inventory is not None else builtin_tagger(self.language)

    def can_read(self, index: StoredIndex, inventory: Inventory) -> bool:
        """Return whether an index's stored tags and trees will do, so that its text need not be tagged again."""
        if self.tagger:
            return not self.retag and self.tagger == index.tagger
        wants_another = inventory.has_own_tagger and not inventory.language and language_of(index.tagger)
        return not self.retag and not wants_another

    def table(self, batch: Sequence[Document], inventory: Inventory, needs: Needs) -> Tagged:
        """Return a batch's word table. The tagger is neither loaded nor checked if a file has all that is needed."""
        has_all = batch[0].words and not self.retag and needs < Needs.FEATURES and all(given_columns(batch[0])[:needs])
        has_all = has_all and not lacking_levels((word.upos, word.xpos) for word in batch[0].words)
        name = "" if has_all else self.name(inventory)
        if not batch[0].words:
            return inventory.table(batch, name, needs)
        if self.retag:
            inventory.check_tagger(name)
        return tag_batch(batch, name, self.retag, needs, self.parse)

import pytest

from coelm import Corpus, Inventory
from coelm.corpus.tally import Tally
from tests.support import sample


@pytest.mark.parametrize("pattern", ["as ADJ as", "ADJ house|room ... VERB", "PRON ca n't VERB", "{bring} OBJ"])
def test_picking_paragraphs_first_changes_nothing(pattern):
    corpus = Corpus([]).collection.of(sample("fiction")[::3])
    inventory = Inventory.from_patterns([pattern])
    tallies = {True: Tally(records=[]), False: Tally(records=[])}
    picked, everything = (
        [(hit, hit.number) for hits in corpus.hits(inventory, tally=tally, skips=skips) for hit in hits]
        for skips, tally in tallies.items()
    )
    assert picked == everything != []
    assert tallies[True] == tallies[False]

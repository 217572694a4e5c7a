import pytest

from coelm.patterns.syntax import read_pattern
from coelm.studies.concordance import Search
from tests.support import sample


@pytest.mark.parametrize("pattern", ["as ADJ as", "ADJ house|room ... VERB", "PRON ca n't VERB"])
def test_picking_paragraphs_first_changes_nothing(pattern):
    documents = sample("fiction")[::3]
    picked = Search(read_pattern(pattern), documents, filter_paragraphs=True)
    everything = Search(read_pattern(pattern), documents, filter_paragraphs=False)
    assert list(picked) == list(everything)
    assert picked.tally.per_million == everything.tally.per_million > 0

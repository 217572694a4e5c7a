import pytest

from coelm.data.deduplication import Deduplicator
from coelm.reading.documents import Document


@pytest.mark.parametrize(("near", "kept"), [(False, ["edited", "new"]), (True, ["new"])])
def test_copies_are_dropped_across_corpora(texts, near, kept):
    deduplicate = Deduplicator(near)
    first = [Document(str(n), text) for n, text in enumerate(texts[:10])]
    second = [Document("copy", texts[0] + "\n"), Document("edited", "Note. " + texts[1]), Document("new", texts[11])]
    assert list(deduplicate(first, "first")) == first
    assert [document.id for document in deduplicate(second, "second")] == kept

import pytest

from coelm.data.deduplication import Deduplicator, LeakGuard
from coelm.reading.documents import Document


@pytest.mark.parametrize(("near", "kept"), [(False, ["edited", "new"]), (True, ["new"])])
def test_copies_are_dropped_across_corpora(texts, near, kept):
    deduplicate = Deduplicator(near)
    first = [Document(str(n), text) for n, text in enumerate(texts[:10])]
    second = [Document("copy", texts[0] + "\n"), Document("edited", "Note. " + texts[1]), Document("new", texts[11])]
    assert list(deduplicate(first, "first")) == first
    assert [document.id for document in deduplicate(second, "second")] == kept


def test_a_held_out_document_with_a_copy_in_training_is_not_scored():
    heldout = [Document("copy", "A long tale. " * 30), Document("own", "Another. " * 30), Document("short", "Yes.")]
    training = [Document("a", "A long  tale.\n" * 30), Document("b", "Yes.")]
    guard = LeakGuard(heldout)
    assert list(guard.noting_copies(training)) == training
    assert list(guard.without_copies(heldout)) == heldout[1:]

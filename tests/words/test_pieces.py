import pytest

from tests.support import run


@pytest.mark.parametrize("between", ["\n\n", " "], ids=["paragraphs", "one line"])
@pytest.mark.parametrize(
    "command",
    [
        ["tag"],
        ["match"],
        ["match", "--format", "jsonl"],
        ["match", "--format", "csv"],
        ["search", "as ADJ|ADV as", "--json"],
    ],
    ids=" ".join,
)
def test_cutting_a_long_document_changes_no_output(command, between, texts, write, monkeypatch):
    path = write("a.txt", between.join(" ".join(text.split()) for text in texts[:12]))
    whole = run(*command, path).out
    monkeypatch.setattr("coelm.words.pieces._PIECE_CHARACTERS", 4000)
    assert run(*command, path).out == whole

import json

import pytest

from tests.support import refusal, run


@pytest.mark.parametrize(
    ("keys", "patterns", "left_out"),
    [
        (["<NNS>--for--<ADJ>", "'t--<VERB>--<PRON>", "<FOO>--a--b"], ["NNS for ADJ"], 2),
        (["<NNS>--Ġfor--<ADJ>", "Ġan--Ġun--usual--<NOUN>", "<VERB>--ing--Ġit"], ["NNS for ADJ", "an unusual NOUN"], 1),
    ],
    ids=["1.0", "1.1"],
)
def test_the_authors_json_is_imported_and_the_rest_is_named(write, tmp_path, keys, patterns, left_out):
    result = run("inventory", "import", write("a.json", json.dumps(dict.fromkeys(keys, 1))), "-o", tmp_path / "i")
    assert run("inventory", "list", tmp_path / "i").out.splitlines() == patterns
    assert result.err.count("left out") == left_out and keys[-1] in result.err


def test_other_json_is_refused(write, tmp_path):
    assert "is no inventory" in refusal("inventory", "import", write("a.json", "[1, 2]"), "-o", tmp_path / "i")

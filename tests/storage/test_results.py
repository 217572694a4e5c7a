import pytest

from coelm import CoelmError
from coelm.storage import ResultFile


def test_results_come_back_as_they_were_written(tmp_path):
    file = ResultFile(tmp_path / "cache/a.json")
    assert file.read() == {}
    file.write(result=None, model="x")
    assert file.read() == {"result": None, "model": "x"}


def test_a_damaged_file_has_no_results_and_a_newer_one_is_refused(write):
    assert ResultFile(write("cut.json", '{"format_version": 1, "res')).read() == {}
    with pytest.raises(CoelmError, match="version 99 of the evaluation format"):
        ResultFile(write("new.json", '{"format_version": 99}')).read()

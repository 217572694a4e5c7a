import pytest

from coelm.storage import atomic


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_file_changes_only_when_the_block_has_ended(write, tmp_path):
    path = write("a.txt", "old")
    with atomic(path) as draft:
        draft.write_text("new")
        assert path.read_text() == "old"
    assert path.read_text() == "new"
    assert names(tmp_path) == ["a.txt"]


def test_a_folder_is_replaced_as_a_whole(write, tmp_path):
    write("out/old.txt", "old")
    with atomic(tmp_path / "out") as draft:
        draft.mkdir()
        (draft / "new.txt").write_text("new")
        assert names(tmp_path / "out") == ["old.txt"]
    assert names(tmp_path / "out") == ["new.txt"]
    assert names(tmp_path) == ["out"]


@pytest.mark.parametrize("error", [OSError, KeyboardInterrupt])
def test_a_failure_leaves_the_old_output_and_no_draft(write, tmp_path, error):
    old = write("out/old.txt", "old")
    with pytest.raises(error), atomic(tmp_path / "out") as draft:
        draft.mkdir()
        (draft / "old.txt").write_text("half")
        raise error
    assert old.read_text() == "old"
    assert names(tmp_path) == ["out"]


def test_the_draft_of_a_killed_process_does_not_leak_into_the_output(write, tmp_path):
    write(".out.draft/stale.txt", "stale")
    with atomic(tmp_path / "out") as draft:
        draft.mkdir()
    assert names(tmp_path / "out") == []


def test_missing_parents_are_made_and_a_link_keeps_pointing_at_the_new_file(tmp_path):
    link = tmp_path / "link.txt"
    link.symlink_to(tmp_path / "far/away/a.txt")
    with atomic(link) as draft:
        draft.write_text("new")
    assert link.is_symlink()
    assert (tmp_path / "far/away/a.txt").read_text() == "new"

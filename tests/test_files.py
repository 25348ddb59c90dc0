import os
import sqlite3
import stat

import pytest

from activedac import UserError, files
from activedac.files import as_private_as, atomic_path, check_output, mark_written, output


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "cache_folder", lambda: tmp_path / "cache")
    return tmp_path / "cache"


def write(path, text, writer="predict", force=False):
    with output(path, writer, force) as partial:
        partial.write_text(text)


def test_a_command_replaces_its_own_unchanged_file(tmp_path):
    write(tmp_path / "out.csv", "first")
    write(tmp_path / "out.csv", "second")
    assert (tmp_path / "out.csv").read_text() == "second"


@pytest.mark.parametrize("case", ["edited", "another command's", "the user's"])
def test_any_other_file_needs_force(case, tmp_path):
    path = tmp_path / "out.csv"
    if case != "the user's":
        write(path, "work" if case == "another command's" else "wore", "export")
    if case != "another command's":
        path.write_text("work")
    writer = "export" if case == "edited" else "predict"
    with pytest.raises(UserError, match="force"):
        write(path, "new", writer)
    assert path.read_text() == "work"
    write(path, "new", writer, force=True)
    assert path.read_text() == "new"


def test_a_file_that_is_saved_during_the_work_is_kept(tmp_path):
    path = tmp_path / "out.csv"
    with pytest.raises(UserError), output(path, "predict") as partial:
        partial.write_text("predictions")
        path.write_text("work")
    assert [file.read_text() for file in tmp_path.glob("*.csv")] == ["work"]


def test_force_spares_projects_and_inputs(tmp_path):
    project, data = tmp_path / "calls.project", tmp_path / "calls.csv"
    sqlite3.connect(project).execute("CREATE TABLE answers (act)").connection.close()
    data.write_text("text")
    (tmp_path / "link.csv").symlink_to(data)
    with pytest.raises(UserError, match="project"):
        check_output(project, "export", force=True)
    with pytest.raises(UserError, match="input"):
        check_output(tmp_path / "link.csv", "predict", force=True, inputs=[None, data])


def test_a_file_whose_content_is_kept_elsewhere_may_be_replaced(tmp_path):
    path = tmp_path / "sheet.csv"
    path.write_text("imported answers")
    mark_written(path, "suggest")
    write(path, "next items", "suggest")
    assert path.read_text() == "next items"


def test_without_a_cache_files_are_written_and_then_protected(tmp_path, cache):
    cache.write_text("a file, so that no folder can be made here")
    write(tmp_path / "out.csv", "first")
    with pytest.raises(UserError, match="force"):
        write(tmp_path / "out.csv", "second")


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.parametrize(
    ("source", "replaced", "expected"),
    [
        (0o600, None, 0o600),
        (0o400, None, 0o600),
        (0o660, None, 0o640),
        (0o644, None, 0o644),
        (0o644, 0o600, 0o600),
        (0o644, 0o664, 0o664),
        (0o644, 0o440, 0o440),
        (0o600, 0o644, 0o600),
    ],
)
def test_a_file_is_never_more_open_than_its_source_or_the_one_it_replaces(
    source, replaced, expected, tmp_path, request
):
    umask = os.umask(0o022)
    request.addfinalizer(lambda: os.umask(umask))
    project, path = tmp_path / "calls.project", tmp_path / "out.csv"
    for file, mode in ((project, source), (path, replaced)):
        if mode:
            file.touch()
            file.chmod(mode)
    with as_private_as(project), output(path, "export") as outer, atomic_path(outer) as inner:
        assert not (mode_of(outer) | mode_of(inner)) & ~expected & 0o077
        inner.write_text("transcripts")
    assert mode_of(path) == expected
    write(tmp_path / "unrelated.csv", "text")
    assert mode_of(tmp_path / "unrelated.csv") == 0o644


def test_a_private_cache_is_closed_even_if_it_was_open(cache):
    (cache / "vectors").mkdir(mode=0o755, parents=True)
    assert mode_of(files.private_cache("vectors")) == 0o700

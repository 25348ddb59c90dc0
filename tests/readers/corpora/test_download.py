import functools
import hashlib
import http.server
import threading

import pytest

from activedac.errors import UserError
from activedac.readers import ReadOptions, load
from activedac.readers.corpora import download

CONTENT = "Speaker,Utterance,Dialogue_Act,Dialogue_ID\nU,Quiero un tren,Pregunta,1\n"
NAMES = ["dihana/dev.csv", "dihana/test.csv", "dihana/train.csv"]


@pytest.fixture
def served(tmp_path, save, monkeypatch, offline):
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        host = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("ACTIVEDAC_MIRROR", host)
        for name in NAMES:
            monkeypatch.setitem(download.HASHES, name, hashlib.sha256(CONTENT.encode()).hexdigest())
        yield [save(download.address(name).replace(host, "site"), CONTENT) for name in NAMES]
        server.shutdown()


def test_downloads_once_with_progress(served, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    options = ReadOptions(tmp_path / "data")
    assert list(load("dihana", options).utterances.dialogue) == ["train-1", "val-1", "test-1"]
    assert "100%" in capsys.readouterr().err
    for file in served:
        file.unlink()
    assert len(load("dihana", options)) == 3


def test_a_file_in_place_is_not_hashed_or_replaced(served, tmp_path, save):
    save("data/dihana/train.csv", CONTENT.replace("tren", "barco"))
    assert load("dihana", ReadOptions(tmp_path / "data")).utterances.text[0] == "Quiero un barco"


def test_a_bad_download_leaves_nothing(served, tmp_path):
    served[0].write_text("something else")
    with pytest.raises(UserError, match="wrong SHA-256"):
        load("dihana", ReadOptions(tmp_path / "data"))
    served[0].unlink()
    with pytest.raises(UserError, match="answered 404"):
        load("dihana", ReadOptions(tmp_path / "data"))
    assert not list((tmp_path / "data/dihana").iterdir())


@pytest.mark.parametrize("name", ["switchboard", "dihana", "mrda", "emotyda", "meld"])
def test_offline_says_which_file_goes_where(name, tmp_path):
    with pytest.raises(UserError, match="no connection") as raised:
        load(name, ReadOptions(tmp_path))
    assert f" as {tmp_path / name.replace('meld', 'emotyda')}" in str(raised.value)
    assert str(raised.value).count("\n") == 1


def test_lookup_order(tmp_path, monkeypatch):
    monkeypatch.setenv("ACTIVEDAC_DATA", str(tmp_path / "variable"))
    assert download.data_directory(ReadOptions(tmp_path / "option")) == tmp_path / "option"
    assert download.data_directory(ReadOptions()) == tmp_path / "variable"
    monkeypatch.delenv("ACTIVEDAC_DATA")
    assert "activedac" in download.data_directory(ReadOptions()).parts


def test_a_busy_server_is_asked_again(served, tmp_path, monkeypatch):
    handler, asked = http.server.SimpleHTTPRequestHandler, []
    serve = handler.do_GET

    def busy_twice(request):
        asked.append(request.path)
        return request.send_error(503) if len(asked) <= 2 else serve(request)

    monkeypatch.setattr(download, "RETRIES", 2)
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    monkeypatch.setattr(handler, "do_GET", busy_twice)
    assert len(load("dihana", ReadOptions(tmp_path / "data"))) == 3
    assert len(asked) == 5


def test_a_download_has_the_permissions_of_any_new_file(served, tmp_path, save):
    load("dihana", ReadOptions(tmp_path / "data"))
    assert (tmp_path / "data" / NAMES[0]).stat().st_mode == save("new", "").stat().st_mode

import os
import tarfile
import zipfile
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from activedac.errors import UserError
from activedac.readers import ReadOptions, describe, load
from activedac.readers.corpora.download import HASHES
from activedac.readers.corpora.switchboard import cluster_tag, without_comments

CALL = """conversation_no,act_tag,caller,text,pos,trees
7001,qy^t,A,"{D Well, } do you keep bees? *[[really a qw]] /",x,y
7001,ny^e,B,[[ I + I ] + we ] do -- /
7001,+,B,-- on the roof <laughter>. /,x,y
"""
DIA = """M1: Buenos días. ¿Adónde va?
Buenos días. (M:Apertura:Nil:Nil) pal: 1 - 2
¿Adónde va? (M:Pregunta:Destino:Nil) pal: 3 - 4
U1: A León (creo)
A León (creo) (U:Respuesta:Destino:Ciudad,Duda) pal: 1 - 3
sin etiqueta (U:Rota) pal: 4 - 5
"""


def real(name, tagset=None):
    folder = "emotyda" if name == "meld" else name
    if (
        not os.environ.get("ACTIVEDAC_DATA")
        or not Path(os.environ["ACTIVEDAC_DATA"], folder).is_dir()
    ):
        pytest.skip(f"$ACTIVEDAC_DATA doesn't hold {folder}")
    return load(name, ReadOptions(tagset=tagset))


@pytest.mark.parametrize(
    ("name", "tagset", "dialogues", "utterances", "labelled", "acts"),
    [
        ("switchboard", None, 1155, 223606, 223606, 43),
        ("switchboard", "42", 1155, 204915, 204915, 42),
        ("dihana", None, 900, 23547, 23547, 11),
        ("dihana", "16", 900, 23547, 23547, 16),
        ("mrda", None, 75, 108202, 108202, 5),
        ("mrda", "12", 75, 108202, 108202, 12),
        ("mrda", "Full", 75, 108202, 108202, 52),
        ("emotyda", None, 151, 9376, 9376, 12),
        ("emotyda", "8", 151, 9376, 6729, 8),
        ("emotyda", "meld", 1038, 9989, 9989, 12),
    ],
)
def test_published_counts(name, tagset, dialogues, utterances, labelled, acts):
    corpus = real(name, tagset)
    given = Counter(act for act in corpus.acts if act)
    assert (len(set(corpus.utterances.dialogue)), len(corpus)) == (dialogues, utterances)
    assert (given.total(), len(given)) == (labelled, acts)
    assert not any("*[[" in text or "¬" in text for text in corpus.utterances.text)
    assert corpus.batch_size == (50 if name == "dihana" else 100)
    if name in ("dihana", "mrda"):
        assert list(corpus.table["split"].unique()) == ["train", "val", "test"]


def test_the_demo_has_small_batches():
    assert load("demo").batch_size == 20


def test_emotyda_joins():
    corpus = real("emotyda")
    assert set(corpus.utterances.speaker) == {"F", "M"}
    assert corpus.table[["speaker", "session", "emotion"]].nunique().tolist() == [10, 5, 6]
    acoustic = np.load(Path(os.environ["ACTIVEDAC_DATA"], "emotyda/acoustic/feat_ws_3.npy"))
    first = np.argmin(corpus.table["id"].to_numpy())
    assert np.allclose(corpus.utterances.dense[first], acoustic[0])


@pytest.mark.parametrize(
    ("raw", "tag"),
    [
        *[("sd(^q)^t", "sd"), ("^q^r", "^q"), ("qy^d", "qy^d"), ("nn^e", "ng"), ("+@", "+")],
        *[("sv;sd", "sv"), ("b^m,sd,o@", "b^m"), ("qr", "qy"), ('"', "fo_o_fw_by_bc")],
    ],
)
def test_tag_clusters(raw, tag):
    assert cluster_tag(raw) == tag


@pytest.mark.parametrize("comment", [" *[[a qw?]] /", "*[[a]] *[[b]] /", " * [[a]] /", " *[[a /"])
def test_comments_go(comment):
    assert without_comments(f"[[ So, + so ] bees{comment}") == "[[ So, + so ] bees /"


def test_switchboard_from_folder_or_zip(tmp_path, save, rows):
    call = save("a/switchboard/swda/sw00utt/sw_0001_7001.utt.csv", CALL)
    archive = save("b/switchboard/swda.zip", "")
    with zipfile.ZipFile(archive, "w") as packed:
        packed.write(call, f"swda/sw00utt/{call.name}")
        packed.writestr(f"__MACOSX/swda/sw00utt/._{call.name}", b"\0\5\xff")
    expected = [
        ("7001", "A", "{D Well, } do you keep bees? /", "qy"),
        ("7001", "B", "[[ I + I ] + we ] do -- /", "na"),
        ("7001", "B", "-- on the roof <laughter>. /", "+"),
    ]
    assert rows(load("switchboard", ReadOptions(tmp_path / "a"))) == expected
    assert rows(load("switchboard", ReadOptions(tmp_path / "b", "42"))) == expected[:2]
    assert rows(load(archive)) == expected
    archive.write_bytes(archive.read_bytes()[:200])
    with pytest.raises(UserError, match="swda.zip is cut short"):
        load("switchboard", ReadOptions(tmp_path / "b"))


def test_a_missing_or_cut_file_is_named(tmp_path, save):
    names = [name for name in HASHES if name.startswith("mrda/")]
    for name in names[1:]:
        save(name, 'me1|"so we begin.|S|s|t\n')
    with pytest.raises(UserError, match=f"{names[0]} is missing"):
        load("mrda", ReadOptions(tmp_path))
    save(names[0], "me1|fine.|S|s|aa\nme2|and th")
    with pytest.raises(UserError, match="cut short"):
        load("mrda", ReadOptions(tmp_path))
    save(names[0], "me1|fine.|S|s|aa\n")
    assert Counter(load("mrda", ReadOptions(tmp_path, "52")).acts) == {"t": 74, "aa": 1}


def test_unknown_names(tmp_path):
    with pytest.raises(UserError, match="no tag set '44'.*43, 42"):
        load("switchboard", ReadOptions(tmp_path, "44"))
    with pytest.raises(UserError, match="no file or folder swichboard.*switchboard"):
        load("swichboard")


def test_a_name_is_the_corpus_and_a_path_is_the_folder(tmp_path, save, monkeypatch):
    save("demo/a.csv", "text\nhello\n")
    monkeypatch.chdir(tmp_path)
    assert len(load("demo")) > 1000
    assert len(load("./demo")) == 1


def test_dia_levels_and_unparsed_lines(tmp_path, save, rows, caplog):
    file = save("dihana/B1.dia", DIA, "latin-1")
    with tarfile.open(tmp_path / "corpus.tgz", "w:gz") as archive:
        archive.add(file, "B1.dia")
    for source in (file, file.parent, tmp_path / "corpus.tgz"):
        corpus = load(source, ReadOptions(tagset="3"))
        assert rows(corpus)[2] == ("B1", "U", "A León (creo)", "U:Respuesta:Destino:Ciudad,Duda")
        assert "skipped 1 line that can't be parsed" in describe(corpus)
    assert "B1.dia, line 6" in caplog.text
    assert list(load(file).acts) == ["M:Apertura", "M:Pregunta", "U:Respuesta"]
    assert load(file, ReadOptions(tagset="72")).acts[1] == "M:Pregunta:Destino"
    with pytest.raises(UserError, match="cut short"):
        load(save("cut.tgz", (tmp_path / "corpus.tgz").read_bytes()[:150]))

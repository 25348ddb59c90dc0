"""The encoder is a tiny one with random weights, made here, so nothing is downloaded."""

import json
import shutil
import socket

import numpy as np
import pytest

from activedac import DialogueActClassifier, DialogueFeatures, UserError, files, load_model
from activedac.dialogue import Utterances
from activedac.features import pretrained
from activedac.features.encoder import without_marks
from activedac.features.pretrained import Encoder
from activedac.models.derived_guesses import from_descriptions
from activedac.models.settings import ModelSettings
from activedac.scheme import Dimension

# Each pair of synonyms has one vector, which only the encoder can know.
SYNONYMS = [("hello", "hi"), ("bye", "farewell"), ("thanks", "cheers")]
TEXTS = [pair[side] for side in (0, 1) for pair in SYNONYMS]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    pytest.importorskip("sentence_transformers")
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    folder = tmp_path_factory.mktemp("encoder")
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *TEXTS]
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    network = BertModel(BertConfig(vocab_size=len(words), num_hidden_layers=3, **sizes))
    vectors = network.embeddings.word_embeddings.weight.data
    vectors[-3:] = vectors[-6:-3] = 20 * vectors[-6:-3]
    network.save_pretrained(folder)
    BertTokenizer(vocab={word: n for n, word in enumerate(words)}).save_pretrained(folder)
    return folder


@pytest.fixture
def folder(built, tmp_path, monkeypatch):
    monkeypatch.setattr(files.platformdirs, "user_cache_path", lambda name: tmp_path / "cache")
    return shutil.copytree(built, tmp_path / "encoder")


def forget_everything(tmp_path):
    pretrained._cache.cache_clear()
    pretrained._model.cache_clear()
    shutil.rmtree(tmp_path / "cache")


def test_a_saved_model_knows_synonyms_that_it_never_saw(folder, tmp_path):
    acts = ["greeting", "closing", "thanking"]
    DialogueActClassifier(encoder=str(folder)).fit(TEXTS[:3] * 4, acts * 4).save(tmp_path / "m")
    forget_everything(tmp_path)
    assert load_model(tmp_path / "m").predict(TEXTS[3:]).tolist() == acts


def test_each_distinct_text_is_encoded_once_across_processes(folder, monkeypatch):
    model, seen = pretrained._model(Encoder.find(str(folder))), []
    encode = model.encode
    monkeypatch.setattr(model, "encode", lambda t, **k: seen.extend(t) or encode(t, **k))
    first = DialogueFeatures(encoder=str(folder)).fit_transform(TEXTS * 3)
    pretrained._cache.cache_clear()
    second = DialogueFeatures(encoder=str(folder)).fit_transform(TEXTS * 3)
    assert sorted(seen) == sorted(TEXTS)
    assert (first != second).nnz == 0


def test_a_cached_encoder_makes_no_request_and_keeps_its_revision(folder, tmp_path, monkeypatch):
    revision, repository = "a" * 40, tmp_path / "hub" / "models--sentence-transformers--tiny"
    shutil.copytree(folder, repository / "snapshots" / revision)
    for name, content in {"refs/main": revision, f".no_exist/{revision}/modules.json": ""}.items():
        (repository / name).parent.mkdir(parents=True)
        (repository / name).write_text(content)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
    for owner, name in ((socket, "getaddrinfo"), (socket.socket, "connect")):
        monkeypatch.setattr(owner, name, lambda *_, **__: pytest.fail("A request was made."))
    encoder = Encoder.find("tiny")
    assert encoder == Encoder("sentence-transformers/tiny", revision)
    assert np.array_equal(encoder.vectors(TEXTS), Encoder.find(str(folder)).vectors(TEXTS))


def test_only_the_owner_can_read_the_vectors(folder, tmp_path):
    Encoder.find(str(folder)).vectors(TEXTS)
    assert {path.stat().st_mode & 0o077 for path in (tmp_path / "cache").rglob("*")} == {0}


def test_an_unwritable_cache_changes_nothing(folder, tmp_path):
    expected = Encoder.find(str(folder)).vectors(TEXTS)
    forget_everything(tmp_path)
    (tmp_path / "cache").write_text("a file")
    assert np.array_equal(Encoder.find(str(folder)).vectors(TEXTS), expected)


def test_a_model_refuses_an_encoder_that_has_changed(folder, tmp_path):
    DialogueActClassifier(encoder=str(folder)).fit(TEXTS, list("abcabc")).save(tmp_path / "m")
    forget_everything(tmp_path)
    (folder / "config.json").write_text((folder / "config.json").read_text() + " ")
    with pytest.raises(UserError, match="has changed since training"):
        load_model(tmp_path / "m").predict(TEXTS)


@pytest.mark.parametrize("named_in", ["modules.json", "config.json"])
def test_code_that_comes_with_an_encoder_is_never_run(named_in, folder, tmp_path):
    (folder / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')\nclass Own: pass")
    content = {
        "modules.json": [{"idx": 0, "name": "0", "path": "", "type": "own.Own"}],
        "config.json": {"model_type": "own", "auto_map": {"AutoConfig": "own.Own"}},
    }
    (folder / named_in).write_text(json.dumps(content[named_in]))
    with pytest.raises(UserError, match="Can't load the encoder"):
        Encoder.find(str(folder)).vectors(TEXTS)
    assert not (tmp_path / "ran").exists()


def test_descriptions_give_guesses_before_any_answer(folder):
    descriptions = {"a": "thanks", "b": "hello", "c": "bye"}
    settings = ModelSettings(encoder=str(folder))
    guesses = from_descriptions(settings, Utterances.of(TEXTS), Dimension(), descriptions)
    assert guesses.table(np.arange(3, 6), "abc").argmax(axis=1).tolist() == [1, 2, 0]


def test_without_the_extra_the_message_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr(pretrained, "find_spec", lambda name: None)
    with pytest.raises(UserError, match=r"\[encoder\]"):
        DialogueFeatures(encoder="any").fit(TEXTS)


def test_transcription_marks_are_left_out_and_ordinary_text_stays():
    marked = "{F Um, } [ we, + we ] left <laughter> -- early. /"
    assert without_marks(marked) == "Um, we, we left early."
    assert without_marks("C++ and/or 1+1 [sic] #3") == "C++ and/or 1+1 [sic] #3"

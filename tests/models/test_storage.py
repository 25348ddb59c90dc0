import io
import json
import zipfile

import numpy as np
import pytest

from activedac import DialogueActClassifier, UserError, load_model


@pytest.fixture
def saved(trained, tmp_path):
    trained.save(tmp_path / "acts")
    return tmp_path / "acts"


def rewritten(path, name, change, compression=zipfile.ZIP_STORED):
    out = path.with_name("changed")
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(out, "w", compression) as new:
        for entry in old.namelist():
            new.writestr(entry, change(old.read(entry)) if entry == name else old.read(entry))
    return out


def on_array(change):
    def changed(content):
        file = io.BytesIO()
        np.save(file, change(np.load(io.BytesIO(content))))
        return file.getvalue()

    return changed


def test_a_saved_model_is_one_file_that_predicts_the_same(talk, trained, saved):
    assert list(saved.parent.iterdir()) == [saved]
    loaded = load_model(saved)
    assert loaded.get_params() == trained.get_params()
    assert np.array_equal(loaded.predict_proba(talk), trained.predict_proba(talk))


@pytest.mark.parametrize("acts", [[7, 3], ["7", "007"], [True, False], ["ñ", "=a"]])
def test_acts_keep_their_type(tmp_path, acts):
    DialogueActClassifier("paper", before=np.int64(1)).fit(["yes", "no"], acts).save(tmp_path / "m")
    predicted = load_model(tmp_path / "m").predict(["yes", "no"]).tolist()
    assert repr(predicted) == repr(acts)


def test_empty_foreign_and_newer_files_say_so(saved):
    newer = rewritten(saved, "model.json", lambda t: json.dumps(json.loads(t) | {"version": 99}))
    with pytest.raises(UserError, match="Upgrade"):
        load_model(newer)
    for content, cause in [(b"", "empty"), (b"text,act\n", "no activedac model")]:
        saved.write_bytes(content)
        with pytest.raises(UserError, match=cause):
            load_model(saved)


def test_a_cut_or_a_flipped_byte_is_noticed(saved):
    whole = saved.read_bytes()
    flipped = bytearray(whole)
    flipped[5000] ^= 1
    for content in (whole[: len(whole) // 2], whole[:-5], flipped):
        saved.write_bytes(content)
        with pytest.raises(UserError, match="damaged"):
            load_model(saved)


def test_no_array_may_be_short_or_pickled(talk, tmp_path):
    DialogueActClassifier().fit(talk[:60], talk["act"][:60]).save(saved := tmp_path / "small")
    with zipfile.ZipFile(saved) as archive:
        names = [e.filename for e in archive.infolist()[1:] if e.file_size > 128]
    names = sorted(set(names) - {"known_words.npy", "fingerprints.npy"})  # sets, of any size
    assert len(names) > 4
    for name in names:
        for change in (lambda a: a[:-1], lambda a: a.astype(object)):
            with pytest.raises(UserError, match="damaged"):
                load_model(rewritten(saved, name, on_array(change)))
                pytest.fail(f"{name} was accepted")


def array_header(shape):
    file = io.BytesIO()
    header = {"descr": "<f4", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file, header)
    return file.getvalue()


@pytest.mark.parametrize("shape", [(10**6, 10**6), (0, 10**12)])
def test_a_huge_declared_array_is_refused_before_it_is_made(saved, shape):
    with pytest.raises(UserError, match="not of the size that it declares"):
        load_model(rewritten(saved, "heads.0.weights.npy", lambda _: array_header(shape)))


def test_a_file_may_be_compressed_but_not_unpack_far_beyond_its_size(talk, trained, saved):
    packed = rewritten(saved, None, None, zipfile.ZIP_DEFLATED)
    assert np.array_equal(load_model(packed).predict(talk), trained.predict(talk))
    inner = np.frombuffer(packed.read_bytes(), np.uint8)
    DialogueActClassifier(start_from=saved).fit(talk[:60], talk["act"][:60]).save(
        outer := saved.with_name("outer")
    )
    with pytest.raises(UserError, match="far beyond its size"):
        load_model(rewritten(outer, "features.start_from.model.npy", on_array(lambda _: inner)))
    zeros = array_header((25_000_000,)) + bytes(100_000_000)
    with pytest.raises(UserError, match="far beyond its size"):
        load_model(rewritten(saved, "heads.0.weights.npy", lambda _: zeros, zipfile.ZIP_DEFLATED))
    with pytest.raises(UserError, match="unusual way"):
        load_model(rewritten(saved, None, None, zipfile.ZIP_BZIP2))


@pytest.mark.parametrize(
    "change",
    [
        (b'"before": 2', b'"before": 99'),
        (b"1247,", b'"many",'),
        (b'_column": "text"', b'_column": 1'),
    ],
)
def test_an_impossible_header_is_damage(saved, change):
    broken = rewritten(saved, "model.json", lambda text: text.replace(*change))
    with pytest.raises(UserError, match="damaged"):
        load_model(broken)

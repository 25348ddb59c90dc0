import os
from dataclasses import replace

import pytest

from activedac.features.transformer import DialogueFeatures
from activedac.models.settings import ModelSettings
from activedac.project import feature_cache


@pytest.fixture
def is_cached(demo, tmp_path, monkeypatch):
    """A function that asks for features, checks them, and tells whether none had to be built."""
    built, fit_transform = [], DialogueFeatures.fit_transform
    monkeypatch.setattr(feature_cache, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr("activedac.files.cache_folder", lambda: tmp_path)
    monkeypatch.setattr(
        DialogueFeatures, "fit_transform", lambda *given: built.append(1) or fit_transform(*given)
    )

    def is_cached(identity="p", speaker="A", **settings):
        utterances, before = demo.utterances.take(slice(60)), len(built)
        utterances = replace(utterances, speaker=utterances.speaker.copy())
        utterances.speaker[3] = speaker
        chosen = ModelSettings(**settings)
        found = feature_cache.pool_features(identity, utterances, chosen)
        assert not (found.transformer().transform(utterances) != found.pool.matrix).nnz
        assert found.pool.blocks == found.transformer().block_columns
        return len(built) == before

    return is_cached


def test_features_are_reused_only_for_the_same_data_and_settings(is_cached, tmp_path):
    assert [is_cached(), is_cached(), is_cached(cost=2.0)] == [False, True, True]
    assert [is_cached(speaker="B"), is_cached(speaker="B", before=1)] == [False, False]
    assert (tmp_path / "features").stat().st_mode & 0o077 == 0


def test_a_damaged_or_unwritable_cache_only_costs_time(is_cached, tmp_path, monkeypatch):
    is_cached()
    for path in list(feature_cache.cache_path("p").iterdir()):
        path.write_bytes(path.read_bytes()[:-40] + b"\1" * 40)
        assert [is_cached(), is_cached()] == [False, True]
    monkeypatch.setattr(feature_cache, "cache_folder", lambda: path)
    monkeypatch.setattr("activedac.files.cache_folder", lambda: path)
    assert [is_cached(), is_cached()] == [False, False]


def test_the_least_recently_used_projects_make_room(is_cached, tmp_path, monkeypatch):
    is_cached("p")
    size = sum(path.stat().st_size for path in feature_cache.cache_path("p").iterdir())
    monkeypatch.setattr(feature_cache, "MAX_BYTES", size * 2.5)

    def is_cached_later(name):
        """File times tick too slowly to tell quick steps apart."""
        for folder in feature_cache.cache_path(name).parent.iterdir():
            os.utime(folder, (0, folder.stat().st_mtime - 1))
        return is_cached(name)

    assert list(map(is_cached_later, "qprpq")) == [False, True, False, True, False]

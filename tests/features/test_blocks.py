import io
import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import RidgeClassifier
from sklearn.utils import get_tags

from activedac import DialogueFeatures
from activedac.dialogue import Utterances
from activedac.features import tokens
from activedac.features.block import Block, SparseRows
from activedac.features.content import Characters, Words
from activedac.features.stacking import stack


class Length(Block):
    name, description, width = "length", "its length", 1

    def fit(self, utterances, analysis, rows):
        self.mean = np.array([np.mean([len(text) for text in utterances.text[rows]])])

    def prepare(self, utterances, analysis, rows):
        return lambda chunk: np.array([[len(text)] for text in utterances.text[chunk]]) - self.mean

    def to_arrays(self):
        return {"mean": self.mean}

    def load_arrays(self, arrays):
        self.mean = arrays["mean"]


def test_a_new_block_needs_only_its_class():
    unfitted = DialogueFeatures(extra_blocks=[Length()])
    features = clone(unfitted).fit(["a", "bcd"])
    loaded = clone(unfitted).load_arrays(features.to_arrays())
    assert loaded.transform(["efghi"])[:, loaded.block_columns["length"]].toarray() == 3
    assert loaded.get_feature_names_out()[-1] == "length__0"


def test_every_block_comes_back_from_plain_arrays(demo_corpus, rng):
    roles = np.where(pd.factorize(demo_corpus.utterances.speaker)[0] % 2, "agent", "customer")
    spoken = Utterances.of(
        demo_corpus.utterances.text,
        demo_corpus.utterances.dialogue,
        roles,
        rng.random((len(roles), 2)),
    )
    features, file = DialogueFeatures(after=1).fit(spoken), io.BytesIO()
    assert list(features.blocks_) == [
        "cues",
        "embedding",
        "numeric",
        "roles",
        "words",
        "characters",
    ]
    np.savez(file, **features.to_arrays())
    loaded = DialogueFeatures(after=1).load_arrays(np.load(io.BytesIO(file.getvalue())))
    for data in (spoken, replace(spoken, speaker=spoken.speaker + "2")):
        assert (features.transform(data) != loaded.transform(data)).nnz == 0


@pytest.mark.parametrize("name", ["cues.grams", "embedding.text_centre", "words.idf"])
def test_damaged_arrays_are_refused(demo_features, name):
    arrays = demo_features.to_arrays()
    with pytest.raises(ValueError):
        DialogueFeatures().load_arrays(arrays | {name: arrays[name][..., :-1]})


def test_columns_are_named_after_their_blocks(demo_features, demo_matrix):
    names = demo_features.get_feature_names_out()
    assert len(set(names)) == len(names) == demo_matrix.shape[1]
    for block, columns in demo_features.block_columns.items():
        assert all(name.startswith(f"{block}__") for name in names[columns])
    assert get_tags(demo_features).input_tags.string


def test_skipped_blocks_leave_their_columns_empty(demo_features, demo_corpus, demo_matrix):
    weights = np.ones((demo_features.width + 1, 2))
    weights[demo_features.block_columns["words"]] = 0
    skip = demo_features.unused_blocks(weights)
    matrix = demo_features.transform(demo_corpus.utterances, skip=skip)
    assert (matrix != demo_matrix.multiply(weights[:-1, 0])).nnz == 0
    assert matrix.nnz < demo_matrix.nnz


def test_a_shuffled_frame_is_read_as_a_file_is(demo_corpus):
    table = demo_corpus.table[:200]
    frame = pd.DataFrame({"Call ID": table["dialogue"], "Utterance": table["text"]})
    shuffled = frame.assign(turn=range(200)).sample(frac=1, random_state=0)
    features = DialogueFeatures().fit(table[["dialogue", "text"]])
    expected = features.transform(table[["dialogue", "text"]])[shuffled["turn"].to_numpy()]
    assert (features.transform(shuffled) != expected).nnz == 0
    refitted = DialogueFeatures("paper").fit_transform(shuffled)
    assert (refitted != DialogueFeatures("paper").fit(frame).transform(shuffled)).nnz == 0


def test_the_embedding_alone_tells_acts_apart(demo_features, demo_matrix, demo_corpus):
    vectors, acts = demo_matrix[:, demo_features.block_columns["embedding"]], demo_corpus.acts
    accuracy = RidgeClassifier().fit(vectors[:800], acts[:800]).score(vectors[800:], acts[800:])
    assert accuracy > pd.Series(acts).value_counts(normalize=True).max() + 0.3


@given(st.lists(st.text("abcé ,", max_size=12), min_size=1, max_size=5))
def test_characters_are_the_4_grams_of_words(texts):
    texts = [*texts, "abc"]
    found = DialogueFeatures(blocks=[Characters()]).fit_transform(texts).sign()
    counter = CountVectorizer(analyzer="char_wb", ngram_range=(4, 4), binary=True)
    words = [" ".join(w for w in text.replace(",", " ").split() if len(w) > 1) for text in texts]
    expected = counter.fit_transform(words)
    assert np.array_equal((found @ found.T).toarray(), (expected @ expected.T).toarray())


def test_rare_words_weigh_more_and_unknown_ones_weaken_the_rest():
    features = DialogueFeatures(blocks=[Words()]).fit(["the card", "the fee", "the", "the pin"])
    known, mixed = features.transform(["fee the", "fee the zebra"])
    rare, common = known.data
    assert rare / common == pytest.approx(1 + np.log(5 / 2))
    assert (mixed.data < known.data).all()


def test_content_starts_higher_for_texts_that_stand_alone():
    texts = ["lost card", "new pin"]
    alone, together = (
        DialogueFeatures(blocks=[Words()]).fit_transform(Utterances.of(texts, dialogues))
        for dialogues in (None, [0, 0])
    )
    assert (alone.data > 2 * together.data).all()


def test_stacking_grows_when_later_rows_are_longer(rng):
    lengths = np.repeat([0, 1, 40], 1100)
    values = sparse.csr_matrix(
        rng.random((3300, 40)) * (np.arange(40) < lengths[:, None]), dtype="f4"
    )
    dense = rng.random((3300, 2), dtype=np.float32)

    def sparse_rows(chunk):
        part = values[chunk]
        return SparseRows(part.indptr, part.indices, part.data)

    stacked = stack([(sparse_rows, 40), (dense.__getitem__, 2)], np.arange(3300))
    assert np.array_equal(stacked.toarray(), np.hstack([values.toarray(), dense]))


@given(st.lists(st.sampled_from(["a", " ", "-", "/", "{F", "<", "＜", ">", "'", "\u0301", "´"])))
def test_encoding_piece_by_piece_gives_the_same_tokens(pieces):
    text = "".join(pieces)
    identities = np.frombuffer(tokens.encode(text), np.int64) >> tokens.IDENTITY_SHIFT
    spelled = [tokens.spellings(text)[identity] for identity in identities]
    assert spelled == [token.casefold() for token in tokens.tokenize(text)]


def test_stacking_never_holds_a_second_copy_of_the_matrix():
    def long_rows_first(chunk):
        length = 150 if chunk[0] == 0 else 100
        columns = np.tile(np.arange(length, dtype=np.int32), len(chunk))
        return SparseRows(np.arange(len(chunk) + 1) * length, columns, columns.astype("f4"))

    stack([(long_rows_first, 150)], np.arange(1))  # compiles
    tracemalloc.start()
    matrix = stack([(long_rows_first, 150)], np.arange(20_000))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    # Room for three times the matrix is reserved, though only the part in use takes up memory.
    assert peak < 3.5 * 8 * matrix.nnz

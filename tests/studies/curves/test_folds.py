from dataclasses import replace

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer

from activedac import UserError
from activedac.models.settings import ModelSettings
from activedac.studies.curves.folds import FoldBuilder
from activedac.studies.splits import assign_folds


@pytest.fixture(scope="module")
def fold_of(demo_corpus):
    return assign_folds(demo_corpus.utterances, demo_corpus.acts != "", "dialogue", 3, 0)


@pytest.mark.parametrize("transformer", [None, make_union(make_pipeline(TfidfVectorizer()))])
def test_test_rows_shape_no_feature(demo_corpus, fold_of, transformer):
    spoken = demo_corpus.utterances
    rewritten = replace(spoken, text=np.where(fold_of == 1, "zebra " + spoken.text, spoken.text))
    first, second = (
        FoldBuilder(replace(demo_corpus, utterances=utterances), fold_of).fold(
            1, ModelSettings(), transformer
        )
        for utterances in (spoken, rewritten)
    )
    assert np.array_equal(first.pool.matrix.toarray(), second.pool.matrix.toarray())
    assert np.array_equal(first.test_rows, np.flatnonzero(fold_of == 1))
    assert sorted([*first.pool_rows, *first.test_rows]) == list(range(len(spoken)))


def test_an_own_transformer_gets_a_data_frame(demo_corpus, fold_of):
    builder = FoldBuilder(demo_corpus, fold_of)
    lengths = FunctionTransformer(lambda frame: frame[["text", "speaker"]].map(len))
    fold = builder.fold(0, ModelSettings(), lengths)
    assert fold.pool.matrix[:, 0].toarray().tolist() == list(map(len, fold.pool_texts))
    with pytest.raises(UserError, match="a row of finite numbers for each utterance"):
        builder.fold(0, ModelSettings(), FunctionTransformer(lambda frame: np.ones((3, 2))))

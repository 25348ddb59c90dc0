from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from activedac.dialogue import Utterances
from activedac.features.analysis import analyse
from activedac.features.recipes import word_recipe
from activedac.features.vocabulary import Vocabulary


@given(st.lists(st.sampled_from("abcdefgh"), min_size=1, max_size=20), st.integers(1, 9))
def test_the_commonest_cues_fill_the_limit_despite_ties(words, limit):
    analysis, rows = analyse(Utterances.of(words)), np.arange(len(words))
    matrix = Vocabulary.learn(word_recipe(), analysis, rows, limit).matrix(analysis, rows)
    assert matrix.count_nonzero(axis=0).tolist() == [
        n for _, n in Counter(words).most_common(limit)
    ]

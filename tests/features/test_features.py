import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from activedac import DialogueFeatures, UserError
from activedac.dialogue import Utterances
from activedac.features.analysis import Trait, analyse
from activedac.features.tokens import tokenize


def same(first, second):
    return first.shape == second.shape and abs(first - second).max() < 1e-5


def with_text(utterances, rows, text):
    texts = utterances.text.copy()
    texts[rows] = text
    return Utterances(texts, utterances.dialogue, utterances.speaker)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("{F Uh, } [ th-, + that's ] -- -/", "{F|Uh|,|}|[|th-|,|+|that|'s|]|--|-/"),
        ("Uh-huh <laughter> <<far off>>", "Uh-huh|<laughter>|<<far off>>"),
        ("¿Dónde está?", "¿|Dónde|está|?"),
        ("don’t", "don|'t"),
        ("आप कहाँ हैं", "आप|कहाँ|हैं"),
        ("你好吗？", "你|好|吗|?"),
        ("1 < 2 and 3 > 2", "1|<|2|and|3|>|2"),
    ],
)
def test_tokens(text, tokens):
    assert tokenize(text) == tokens.split("|")


def test_wh_words_in_several_languages():
    texts = ["What now", "¿CUÁNDO sale", "do\u0301nde", "warum nicht", "où", "fine", "que sí"]
    found = analyse(Utterances.of(texts)).traits[:, Trait.MARKS] != 0
    assert found.tolist() == [True] * 5 + [False] * 2


def paper_features(text):
    """Section 4.1, written out with strings."""
    tokens = [token.casefold() for token in tokenize(text)]
    found = {tuple(tokens[i : i + n]) for n in (1, 2, 3) for i in range(len(tokens) - n + 1)}
    for n in range(1, min(4, len(tokens)) + 1):
        found |= {("initial", *tokens[:n]), ("final", *tokens[-n:])}
    marks = {"who": "wh", "why": "wh", "{d": "brace", "<hum>": "info", "<<far>>": "double info"}
    marks |= {mark: mark for mark in ("?", "!", "+", "--", "[")}
    return found | {marks[token] for token in tokens if token in marks}


PIECES = ["a", "B", "b", "who", "Why", "?", "!", "+", "--", "[", "{D", "<hum>", "<<far>>", "."]


@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=7).map(" ".join), min_size=1, max_size=6)
)
def test_paper_features_are_those_of_the_paper(texts):
    matrix = DialogueFeatures("paper", before=2).fit_transform(
        Utterances.of(texts, [0] * len(texts))
    )
    expected = [
        {
            (back, cue)
            for back in range(min(row, 2) + 1)
            for cue in paper_features(texts[row - back])
        }
        for row in range(len(texts))
    ]
    assert set(matrix.data) <= {1}
    shared = [[len(first & second) for second in expected] for first in expected]
    assert (matrix @ matrix.T).toarray().tolist() == shared


@pytest.fixture(scope="module", params=["default", "paper"])
def name(request):
    return request.param


def test_context_never_crosses_a_dialogue(demo_corpus, name):
    utterances = demo_corpus.utterances
    features = DialogueFeatures(name, before=3, after=2).fit(utterances)
    rows = np.flatnonzero(utterances.dialogue == utterances.dialogue[300])
    assert same(features.transform(utterances)[rows], features.transform(utterances.take(rows)))


def test_interleaved_dialogues_give_the_same_rows(demo_corpus, name):
    utterances = demo_corpus.utterances
    turn = pd.Series(utterances.dialogue).groupby(utterances.dialogue).cumcount()
    order = np.argsort(turn.to_numpy(), kind="stable")
    features = DialogueFeatures(name, after=1).fit(utterances)
    assert same(features.transform(utterances)[order], features.transform(utterances.take(order)))


@pytest.mark.parametrize("after", [0, 2])
def test_nothing_past_the_window_is_used(demo_corpus, name, after):
    utterances = demo_corpus.utterances
    features = DialogueFeatures(name, after=after).fit(utterances)
    row = features.transform(utterances, [4])
    assert same(row, features.transform(with_text(utterances, slice(5 + after, None), "No?"), [4]))
    assert not same(row, features.transform(with_text(utterances, 4 + after, "No?"), [4]))


def test_before_zero_sees_the_utterance_alone(demo_corpus, name):
    features = DialogueFeatures(name, before=0).fit(demo_corpus.utterances)
    alone = features.transform([demo_corpus.utterances.text[5]])
    assert same(features.transform(demo_corpus.utterances, [5]), alone)


def test_the_stated_history_is_enough_however_rarely_a_speaker_talks(demo_corpus):
    texts = demo_corpus.utterances.text[:400]
    speakers = ["rare" if row % 31 == 0 else "usual" for row in range(400)]
    meeting = Utterances.of(texts, [0] * 400, speakers)
    features = DialogueFeatures().fit(meeting)
    whole, kept = features.transform(meeting), features.history_needed
    for row in (310, 311, 341, 399):
        window = meeting.take(slice(max(row - kept, 0), row + 1))
        assert same(whole[row], features.transform(window)[-1])


def test_held_out_text_shapes_no_column(demo_corpus):
    rows = np.arange(900)
    changed = with_text(demo_corpus.utterances, slice(900, None), "Something else entirely.")
    first, second = (
        DialogueFeatures().fit_transform(u, rows=rows)[rows]
        for u in (demo_corpus.utterances, changed)
    )
    assert same(first, second)


@given(st.lists(st.text(max_size=12), min_size=1, max_size=8), st.booleans())
def test_any_text_gives_finite_sparse_rows(texts, together):
    utterances = Utterances.of(texts, [0] * len(texts) if together else None)
    matrix = DialogueFeatures(after=1).fit_transform(utterances)
    assert sparse.issparse(matrix)
    assert matrix.shape[0] == len(texts)
    assert np.isfinite(matrix.data).all()


def test_dense_columns_may_be_missing(demo_corpus, rng):
    plain = demo_corpus.utterances
    dense = rng.normal(size=(len(plain), 3))
    dense[::2], dense[:, 2] = np.nan, 7
    both = Utterances(plain.text, plain.dialogue, plain.speaker, dense)
    features = DialogueFeatures().fit(both)
    matrix = features.transform(both)
    assert same(matrix[::2], features.transform(plain)[::2])
    assert matrix[1::2, features.block_columns["numeric"]].toarray()[:, :2].all()


def test_works_in_a_pipeline(demo_corpus):
    pipeline = clone(make_pipeline(DialogueFeatures(), LinearSVC(C=0.2)))
    pipeline.fit(demo_corpus.table[:1000], demo_corpus.acts[:1000])
    assert pipeline.score(demo_corpus.table[1000:], demo_corpus.acts[1000:]) > 0.7


@pytest.mark.parametrize("settings", [{"features": "best"}, {"before": -1}, {"after": 99}])
def test_bad_settings(settings):
    with pytest.raises(UserError):
        DialogueFeatures(**settings).fit(["Hello."])

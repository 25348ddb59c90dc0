"""What it costs when speakers' names are swapped, as a diariser swaps them from call to call.

The parts are `swapped`, `without_roles` and `separation`. Map Task, TalkMoves and CaSiNo are read
from `$ACTIVEDAC_DATA/files`.
"""

import os
import time
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd
from common import print_markdown, run_parts

from activedac import DialogueActClassifier, LiveTagger, load_corpus
from activedac.dialogue import Utterances
from activedac.features.analysis import analyse
from activedac.features.speakers import SpeakerRoles
from activedac.features.speaking_styles import Participants, common_words, sort_pairs

FILES = {"Map Task": "maptask.csv", "TalkMoves": "talkmoves.csv", "CaSiNo": "casino.csv"}
WITH_ROLES = ("Map Task", "TalkMoves", "Dihana")
WITHOUT_ROLES = ("Switchboard", "MRDA", "CaSiNo", "EMOTyDA")
FOLDS, LABELS, LIVE_ROWS = 3, 3000, 2000


def read(name: str) -> tuple[Utterances, np.ndarray]:
    if name not in FILES:
        corpus = load_corpus(name.lower())
        return corpus.utterances, corpus.acts
    table = pd.read_csv(Path(os.environ["ACTIVEDAC_DATA"], "files", FILES[name]))
    if name == "TalkMoves":
        table["act"] = table.pop("teacher_move").fillna(table.pop("student_move"))
    corpus = load_corpus(table)
    return corpus.utterances, corpus.acts


def split(name: str):
    """For each fold, training data with `LABELS` random labels, and test data."""
    spoken, acts = read(name)
    for fold in range(FOLDS):
        is_test = pd.factorize(spoken.dialogue)[0] % 5 == fold
        labels = acts[~is_test]
        labels[np.random.default_rng(fold).permutation(len(labels))[LABELS:]] = ""
        yield spoken.take(~is_test), labels, spoken.take(is_test), acts[is_test]


def swap(spoken: Utterances, every: int) -> Utterances:
    """The two commonest names, exchanged in one dialogue of `every`."""
    first, second = pd.Series(spoken.speaker).value_counts().index[:2]
    exchanged = pd.Series(spoken.speaker).replace({first: second, second: first})
    chosen = pd.factorize(spoken.dialogue)[0] % every == 0
    return replace(spoken, speaker=np.where(chosen, exchanged.to_numpy(object), spoken.speaker))


def by_names_alone():
    """A context in which every speaker keeps the role of their name."""
    return patch.object(
        SpeakerRoles, "assign", lambda self, spoken, _: self.named_roles(spoken.speaker)
    )


def live_score(classifier: DialogueActClassifier, spoken: Utterances, acts: np.ndarray) -> float:
    tagger, right = LiveTagger(classifier), []
    for row in range(min(LIVE_ROWS, len(spoken))):
        if spoken.dialogue[row] != spoken.dialogue[row - 1]:
            tagger.reset()
        act = tagger.tag(spoken.text[row], spoken.speaker[row]).act
        if acts[row]:
            right.append(act == acts[row])
    return float(np.mean(right))


def swapped() -> None:
    results = {}
    for name in WITH_ROLES:
        folds = []
        for train, labels, test, acts in split(name):
            real, mixed = (DialogueActClassifier().fit(x, labels) for x in (train, swap(train, 2)))
            with by_names_alone():
                scores = {
                    "Names alone decide: real names": real.score(test, acts),
                    "Names alone decide: all swapped in test": real.score(swap(test, 1), acts),
                }
            scores |= {
                "Real names": real.score(test, acts),
                "Half swapped in training": mixed.score(test, acts),
                "Half swapped in test": real.score(swap(test, 2), acts),
                "Half swapped in both": mixed.score(swap(test, 2), acts),
                "All swapped in test": real.score(swap(test, 1), acts),
                "Live: real names": live_score(real, test, acts),
                "Live: half swapped in test": live_score(real, swap(test, 2), acts),
                "Live: half swapped in both": live_score(mixed, swap(test, 2), acts),
                "Live: all swapped in test": live_score(real, swap(test, 1), acts),
            }
            folds.append(scores)
        results[name] = (100 * pd.DataFrame(folds).mean()).round(1)
    print_markdown("Accuracy in percent", ["", *results], pd.DataFrame(results).itertuples())


def without_roles() -> None:
    rows = []
    for name in WITHOUT_ROLES:
        train, labels, test, acts = next(split(name))
        with by_names_alone():
            by_names = DialogueActClassifier().fit(train, labels).score(test, acts)
        started = time.process_time()
        classifier = DialogueActClassifier().fit(train, labels)
        seconds, analysis = time.process_time() - started, analyse(train)
        started = time.process_time()
        SpeakerRoles.learn(train, analysis)
        share = (time.process_time() - started) / seconds
        rows.append([name, *(f"{x:.1%}" for x in (by_names, classifier.score(test, acts), share))])
    header = ["Corpus", "Names alone decide", "Names and words", "Share of training's time"]
    print_markdown("Corpora without roles", header, rows)


def separation() -> None:
    rows = []
    for name in (*WITH_ROLES, *WITHOUT_ROLES):
        spoken = read(name)[0]
        analysis = analyse(spoken.take(pd.factorize(spoken.dialogue)[0] < 200))
        speakers = Participants.find(analysis.dialogues, analysis.speakers)
        matrix = common_words(analysis, np.arange(len(analysis.speakers)))[1]
        profiles = speakers.means(matrix)[speakers.main_pairs()]
        styles = SpeakerRoles.learn(spoken).styles
        named = f"{styles.separation:.2f}" if styles else ""
        rows.append([name, f"{sort_pairs(profiles)[1]:.1f}", named])
    print_markdown("How clearly words show roles", ["Corpus", "Of pairs", "Of styles"], rows)


if __name__ == "__main__":
    run_parts(swapped, without_roles, separation)

"""Do auxiliary tasks and audio help through a non-linear shared layer, or when acts are few?

The network is one hidden layer over an encoder's vectors. With a budget, the other training rows
lose their acts but keep their auxiliary labels. It needs the extra `encoder`, for torch.
"""

import numpy as np
import pandas as pd
import torch
from common import print_markdown

import activedac
from activedac.dialogue import Corpus
from activedac.features.analysis import PREVIOUS, analyse
from activedac.features.encoder import Encoded
from activedac.features.numeric import Numeric
from activedac.models.multitask import Task
from activedac.models.multitask.losses import concordance_loss, cross_entropy
from activedac.models.multitask.schedules import schedule_of
from activedac.report.multitask.tables import spread
from activedac.studies import metrics
from activedac.studies.multitask.settings import MultitaskSettings
from activedac.studies.multitask.splits import Parts
from activedac.studies.multitask.study import MultitaskStudy

ENCODER = "roberta-base"
BUDGETS = {"200": 200, "1,000": 1000, "all": None}
# Each is a schedule, and whether it hears the audio.
SYSTEMS = {
    "single, text alone": ("single", False),
    "single": ("single", True),
    "uniform": ("uniform", True),
    "bandit": ("bandit", True),
}
TRIALS, EPOCHS, STEPS_PER_EPOCH, BATCH, HIDDEN, DROPOUT = 5, 60, 15, 128, 128, 0.3


def inputs_of(corpus: Corpus, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The text's columns (the utterance and the one before it), and the audio's."""
    spoken = corpus.utterances
    features = activedac.DialogueFeatures(blocks=[Encoded(ENCODER), Numeric()])
    matrix = features.fit_transform(spoken, rows=rows).toarray()
    own, audio = (matrix[:, columns] for columns in features.block_columns.values())
    previous = analyse(spoken).links[:, PREVIOUS]
    answers = (previous >= 0) & (spoken.speaker[previous] != spoken.speaker)
    heard = 0.5 * own[previous] * (previous >= 0)[:, None]
    return np.column_stack([own, heard, 0.3 * answers]), audio


def tested_f1(
    inputs: np.ndarray, tasks: list[Task], parts: Parts, budget: int | None, method: str, trial: int
) -> float:
    """The test macro-F1 of the epoch that validates best. An epoch is a fixed number of steps."""
    torch.manual_seed(trial)
    rng, x = np.random.default_rng(trial), torch.tensor(10 * inputs, dtype=torch.float32)
    layers = torch.nn.Linear(x.shape[1], HIDDEN), torch.nn.ReLU(), torch.nn.Dropout(DROPOUT)
    shared = torch.nn.Sequential(*layers)
    heads = torch.nn.ModuleList(torch.nn.Linear(HIDDEN, len(task.classes) or 1) for task in tasks)
    optimiser = torch.optim.Adam(
        [*shared.parameters(), *heads.parameters()], 2e-3, weight_decay=1e-3
    )
    rows = [rng.permutation(task.known(parts.training)) for task in tasks]
    rows[0] = rows[0][:budget]
    gold, act_count = np.nan_to_num(tasks[0].targets).astype(np.intp), len(tasks[0].classes)

    def macro_f1(scored: np.ndarray) -> float:
        with torch.no_grad():
            predicted = heads[0](shared.eval()(x[scored])).argmax(dim=1).numpy()
        return metrics.scores(metrics.confusion(gold[scored], predicted, act_count))["macro_f1"]

    schedule, best, tested = schedule_of(method, len(tasks)), 0.0, 0.0
    for _ in range(EPOCHS):
        task = tasks[number := schedule.choose(rng)]
        for batch in rng.choice(rows[number], (STEPS_PER_EPOCH, BATCH)):
            outputs, targets = heads[number](shared.train()(x[batch])), task.targets[batch]
            loss = cross_entropy if task.classes else concordance_loss
            _, slopes = loss(outputs.detach().numpy(), targets.astype(int if task.classes else "f"))
            optimiser.zero_grad()
            outputs.backward(torch.tensor(slopes / BATCH))
            optimiser.step()
        score = macro_f1(parts.validation)
        schedule.update(number, score - best)
        if score > best:
            best, tested = score, macro_f1(parts.test)
    return tested


def main() -> None:
    torch.set_num_threads(1)
    corpus = activedac.load_corpus("emotyda", tagset="8")
    study, scores = MultitaskStudy(corpus, MultitaskSettings()), {}
    for trial in range(TRIALS):
        parts = study.splitter.parts(trial)
        text, audio = inputs_of(corpus, parts.untested)
        for name, budget in BUDGETS.items():
            for system, (method, hears) in SYSTEMS.items():
                inputs = np.hstack([text, audio]) if hears else text
                score = tested_f1(inputs, study.tasks, parts, budget, method, trial)
                scores.setdefault((name, system), []).append(score)
    rows = [[n, *(spread(pd.Series(scores[n, system])) for system in SYSTEMS)] for n in BUDGETS]
    print_markdown("Macro-F1 with a non-linear shared layer", ["Acts labelled", *SYSTEMS], rows)


if __name__ == "__main__":
    main()

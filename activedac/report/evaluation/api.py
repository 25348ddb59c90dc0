"""What `activedac evaluate` does, from Python."""

import warnings
from pathlib import Path
from typing import Any

from sklearn.utils.validation import check_is_fitted

from activedac.dialogue import Corpus
from activedac.models.estimator import DialogueActClassifier, load_model
from activedac.readers import ReadOptions, load
from activedac.readers.python_input import with_remembered_columns
from activedac.report.evaluation import page, tables
from activedac.studies.evaluating import evaluate_model
from activedac.studies.evaluation import Evaluation, Evaluations


def evaluate(
    model: DialogueActClassifier | str | Path,
    data: Any,
    *,
    out: str | Path | None = None,
    force: bool = False,
    min_confidence: float = 0.0,
    **options: Any,
) -> Evaluation | Evaluations:
    """Score a trained model on labelled data. It warns if the model was trained on some of it.

    Parameters
    ----------
    model : DialogueActClassifier, str or Path
        A fitted classifier, or its file.
    data : str, Path, table or Corpus
        Anything that `load_corpus` reads or returns, with acts.
    out : str or Path, optional
        A folder for scores.json, acts.csv and report.html, with its table and figure.
    force : bool
        Replace those files, whatever they hold.
    min_confidence : float
        Score only the predictions with that confidence. Their share is `kept`.
    **options
        How to read the data, as for `load_corpus`. By default, as the model's own was read.

    Returns
    -------
    Evaluation
        With `scores`, `intervals` and the data frames `per_act`, `coverage`, `thresholds` and
        `mistakes`. A model of several dimensions gives their mean `scores`, and `dimensions`.

    Examples
    --------
    >>> classifier = DialogueActClassifier().fit(["Is it far?", "It is far."], ["ask", "tell"])
    >>> evaluate(classifier, {"text": ["Is it late?"], "act": ["ask"]}).scores["accuracy"]
    1.0
    """
    classifier = load_model(model) if isinstance(model, str | Path) else model
    check_is_fitted(classifier)
    if isinstance(data, Corpus):
        data = with_remembered_columns(data, classifier.model_.recipe)
    corpus = load(data, classifier.model_.reading(ReadOptions(**options)))
    least = min_confidence or classifier.min_confidence
    evaluation = evaluate_model(classifier.model_, corpus, least)
    for overlap in dict.fromkeys(map(tables.overlap_sentence, evaluation.dimensions.values())):
        if overlap:
            warnings.warn(overlap, stacklevel=2)
    if out is not None:
        command = f"activedac.evaluate(model, {corpus.name!r})"
        page.write_evaluation(evaluation, Path(out).expanduser(), command, force)
    return evaluation

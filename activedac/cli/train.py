"""`activedac train`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from activedac.cli.data_options import with_read_options
from activedac.cli.model_files import check_model_path, load_data_or_project, names_project

if TYPE_CHECKING:
    from activedac.readers import ReadOptions


@with_read_options
def command(
    data: Annotated[str, typer.Argument(metavar="DATA", help="A corpus, file, folder or project.")],
    out: Annotated[Path, typer.Option(metavar="MODEL", help="The file to save the model to.")],
    read_options: "ReadOptions",
    features: Annotated[str | None, typer.Option(metavar="NAME", help="default or paper.")] = None,
    before: Annotated[
        int | None, typer.Option(metavar="N", help="Earlier utterances as context. [default: 2]")
    ] = None,
    after: Annotated[
        int | None, typer.Option(metavar="N", help="Later ones; only 0 runs live. [default: 0]")
    ] = None,
    cost: Annotated[float | None, typer.Option(metavar="C", help="The SVM's C.")] = None,
    solver: Annotated[str | None, typer.Option(metavar="NAME", help="warm or liblinear.")] = None,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="The random seed.")] = 0,
) -> None:
    """Train a model on every labelled utterance, and save it.

    A project's own settings are the defaults.
    """
    from activedac.classifier import DialogueActClassifier
    from activedac.project import read_model_settings

    out = out.expanduser()
    check_model_path(out, data, read_options.side_table)
    given = {"features": features, "before": before, "after": after, "cost": cost, "solver": solver}
    stored = read_model_settings(Path(data).expanduser()) if names_project(data) else {}
    settings = {name: stored.get(name) if value is None else value for name, value in given.items()}
    classifier = DialogueActClassifier(random_state=seed).set_params(
        **{name: value for name, value in settings.items() if value is not None}
    )
    corpus = load_data_or_project(data, read_options)
    classifier.fit(corpus).save(out)
    labels = sum(map(bool, corpus.acts))
    print(f"Trained on {labels:,} labels of {len(classifier.classes_)} acts. Saved {out}.")

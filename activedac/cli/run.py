"""`activedac run`: compare query strategies."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from activedac.cli.data_options import load_and_describe, option, with_read_options
from activedac.errors import UserError

if TYPE_CHECKING:
    from activedac.readers import ReadOptions


def _listed(flag: str, text: str, kind: Callable[[str], Any]) -> list[Any]:
    try:
        return [kind(item.strip()) for item in text.split(",") if item.strip()]
    except ValueError as error:
        numbers = "whole numbers" if kind is int else "numbers"
        raise UserError(f"--{flag} takes {numbers} with commas between, not {text!r}.") from error


@with_read_options
def command(
    data: Annotated[
        str,
        typer.Argument(metavar="DATA", help="demo, switchboard, dihana, mrda, emotyda or a file."),
    ],
    read_options: "ReadOptions",
    strategy: Annotated[
        str,
        option(
            "LIST",
            "Of margin, random, hyperplane, least-confidence, entropy, committee, diverse, rare, "
            "bandit, uniform and module:name.",
        ),
    ] = "margin,random",
    batch_size: Annotated[
        str | None, option("LIST", "Labels a round: 100, or 50 for dihana and 20 for demo.")
    ] = None,
    seed_size: Annotated[int, option("N", "Labels before the first model.")] = 100,
    seed_strategy: Annotated[
        str, option("NAME", "How they are chosen: random or varied.")
    ] = "random",
    budget: Annotated[int, option("N", "Labels in all.")] = 20_000,
    folds: Annotated[int | None, option("N", "10, or one a dialogue if there are fewer.")] = None,
    max_folds: Annotated[int | None, option("N", "Run only the first N folds.")] = None,
    split: Annotated[str, option("UNIT", "Hold out by dialogue or by utterance.")] = "dialogue",
    features: Annotated[str, option("NAME", "default or paper.")] = "default",
    before: Annotated[str, option("LIST", "Earlier utterances used as context.")] = "2",
    after: Annotated[int, option("N", "Later utterances used; with 0 a model can run live.")] = 0,
    cost: Annotated[
        str | None, option("LIST", "The SVM's C; else one suited to the features.")
    ] = None,
    solver: Annotated[str, option("NAME", "warm or liblinear.")] = "warm",
    classifier: Annotated[str | None, option("MODULE:NAME", "Any scikit-learn classifier.")] = None,
    arms: Annotated[
        str | None, option("LIST", "Strategies that bandit and uniform choose from.")
    ] = None,
    prior: Annotated[float, option("X", "The bandit's prior reward for the first arm.")] = 0.3,
    reward: Annotated[
        str, option("NAME", "The bandit's reward: mistakes or validation.")
    ] = "mistakes",
    validation_size: Annotated[int, option("N", "Labels spent on the validation reward.")] = 200,
    target: Annotated[
        float | None, option("X", "Count labels up to this accuracy, 0 to 1.")
    ] = None,
    jobs: Annotated[int | None, option("N", "Processes; else as cores and memory allow.")] = None,
    scheduler: Annotated[str | None, option("ADDRESS", "Run on this Dask scheduler.")] = None,
    seed: Annotated[int, option("N", "Decides the folds and every random choice.")] = 0,
    out: Annotated[Path | None, option("DIR", "Else a folder under results/.")] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace results in --out.")
    ] = False,
) -> None:
    """Compare query strategies with cross-validated learning curves.

    A LIST with commas sweeps its setting. The same command resumes an interrupted run.
    """
    from activedac.api import finish, prepare
    from activedac.cli.terminal import invocation, print_table, progress_bar
    from activedac.evaluation.directory import default_directory
    from activedac.report import tables

    lists = {
        "strategy": (strategy, str),
        "arms": (arms, str),
        "batch_size": (batch_size, int),
        "before": (before, int),
        "cost": (cost, float),
    }
    listed = {
        name: _listed(name.replace("_", "-"), text, kind)
        for name, (text, kind) in lists.items()
        if text is not None
    }
    corpus = load_and_describe(data, read_options)
    run = prepare(
        corpus,
        target,
        **listed,
        seed_size=seed_size,
        seed_strategy=seed_strategy,
        budget=budget,
        folds=folds,
        max_folds=max_folds,
        split=split,
        features=features,
        after=after,
        solver=solver,
        classifier=classifier,
        prior=prior,
        reward=reward,
        validation_size=validation_size,
        seed=seed,
    )
    out = out or default_directory(corpus.name, run.settings)
    folds_run = len(run.settings["folds_run"])
    with progress_bar(f"{folds_run} of {run.settings['folds']} folds by {split}") as progress:
        results = run.execute(out, invocation(), overwrite, jobs, scheduler, progress)
    comparison = finish(results, out)
    print_table(tables.budget_table(comparison), "Accuracy / macro-F1 (%)")
    print_table(tables.savings_table(comparison), "Against the baseline")
    print(f"{comparison.verdict}\nResults are in {out}; open {out / 'report.html'}")

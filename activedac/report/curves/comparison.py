"""What `compare` returns: the results with their verdict, figures and main table."""

lazy from matplotlib.figure import Figure

from activedac.errors import UserError
from activedac.report import tables
from activedac.report.curves.tables import main_table
from activedac.report.curves.verdict import verdict
from activedac.studies.curves.results import CurveResults
from activedac.studies.metrics import METRICS
lazy from activedac.report.curves.figures import (
    X_TITLES,
    bandit_figure,
    choosing_series,
    curves_figure,
    setting_figure,
)


class Comparison(CurveResults):
    """The results of `compare`. Scores are from 0 to 1.

    Attributes
    ----------
    verdict : str
        The findings, in a few sentences.
    curves : data frame
        A row for each setting, fold, dimension and number of labels.
    full : data frame
        Each fold's scores when trained on its whole pool.
    guesses : data frame
        Each source's scores alone in each fold. Empty if there are no guesses.
    statistics : data frame
        A row for each setting: its mean score (`area`), final scores, labels saved, and paired
        tests against its baseline.
    pairs : data frame
        A paired test for each two settings that differ in one thing.
    stopping : data frame
        Where each stopping rule would have stopped.
    asked : data frame
        Every row that was asked, in order. `row` is its index in the corpus's `table`.
    metric : str
        The score of the verdict, areas and targets: "accuracy", or "micro_f1" with several acts.
    dimensions : dict of str to Comparison
        The results in each dimension. The verdict, statistics and figures of the whole are of the
        dimensions' mean, weighted by their test rows.
    settings : dict
        Everything that the results depend on.

    Examples
    --------
    >>> import activedac
    >>> results = activedac.compare("demo", batch_size=[10, 50], budget=200, max_folds=2)
    >>> results.plot("macro_f1").savefig("curves.pdf")  # doctest: +SKIP
    """

    @property
    def verdict(self) -> str:
        """The findings, in a few sentences."""
        return verdict(self)

    def plot(self, metric: str | None = None, x: str = "labels") -> Figure:
        """Draw the learning curves.

        Parameters
        ----------
        metric : {"accuracy", "micro_f1", "macro_f1", "uar"}, optional
            The default is `metric`.
        x : {"labels", "words"}
            The cost: utterances labelled, or the words in them.
        """

        if metric and metric not in (known := [name for name in METRICS if name in self.curves]):
            raise UserError(f"Unknown metric {metric!r}. Use one of {', '.join(known)}.")
        if x not in (known := [name for name in X_TITLES if name in self.curves]):
            raise UserError(f"These results can be drawn against {' or '.join(known)}, not {x!r}.")
        return curves_figure(self, metric, x)

    def plot_setting(self, setting: str) -> Figure:
        """Draw the mean score against the values of a setting.

        Parameters
        ----------
        setting : str
            One that was swept, such as "before".
        """

        if setting not in (known := self.best.setting):
            raise UserError(f"{setting!r} was not swept. Use one of {', '.join(known)}.")
        return setting_figure(self, setting)

    def plot_batch_sizes(self) -> Figure:
        """Draw the mean score against batch size."""
        return self.plot_setting("batch_size")

    def plot_bandit(self) -> Figure:
        """Draw each arm's share of the bandit's choices over time."""

        if not choosing_series(self):
            raise UserError("No arm was chosen in these results. Run the strategy `bandit`.")
        return bandit_figure(self)

    def to_markdown(self) -> str:
        """The main table as Markdown."""
        return tables.to_markdown(*main_table(self))

    def to_latex(self) -> str:
        """The main table as a LaTeX tabular, for the package booktabs."""
        return tables.to_latex(*main_table(self))

import io
import warnings

import pytest
from matplotlib.colors import to_hex

from activedac import UserError


def colours(figure):
    found = set()
    for axes in figure.axes:
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True):
            found.add((label, to_hex(getattr(handle, "lines", [handle])[0].get_color())))
    return found


def test_a_sweep_gets_panels_and_a_strategy_keeps_its_colour(made_up):
    results = made_up(["margin", "bandit", "random"], [10, 100], before=[0, 2])
    curves, by_size, bandit = results.plot(), results.plot_batch_sizes(), results.plot_bandit()
    assert [len(axes.lines) for axes in curves.axes] == [4] * 4
    assert [axes.get_title("left") for axes in by_size.axes] == ["before 0", "before 2"]
    assert colours(bandit) < colours(by_size) < colours(curves)
    assert len({colour for _, colour in colours(curves)}) == len(colours(curves)) == 4


@pytest.mark.parametrize("seed", range(6))
def test_bars_lie_apart_only_where_the_gap_is_significant(made_up, seed):
    results = made_up(["margin", "bandit", "random"], [10, 100], seed=seed, effect=0.01)
    bars = {
        f"{line.get_label()}, batch {size}": segment[:, 1]
        for line in results.plot_batch_sizes().axes[0].containers
        for size, segment in zip([10, 100], line.lines[2][0].get_segments(), strict=True)
    }
    chance = results.pairs.query("p >= 0.05")
    assert len(chance)
    assert all(bars[pair.ahead][0] <= bars[pair.behind][1] for pair in chance.itertuples())


def test_a_curves_first_point_is_in_view(made_up):
    results = made_up(["margin"], [10], folds=1)
    results.trials[0]["points"] = [
        {"labels": n, "accuracy": 0.1 if n == 100 else 0.8} for n in range(100, 501)
    ]
    assert results.plot().axes[0].get_ylim()[0] < 10


def test_bands_are_drawn_only_where_they_can_be_told_apart(made_up):
    bands = [made_up(list(names), [10]).plot().axes[0].collections for names in ("ab", "abc")]
    assert list(map(len, bands)) == [2, 0]


def test_a_name_that_the_font_lacks_is_numbered_and_fonts_are_real(made_up):
    figure = made_up(["余白", "$\\frac{$"], [10]).plot()
    assert {label for label, _ in colours(figure)} == {"strategy no. 1", "$\\frac{$", "whole pool"}
    with warnings.catch_warnings(action="error"):
        figure.savefig(saved := io.BytesIO(), format="pdf")
    assert b"/Type3" not in saved.getvalue()


def test_what_cannot_be_drawn_is_named(made_up):
    results = made_up(["margin"], [10])
    with pytest.raises(UserError, match="against labels, not 'words'"):
        results.plot(x="words")
    with pytest.raises(UserError, match="'cost' was not swept"):
        results.plot_setting("cost")

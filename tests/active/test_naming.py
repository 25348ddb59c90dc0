import pytest

from activedac import UserError
from activedac.active.plugins import fingerprint
from activedac.active.settings import LoopSettings
from activedac.active.strategies import STRATEGIES, named, resolve, strategy_name


def closure(act):
    def margin(query):
        return act

    return margin


def names(specs):
    return [strategy_name(spec) for spec in specs]


def test_closures_of_one_name_are_numbered_and_keep_their_own_code():
    specs = named([closure("a"), "margin", closure("b")])
    assert names(specs) == ["margin 2", "margin", "margin 3"]
    assert [resolve(spec)(None) for spec in specs[::2]] == ["a", "b"]
    assert fingerprint(specs[0]) != fingerprint(specs[2])
    assert named(specs) == specs


def test_a_strategy_given_twice_is_still_seen_as_a_repeat():
    with pytest.raises(UserError, match="twice"):
        LoopSettings(arms=(closure("a"),) * 2)


def test_a_dict_names_functions_built_in_strategies_and_the_bandit():
    plugin = "modAL.uncertainty:margin_sampling"
    specs = named({"bandit": closure("a"), "base": "random", "mix": "bandit", "theirs": plugin})
    settings = [LoopSettings(spec).with_plugins_loaded() for spec in specs]
    assert names(one.strategy for one in settings) == ["bandit", "base", "mix", "theirs"]
    assert [one.uses_bandit for one in settings] == [False, False, True, False]
    assert names(settings[2].playable) == list(LoopSettings.arms)
    assert resolve(specs[1]) is STRATEGIES["random"]


@pytest.mark.parametrize("name", ["validation", "", 3])
def test_a_name_that_a_history_would_misread_is_refused(name):
    with pytest.raises(UserError, match="can't be named"):
        named({name: "margin"})

import numpy as np

from activedac.models.multitask.schedules import schedule_of


def test_a_tasks_deviation_grows_while_it_rests_and_falls_when_it_is_played():
    bandit, deviations = schedule_of("bandit", 6), []
    for task in [*range(6)] * 5 + [0] * 30 + [1]:
        bandit.update(task, 0.0)
        deviations.append(bandit.deviations)
    played, resting = np.array(deviations[29:-1]).T[:2]
    assert (np.diff(played) < 0).all() and (np.diff(resting) > 0).all()
    assert resting[-1] > 10 * played[-1]
    assert deviations[-1][1] < resting[-1] / 3


def test_a_task_that_did_harm_once_is_tried_again_and_kept_when_it_helps(rng):
    bandit, played = schedule_of("bandit", 2), []
    bandit.update(0, 0.0)
    bandit.update(1, -0.03)
    for _ in range(100):
        played.append(task := bandit.choose(rng))
        bandit.update(task, 0.01 if task else 0.0)
    assert sum(played[:15]) == 0 and sum(played[-30:]) > 20

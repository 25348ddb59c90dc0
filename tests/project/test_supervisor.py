import multiprocessing
import time


def eventually(condition):
    deadline = time.monotonic() + 240
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


def test_the_model_is_restarted_after_a_kill_or_an_error_and_says_why(project):
    said, others = [], set(multiprocessing.active_children())
    away = project.path.with_name("away")
    with project.serving(said.append) as worker:
        (process,) = eventually(lambda: set(multiprocessing.active_children()) - others)
        process.kill()
        project.path.rename(away)
        eventually(lambda: len(said) > 1)
        away.rename(project.path)
        eventually(lambda: project.progress()["progress"]["pending"])
        assert worker.is_running and worker.restarts == len(said)
    assert "killed" in said[0] and "There is no project" in said[1]
    assert set(multiprocessing.active_children()) == others

import json
import os
import re
import signal
import subprocess
import sys
import time

import pandas as pd
import psutil
import pytest

from activedac.cli import main

RUN = [sys.executable, "-m", "activedac.run", "demo"]
QUICK = ["--budget", "200", "--max-folds", "2"]
LONGER = ["--budget", "200", "--max-folds", "4", "--strategy", "margin,bandit,diverse"]
OWN_PARTS = """
from sklearn.linear_model import RidgeClassifier

def last_rows(query):
    return query.candidates[-query.size:]

def ridge():
    return RidgeClassifier(alpha=3)
"""


def start(*arguments):
    """The command in a process group of its own, as in a terminal, with another hash seed."""
    return psutil.Popen(
        [*RUN, *map(str, arguments)],
        env=os.environ | {"PYTHONHASHSEED": "1"},
        start_new_session=True,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )


def run_here(*arguments):
    with pytest.raises(SystemExit) as stopped:
        main(["run", "demo", "--jobs", "1", *map(str, arguments)])
    return stopped.value.code


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    assert run_here(*LONGER, "--out", folder := tmp_path_factory.mktemp("whole")) == 0
    return folder


def curves(directory):
    return (directory / "curves.csv").read_text()


def wait_for_trials(directory, count, process):
    deadline = time.monotonic() + 180
    while len(list(directory.glob("trials/fold*.json"))) < count:
        assert process.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_writes_every_file(tmp_path, capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["run", "demo", *QUICK, "--out", str(tmp_path)])
    table = pd.read_csv(tmp_path / "curves.csv")
    assert list(table)[:6] == ["strategy", "batch_size", "fold", "labels", "accuracy", "macro_f1"]
    assert table.groupby(["strategy", "fold"])["labels"].max().tolist() == [200] * 4
    assert table["accuracy"].between(0.4, 1).all()
    assert list(pd.read_csv(tmp_path / "full.csv"))[:3] == ["fold", "accuracy", "macro_f1"]
    summary = json.loads((tmp_path / "summary.json").read_text())
    assert (summary["seed"], summary["settings"]["budget"], len(summary["data_hash"])) == (
        0,
        200,
        64,
    )
    assert "scikit-learn" in summary["versions"]
    assert (tmp_path / "curves.png").read_bytes().startswith(b"\x89PNG")
    assert "Labels to target" in capsys.readouterr().out


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
@pytest.mark.parametrize(("name", "jobs"), [("SIGINT", "2"), ("SIGKILL", "1")])
def test_an_interrupted_run_resumes_and_workers_change_nothing(name, jobs, whole, tmp_path):
    process = start(*LONGER, "--jobs", jobs, "--out", tmp_path)
    wait_for_trials(tmp_path, 2, process)
    os.killpg(process.pid, getattr(signal, name))
    assert b"Traceback" not in process.communicate()[1]
    assert process.returncode != 0
    saved = {path: path.stat().st_mtime_ns for path in tmp_path.glob("trials/fold*")}
    assert len(saved) < len(list(whole.glob("trials/fold*")))
    assert run_here(*LONGER, "--out", tmp_path) == 0
    assert curves(tmp_path) == curves(whole)
    assert saved == {path: path.stat().st_mtime_ns for path in saved}


@pytest.mark.skipif(sys.platform != "linux", reason="reads a process's memory maps")
@pytest.mark.parametrize("importing", ["the command", "a worker"])
def test_ctrl_c_during_imports_prints_nothing(importing, tmp_path):
    process = start(*QUICK, "--jobs", "2", "--out", tmp_path)

    def has_begun():
        watched = [process] if importing == "the command" else process.children()
        workers = (one for one in watched if "resource_tracker" not in " ".join(one.cmdline()))
        fresh = (one for one in workers if one is process or one.cmdline() != process.cmdline())
        return any("numpy" in part.path for one in fresh for part in one.memory_maps())

    while not has_begun():
        assert process.poll() is None
        time.sleep(0.01)
    os.killpg(process.pid, signal.SIGINT)
    assert not re.search(b"Traceback|Interrupt|Warning", b"".join(process.communicate()))
    assert process.returncode == 130


def test_own_parts_by_name_resume_until_they_are_edited(tmp_path, monkeypatch, capsys):
    (tmp_path / "edited.py").write_text(OWN_PARTS)
    monkeypatch.chdir(tmp_path)
    strategies = "edited:last_rows,modAL.uncertainty:margin_sampling"
    options = [*QUICK, "--strategy", strategies, "--classifier", "edited:ridge", "--out", "out"]
    process = start(*options)
    process.communicate()
    assert process.returncode == run_here(*options) == 0
    assert set(pd.read_csv("out/curves.csv")["strategy"]) == set(strategies.split(","))
    (tmp_path / "edited.py").write_text(OWN_PARTS.replace("alpha=3", "alpha=30"))
    assert run_here(*options) == 1
    assert "other settings" in capsys.readouterr().err


def test_a_cluster_that_loses_a_worker_gives_the_local_curves(tmp_path, monkeypatch):
    from distributed import LocalCluster

    (tmp_path / "sent.py").write_text(OWN_PARTS)  # which the workers can't import
    options = ["--strategy", "margin,sent:last_rows", "--budget", "200", "--max-folds", "5"]
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as cluster:
        address = cluster.scheduler_address
        worker = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--no-nanny"]
        worker += ["--nthreads", "2", "--host", "127.0.0.1", "--no-dashboard"]
        workers = [subprocess.Popen(worker, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            cluster.wait_for_workers(2, timeout=120)
            process = subprocess.Popen(
                [*RUN, *options, "--scheduler", address, "--out", "far"], cwd=tmp_path
            )
            wait_for_trials(tmp_path / "far", 2, process)
            workers[0].kill()
            assert not (tmp_path / "far/curves.csv").exists()
            assert process.wait(180) == 0
        finally:
            for each in workers:
                each.kill()
                each.wait()
    monkeypatch.chdir(tmp_path)
    assert run_here(*options, "--out", "local") == 0
    assert curves(tmp_path / "far") == curves(tmp_path / "local")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--strategy margn", "Unknown strategy 'margn'"),
        ("--strategy margin,margin", "none twice"),
        ("--strategy nowhere:thing", "Can't load"),
        ("--strategy math:pi", "not a function"),
        ("--classifier math:pi", "not a scikit-learn classifier"),
        ("--strategy bandit --arms bandit", "--arms"),
        ("--batch-size 0", "at least 1"),
        ("--batch-size ten", "whole numbers"),
        ("--budget many", "--budget"),
        ("--cost nan", "--cost"),
        ("--folds 500", "--folds 75"),
        ("--jobs 0", "--jobs"),
        ("--seed -1", "--seed"),
        ("--solver fast", "warm or liblinear"),
        ("--split speaker", "dialogue or utterance"),
        ("--target 75", "from 0 to 1"),
        ("--no-such-option", "No such option"),
    ],
)
def test_mistakes_get_a_short_message(options, cause, tmp_path, capsys):
    with pytest.raises(SystemExit) as stopped:
        main(["run", "demo", "--out", str(tmp_path), *options.split()])
    message = capsys.readouterr().err
    assert stopped.value.code != 0
    assert cause in message
    assert len(message.strip().splitlines()) <= 2


def test_help_imports_nothing_heavy():
    code = "import sys, activedac.cli as c; c.build_app(); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pandas", "sklearn", "numba", "matplotlib", "fastapi"} & set(modules)

import re
import subprocess
import sys

import pytest

from activedac.active.history import History
from activedac.active.loop import Loop
from activedac.active.oracles import SimulatedOracle
from activedac.active.settings import LoopSettings
from activedac.errors import UserError
from activedac.features.transformer import DialogueFeatures
from activedac.models.learner import Learner
from activedac.models.settings import ModelSettings
from activedac.project import Store
from activedac.project.engine import Replay
from activedac.web import server


@pytest.mark.parametrize(("strategy", "sittings"), [("margin", [60]), ("bandit", [35, 25, 40])])
def test_gold_answers_over_http_give_the_simulations_batches(
    bench, demo, tmp_path, strategy, sittings
):
    learner = Learner(
        DialogueFeatures().fit_transform(demo.utterances), ModelSettings(solver="liblinear")
    )
    for seed in range(50):  # until one in which the bandit changes arms
        settings = LoopSettings(strategy, 10, 20, "varied", budget=sum(sittings), seed=seed)
        loop, simulated = Loop(learner, settings), History(len(demo))
        while batch := loop.propose(simulated):
            SimulatedOracle(demo.acts).answer(batch, simulated)
        if strategy != "bandit" or len({batch.strategy for batch in simulated.batches}) > 2:
            break

    path = bench.unlabelled_project(
        tmp_path / "p", demo, strategy=strategy, solver="liblinear", audit=0, seed=seed
    )
    shown = []
    for count in sittings:  # one restart inside a batch, and one between two
        with bench.Served(path) as served:
            for _ in range(count):
                item = served.next_item()
                shown.append(item["row"])
                served.answer(item, demo.acts[item["row"]])
    assert list(tmp_path.iterdir()) == [path]
    assert shown == [row for batch in simulated.batches for row in batch.rows]
    with Store.open(path) as store:
        stored = Replay(store).catch_up().batches
    assert stored[: len(simulated.batches)] == simulated.batches
    assert len({batch.strategy for batch in stored}) > (2 if strategy == "bandit" else 1)


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_kill_9_loses_no_acknowledged_answer(bench, tmp_path):
    assert bench.crashes(tmp_path, "demo", kills=4, longest=0.15) > 0


def test_serving_imports_nothing_heavy():
    code = "import sys, activedac.cli.label, activedac.web.server; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "fastapi" in loaded
    assert not {"numpy", "pandas", "numba", "sklearn"} & set(loaded)


def test_an_address_beyond_loopback_always_gets_a_token(monkeypatch):
    with server.Server("127.0.0.1", 0, None) as private:
        assert private.token is None
    monkeypatch.setattr(server, "is_loopback", lambda address: False)
    with server.Server("127.0.0.1", 0, None) as shared:
        assert len(shared.token) >= 32
        assert shared.url.endswith(f"/#token={shared.token}")
    with pytest.raises(UserError, match="`token`"):
        server.Server("127.0.0.1", 0, "short")


def test_a_port_in_use(monkeypatch):
    with server.Server("127.0.0.1", 0, None) as first:
        port = int(re.search(r":(\d+)", first.url)[1])
        with pytest.raises(UserError, match="`port`"):
            server.Server("127.0.0.1", port, None)
        monkeypatch.setattr(server, "USUAL_PORT", port)
        with server.Server("127.0.0.1", None, None) as second:
            assert second.url != first.url

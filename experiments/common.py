"""What the experiment scripts share: where they write, Markdown tables and timed commands."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from activedac.report.tables import percent
from activedac.studies.statistics import half_interval

RESULTS = Path("results")
IMAGES = Path(__file__).parent.parent / "docs" / "images"
# By corpus, the dialogues on which the defaults were chosen; and Switchboard's usual split.
DIALOGUES: dict[str, list[str]] = json.loads(Path(__file__).with_name("dialogues.json").read_text())
ACTIVEDAC = [sys.executable, "-m", "activedac"]
ONE_THREAD = {**os.environ, "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
# For a quick look, the scripts that use these take fewer from the environment.
MAX_FOLDS, SEEDS = int(os.environ.get("MAX_FOLDS", 10)), range(int(os.environ.get("SEEDS", 3)))


def data_file(name: str) -> Path:
    """A file of `files/`, in the folder that ACTIVEDAC_DATA names."""
    return Path(os.environ["ACTIVEDAC_DATA"], "files", name)


def print_markdown(title: str, header: Iterable[Any], rows: Iterable[Iterable[Any]]) -> None:
    header = list(header)
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def with_interval(values: np.ndarray, sign: str = "") -> str:
    """The mean across folds in percent, with its 95% interval."""
    return percent(values.mean(), float(half_interval(values)), sign, digits=2)


def run_measured(*command: Any, env: dict[str, str] | None = None) -> tuple[float, float]:
    """A command's seconds, and the peak gigabytes of it and its children together."""
    started, peak = time.perf_counter(), 0
    with tempfile.TemporaryFile() as output:
        process = psutil.Popen(list(map(str, command)), stdout=output, stderr=output, env=env)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            with suppress(subprocess.TimeoutExpired, psutil.TimeoutExpired):
                process.wait(0.1)
        if process.returncode:
            output.seek(0)
            raise RuntimeError(f"{command} failed:\n{output.read().decode()}")
    return time.perf_counter() - started, peak / 1e9


def run_parts(*parts: Callable[[], None]) -> None:
    """Run the parts named on the command line, or all of them."""
    by_name = {part.__name__: part for part in parts}
    if unknown := set(sys.argv[1:]) - set(by_name):
        sys.exit(f"Unknown part {unknown.pop()}. The parts are: {', '.join(by_name)}.")
    for name in sys.argv[1:] or by_name:
        by_name[name]()

"""Time and memory of every command as the pool grows. Run it alone.

The corpora are synthetic, with a vocabulary that grows with the pool.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from common import ACTIVEDAC, print_markdown, run_measured

SIZES = (1000, 200_000, 2_000_000)
ACT_COUNTS = (40,)
LABELLED_IN_PROJECT = 500


def synthetic(size: int, act_count: int) -> pd.DataFrame:
    """Zipfian words and acts. Most utterances open with a word that gives their act away."""
    rng = np.random.default_rng(0)
    frequency = 1 / np.arange(1, act_count + 1)
    acts = rng.choice(act_count, size, p=frequency / frequency.sum())
    cues = np.where(rng.random(size) < 0.8, acts, rng.permutation(acts))
    ends = np.cumsum(rng.geometric(1 / 8, size)).tolist()
    words = [f"w{rank}" for rank in rng.zipf(1.3, ends[-1]).tolist()]
    spans = zip(cues.tolist(), [0, *ends], ends, strict=False)
    return pd.DataFrame(
        {
            "dialogue": np.arange(size) // 50,
            "speaker": rng.choice(["A", "B"], size),
            "text": [f"cue{cue} {' '.join(words[start:end])}." for cue, start, end in spans],
            "act": [f"act{act}" for act in acts.tolist()],
        }
    )


def measure_all(size: int, act_count: int, folder: Path) -> dict[str, str]:
    table = synthetic(size, act_count)
    data, partly, model, project, sheet = (
        folder / name for name in ("data.csv", "partly.csv", "model", "project", "sheet.csv")
    )
    table.to_csv(data, index=False)
    table.assign(act=table["act"].where(table.index < LABELLED_IN_PROJECT)).to_csv(
        partly, index=False
    )
    table[: size // 10].assign(
        dialogue=-1 - table["dialogue"], text=table["text"] + " More.", act=""
    ).dropna().to_csv(folder / "more.csv", index=False)
    del table
    cells = {}

    def measure(name: str, *command: object) -> None:
        cells[name] = "{:.1f} s, {:.1f} GB".format(*run_measured(*command))
        print(size, act_count, name, cells[name], file=sys.stderr, flush=True)

    one_fold = ["--max-folds", 1, "--jobs", 1, "--out", folder / "curves"]
    measure("`convert`", *ACTIVEDAC, "convert", data, "--out", folder / "converted.csv")
    measure("`run`, one fold", *ACTIVEDAC, "run", data, *one_fold)
    measure("`train`", *ACTIVEDAC, "train", data, "--out", model)
    measure("`predict`", *ACTIVEDAC, "predict", model, data, "--out", folder / "predicted.csv")
    measure("`evaluate`", *ACTIVEDAC, "evaluate", model, data, "--out", folder / "evaluation")
    measure("`init`", *ACTIVEDAC, "init", project, "--data", partly)
    measure("`suggest`", *ACTIVEDAC, "suggest", project, "-n", 100, "--out", sheet)
    measure("`suggest` again", *ACTIVEDAC, "suggest", project, "-n", 100, "--out", sheet)
    pd.read_csv(sheet, dtype=str).assign(act="act0").to_csv(sheet, index=False)
    measure("`import`", *ACTIVEDAC, "import", project, sheet)
    measure("`export`", *ACTIVEDAC, "export", project, "--out", folder / "exported.csv")
    measure("`status`", *ACTIVEDAC, "status", project, "--out", folder / "status")
    measure("`review`", *ACTIVEDAC, "review", project, "--out", folder / "review.csv")
    measure("`add` a tenth", *ACTIVEDAC, "add", project, folder / "more.csv")
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=SIZES)
    parser.add_argument("--acts", type=int, nargs="+", default=ACT_COUNTS)
    given = parser.parse_args()
    sizes = given.sizes
    with tempfile.TemporaryDirectory() as folder:
        measure_all(1000, 2, Path(folder))  # compiles
    for act_count in given.acts:
        columns = []
        for size in sizes:
            with tempfile.TemporaryDirectory() as folder:
                columns.append(measure_all(size, act_count, Path(folder)))
        rows = [[name, *(column[name] for column in columns)] for name in columns[0]]
        print_markdown(f"{act_count} acts", ["", *(f"{size:,}" for size in sizes)], rows)


if __name__ == "__main__":
    main()

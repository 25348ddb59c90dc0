import subprocess
import sys
from pathlib import Path


def test_a_kill_loses_no_answer_and_leaves_no_change_half_done():
    script = Path(__file__).parents[2] / "experiments/crashes.py"
    run = subprocess.run([sys.executable, script, "-n", "6"], capture_output=True, text=True)
    assert "Nothing was lost" in run.stdout, run.stderr

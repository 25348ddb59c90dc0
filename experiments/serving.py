"""`activedac serve` on loopback: its latency, and its errors and memory under load, as Markdown.

python experiments/serving.py [SECONDS]
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from itertools import cycle
from pathlib import Path

import numpy as np
import psutil

from activedac import DialogueActClassifier, load_corpus

CLIENTS, UTTERANCES, TRAINING_ROWS, CONVERSATIONS = 8, 20, 10_000, 500
LONGEST_SECONDS = 600


def client(port: int, bodies: list[str], seconds: float) -> tuple[list[float], int]:
    """Post one body after the other. Returns the seconds that each took, and the errors."""
    connection, times, errors = HTTPConnection("127.0.0.1", port, timeout=30), [], 0
    end = time.perf_counter() + seconds
    for body in cycle(bodies):
        if (start := time.perf_counter()) > end:
            break
        connection.request("POST", "/tag", body, {"Content-Type": "application/json"})
        reply = connection.getresponse()
        content = reply.read()
        times.append(time.perf_counter() - start)
        errors += reply.status != 200 or len(json.loads(content)["predictions"]) != UTTERANCES
    connection.close()
    return times, errors


def measure(server: psutil.Process, port: int, bodies: list[str], seconds: float) -> None:
    def load(clients: int, seconds: float) -> None:
        shares, cpu = [bodies[n::clients] for n in range(clients)], sum(server.cpu_times()[:2])
        with ThreadPoolExecutor(clients) as threads:
            results = list(threads.map(lambda own: client(port, own, seconds), shares))
        times = 1000 * np.concatenate([times for times, _ in results])
        cpu = 1000 * (sum(server.cpu_times()[:2]) - cpu) / len(times)
        print(
            f"| {clients} | {seconds:g} | {len(times):,} | {sum(errors for _, errors in results)} "
            f"| {np.median(times):.1f} | {np.quantile(times, 0.99):.1f} | {cpu:.1f} "
            f"| {server.memory_info().rss / 1e6:.1f} |"
        )

    print("| Clients | Seconds | Requests | Errors | Median ms | 99% ms | CPU ms | MB after |")
    print("|---" * 8 + "|")
    load(1, seconds / 10)
    load(CLIENTS, seconds / 10)  # The memory after this is the baseline for the long run.
    load(CLIENTS, seconds)


def main(seconds: float) -> None:
    talk = load_corpus("switchboard").table
    seen, new = talk[:TRAINING_ROWS], talk[TRAINING_ROWS:][["speaker", "text"]]
    starts = range(0, CONVERSATIONS * UTTERANCES, UTTERANCES)
    bodies = [
        json.dumps({"utterances": new[n : n + UTTERANCES].to_dict("records")}) for n in starts
    ]
    with tempfile.TemporaryDirectory() as folder:
        DialogueActClassifier().fit(seen, seen["act"]).save(model := Path(folder, "model"))
        command = [sys.executable, "-m", "activedac", "serve", str(model), "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                port = int(re.findall(r"127\.0\.0\.1:(\d+)", server.stdout.readline())[0])
                client(port, bodies, 0.5)  # waits for the server to start
                measure(psutil.Process(server.pid), port, bodies, seconds)
            finally:
                server.terminate()


if __name__ == "__main__":
    main(min(float(sys.argv[1]) if sys.argv[1:] else 60, LONGEST_SECONDS))

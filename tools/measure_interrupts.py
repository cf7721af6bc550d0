#!/usr/bin/env python3
"""Measures how long Ctrl-C and SIGTERM take to stop runs of each kind, and checks what those leave.

tools/measure_interrupts.py build/bin/shoal [--backend cpu]
"""

import argparse
import signal
import subprocess
import tempfile
import time
from pathlib import Path

# Each needs far longer than it gets.
RUNS = {
    "short trajectories": "lorenz --time 0:100 --sweep rho=20:30:1e4 -n 1e5 --keep none --stats",
    "long trajectories": "lorenz --time 0:1e7 --max-steps 2e9 --sweep rho=25:30:1000",
    "fixed steps": "gbm --time 0:1 --dt 1e-9 -n 1000",
    "much output": "lorenz --time 0:0.1 --sweep rho=0:28:1e6 --save 500",
    "small networks": "yard_sale --time 0:1e8 --network ba:100:2 --exchange-every 1 -n 100",
    "one large network": "yard_sale --time 0:1e6 --network ba:1e6:2 --exchange-every 1",
}
WORKING_SECONDS = 1


def latency(command: list[str], how: signal.Signals) -> float:
    with tempfile.TemporaryDirectory(dir=".") as folder:
        partial = Path(folder, "run.h5.partial")
        words = [*command, "-o", f"{folder}/run.h5"]
        with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as run:
            while run.poll() is None and not partial.exists():
                time.sleep(0.01)
            time.sleep(WORKING_SECONDS)
            sent = time.monotonic()
            run.send_signal(how)
            said = run.communicate()[1]
        seconds = time.monotonic() - sent
        if run.returncode != 1 or "--resume" not in said or not partial.exists():
            raise SystemExit(f"{' '.join(words)} did not stop as it should: {said}")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shoal", help="the built command")
    parser.add_argument("--backend", default="auto")
    arguments = parser.parse_args()
    for (name, options), how in zip(RUNS.items(), [signal.SIGINT, signal.SIGTERM] * len(RUNS)):
        command = [arguments.shoal, "run", *options.split(), "--backend", arguments.backend]
        print(f"{name}: {how.name} stopped it in {latency(command, how):.2f} s", flush=True)


if __name__ == "__main__":
    main()

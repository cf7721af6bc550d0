#!/usr/bin/env python3
"""Kills runs at random moments, resumes them, and demands the bits of an uninterrupted run.

tools/kill_and_resume.py build/bin/shoal [--kills 200] [--backend cpu]
"""

import argparse
import random
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import h5py

RUNS = {
    "sweep": "lorenz --time 0:20 --sweep rho=20:30:6000 --save 21 --summary z:max,mean --batch 100",
    "statistics": "gbm --time 0:1 --dt 0.01 --sweep mu=0:1:3 -n 20000 --save 5 --keep none --stats"
    " --histogram x=0:8:50 --batch 700",
    "network": "yard_sale --time 0:200 --network ba:100:2 --exchange-every 1 -n 600 --save 5"
    " --agent-sample risk=uniform:0.05:0.3 --population w:gini --stats --batch 7",
}


def contents(path: Path) -> dict[str, object]:
    """Every dataset's type, shape and bits."""
    found: dict[str, object] = {}

    def note(name: str, item: h5py.HLObject) -> None:
        if isinstance(item, h5py.Dataset):
            values = item[()]
            found[name] = (
                item.dtype,
                item.shape,
                values.tolist() if item.dtype == object else values.tobytes(),
            )

    with h5py.File(path) as archive:
        archive.visititems(note)
    return found


def differences(path: Path, other: Path) -> list[str]:
    """The datasets that are not the same in both."""
    first, second = contents(path), contents(other)
    return sorted(name for name in first.keys() | second.keys() if first.get(name) != second.get(name))


def last_write(path: Path) -> int | None:
    try:
        return path.stat().st_mtime_ns
    except FileNotFoundError:
        return None


@dataclass
class Attempt:
    killed: bool
    starting_seconds: float  # until the first write to the partial file
    working_seconds: float


def attempt(
    command: list[str], archive: Path, kill_after: float | None, from_launch: bool = False
) -> Attempt:
    """Runs or resumes. The seconds until the kill count from the launch, or from the first write."""
    partial = archive.with_name(f"{archive.name}.partial")
    before, launched = last_write(partial), time.monotonic()
    words = [*command, "-o", str(archive), "--resume"]
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        while not from_launch and process.poll() is None and last_write(partial) == before:
            time.sleep(0.001)
        began = time.monotonic()
        try:
            errors = process.communicate(timeout=kill_after)[1]
        except subprocess.TimeoutExpired:
            process.kill()
            errors = process.communicate()[1]
    if process.returncode not in (0, -signal.SIGKILL):
        raise AssertionError(f"{' '.join(words)} failed: {errors.decode()}")
    return Attempt(process.returncode != 0, began - launched, time.monotonic() - began)


def torment(command: list[str], folder: Path, kills: int, rng: random.Random) -> tuple[int, int]:
    """Goes on until `kills` kills have left a partial file. Returns the numbers of all kills, and of runs."""
    expected, archive, partial = folder / "expected.h5", folder / "run.h5", folder / "run.h5.partial"
    for _ in range(2):  # the second has its kernels cached
        expected.unlink(missing_ok=True)
        whole = attempt(command, expected, None)
    all_kills = runs = 0
    while kills > 0:
        early = rng.random() < 0.25
        longest = 1.2 * whole.starting_seconds if early else 0.5 * whole.working_seconds
        if attempt(command, archive, rng.uniform(0, longest), early).killed:
            all_kills += 1
            kills -= partial.exists()
        if kills == 0:
            attempt(command, archive, None)
        if archive.exists():
            if wrong := differences(archive, expected):
                raise AssertionError(f"these differ from an uninterrupted run's: {wrong}")
            archive.unlink()
            runs += 1
    return all_kills, runs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shoal", help="the built command")
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--backend", default="auto")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    for name, options in RUNS.items():
        command = [arguments.shoal, "run", *options.split(), "--backend", arguments.backend]
        with tempfile.TemporaryDirectory() as folder:
            kills, runs = torment(command, Path(folder), -(-arguments.kills // len(RUNS)), rng)
        print(f"{name}: {kills} kills in {runs} runs, and every dataset is equal in every bit", flush=True)


if __name__ == "__main__":
    main()

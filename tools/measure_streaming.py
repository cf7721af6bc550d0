#!/usr/bin/env python3
"""Measures a run that writes a large archive: its memory, its speed beside a plain write, and its scaling.

    tools/measure_streaming.py build/bin/shoal [--gigabytes 20] [--folder .] [--backend cpu]

The run and the plain writes all end with their data on the disk. The second plain write drops what it has
written from the system's cache, as the run does. Each file is removed at once.
"""

import argparse
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

# Few steps and many saves, so that the disk sets the pace.
SAVES = 500
OPTIONS = f"lorenz --time 0:0.1 --save {SAVES}"
ROW_BYTES = SAVES * 3 * 8
BLOCK_BYTES = 8 << 20
CACHED_BYTES = 512 << 20


@dataclass
class Cost:
    size: int
    seconds: float
    memory: int = 0

    @property
    def speed(self) -> float:
        return self.size / self.seconds

    def __str__(self) -> str:
        memory = f", {self.memory / 2**20:.0f} MiB of memory" if self.memory else ""
        return f"{self.size / 1e9:.2f} GB in {self.seconds:.2f} s, {self.speed / 1e6:.0f} MB/s{memory}"


def run(command: list[str], archive: Path) -> Cost:
    started = time.monotonic()
    child = subprocess.Popen([*command, "-o", str(archive)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        raise SystemExit(f"{' '.join(command)} failed")
    cost = Cost(archive.stat().st_size, time.monotonic() - started, usage.ru_maxrss * 1024)
    archive.unlink()
    return cost


def plain_write(path: Path, size: int, forgets: bool) -> Cost:
    block = os.urandom(BLOCK_BYTES)
    blocks = -(-size // BLOCK_BYTES)
    started = time.monotonic()
    with path.open("wb") as file:
        for _ in range(blocks):
            file.write(block)
            if forgets and file.tell() > CACHED_BYTES:
                os.posix_fadvise(file.fileno(), 0, file.tell() - CACHED_BYTES, os.POSIX_FADV_DONTNEED)
        file.flush()
        os.fsync(file.fileno())
    cost = Cost(blocks * BLOCK_BYTES, time.monotonic() - started)
    path.unlink()
    return cost


def table_run(command: list[str], folder: Path, rows: int) -> Cost:
    table = folder / "table.csv"
    with table.open("w") as file:
        file.write("rho,sigma\n")
        file.writelines(f"{28 * row / rows},{10 + row % 7}\n" for row in range(rows))
    return run([*command, "--table", str(table)], folder / "table.h5")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shoal", help="the built command")
    parser.add_argument("--gigabytes", type=float, default=20)
    parser.add_argument("--rows", type=int, default=4_000_000, help="of the larger table")
    parser.add_argument("--folder", default=".", help="on the disk to measure")
    parser.add_argument("--backend", default="auto")
    arguments = parser.parse_args()
    command = [arguments.shoal, "run", "--backend", arguments.backend]
    count = int(arguments.gigabytes * 1e9 / ROW_BYTES)
    with tempfile.TemporaryDirectory(dir=arguments.folder) as name:
        folder = Path(name)
        _, tenth, whole = (  # the first fills the cache of kernels
            run([*command, *OPTIONS.split(), f"--sweep=rho=0:28:{points}"], folder / "run.h5")
            for points in (2, count // 10, count)
        )
        print(f"run: {whole}\ntenth: {tenth}", flush=True)
        for what, forgets in (("plain write", False), ("plain write, uncached", True)):
            plain = plain_write(folder / "plain", whole.size, forgets)
            print(f"{what}: {plain}; the run has {whole.speed / plain.speed:.0%} of that", flush=True)
        print(
            f"Ten times the trajectories take {whole.seconds / tenth.seconds:.1f} times as long.", flush=True
        )
        _, few, many = (
            table_run([*command, "lorenz", "--time", "0:0.1"], folder, rows)
            for rows in (2, arguments.rows // 10, arguments.rows)
        )
        print(f"Ten times the table rows take {many.seconds / few.seconds:.1f} times as long ({many}).")


if __name__ == "__main__":
    main()

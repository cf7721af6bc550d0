#!/usr/bin/env python3
"""Records how the archives in this folder were made, and lists their contents as h5py reads them.

They stand for files that users already have. Never make them again: give a new format a new folder.

    tests/golden/make.py build/bin/shoal tests/golden/format1
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import h5py

INPUTS = {
    "rows.csv": "x,sigma\n1,10\n2,11\n",
    "push.csv": "t,push\n0,0\n2,0.5\n4,0\n",
    "towns.csv": "source,target\nOslo,Malmö\nMalmö,Turku\nTurku,Riga\n",
}
STATISTICS = (
    "gbm --time 0:1 --dt 0.125 --sweep mu=0,0.5,1 -n 25 --save 3 --keep none --stats --histogram x=0:4:8"
)
RUNS = {
    "plain": "lorenz --time 0:1 --table rows.csv --sweep rho=0:28:3 --save 4",
    "continued": "lorenz --continue plain.h5 --time 1:2 --precision f32",
    "events": "archived_spring.c -D DRAG=0.25 --time 0:4 --sweep k=1:9:3 --force push=table:push.csv --save 3"
    " --record centre:2 --summary x:max,mean",
    "statistics": STATISTICS,
    "statistics_shard0": f"{STATISTICS} --shard 0/2",
    "statistics_shard1": f"{STATISTICS} --shard 1/2",
    "network": "yard_sale --time 0:6 --network towns.csv --exchange-every 1"
    " --agent-sample risk=uniform:0.1:0.5 -n 2 --save 3 --population w:gini",
}


def fnv1a(data: bytes) -> int:
    digest = 0xCBF29CE484222325
    for byte in data:
        digest = (digest ^ byte) * 0x100000001B3 % 2**64
    return digest


def describe(group: h5py.Group) -> list[str]:
    """A line for each dataset that the C API hands out: its path, its kind, and a digest of its values."""
    lines = []
    for item in group.values():
        if isinstance(item, h5py.Group):
            lines += describe(item)
        elif item.dtype == object:
            digest = fnv1a(b"".join(text + b"\0" for text in item[()]))
            lines.append(f"{item.name} text {digest:016x}")
        elif item.dtype.kind != "S" and b"netCDF" not in item.attrs.get("NAME", b""):
            values = item[()].astype({"f": "<f8", "i": "<i8", "u": "u1"}[item.dtype.kind])
            lines.append(f"{item.name} numbers {fnv1a(values.tobytes()):016x}")
    return lines


def main() -> None:
    shoal, folder = Path(sys.argv[1]).resolve(), Path(sys.argv[2])
    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copy(Path(__file__).parents[1] / "models" / "archived_spring.c", scratch)
        for name, text in INPUTS.items():
            Path(scratch, name).write_text(text, encoding="utf-8")
        for name, options in RUNS.items():
            subprocess.run([shoal, "run", *options.split(), "-o", f"{name}.h5"], cwd=scratch, check=True)
            with h5py.File(shutil.copy(Path(scratch, f"{name}.h5"), folder)) as archive:
                (folder / f"{name}.txt").write_text("".join(f"{line}\n" for line in describe(archive)))


if __name__ == "__main__":
    main()

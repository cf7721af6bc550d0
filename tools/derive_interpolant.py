"""Derives the interpolant of an explicit Runge-Kutta method from its tableau.

    python3 tools/derive_interpolant.py integrators/methods/ck45.h

Reads the step's own rows of rk_a, and the nodes of any extra stages from rk_c. Prints the extra
rows of rk_a, rk_dense, and the size of the error terms. The interpolant matches the state and its
slope at both ends, has the order DENSE_DEGREE, and among all such has the least squared error
coefficients of the next order, integrated over the step. Extra stages lie on the interpolant of
one order less. Needs mpmath.
"""

import re
import sys
from collections import Counter
from functools import cache
from math import factorial, prod
from pathlib import Path
from typing import Any

import mpmath as mp  # type: ignore[import-untyped]

Tree = tuple[Any, ...]
Rows = list[list[Any]]

mp.mp.dps = 80
# Order conditions enter as heavy rows. Exact constraints would amplify the rounding of a tableau
# that is given in decimals, since they are rank-deficient.
CONDITION_WEIGHT = mp.mpf(10) ** 10
POINTS = [(mp.mpf(i) + 0.5) / 16 for i in range(16)]


@cache
def trees(order: int) -> list[Tree]:
    """Rooted trees, each a sorted tuple of its subtrees."""
    if order == 1:
        return [()]
    grafts = ((*u, v) for k in range(1, order) for u in trees(k) for v in trees(order - k))
    return sorted({tuple(sorted(tree)) for tree in grafts})


def size(tree: Tree) -> int:
    return 1 + sum(map(size, tree))


def density(tree: Tree) -> int:
    return size(tree) * prod(map(density, tree))


def symmetry(tree: Tree) -> int:
    return prod(symmetry(u) ** count * factorial(count) for u, count in Counter(tree).items())


def stage_weights(a: Rows, tree: Tree) -> list[Any]:
    inner = [stage_weights(a, u) for u in tree]
    return [mp.fprod(mp.fdot(zip(row, w, strict=False)) for w in inner) for row in a]


def basis(x: Any, degree: int) -> list[Any]:
    return [x ** (m // 2 + 1) * (1 - x) ** ((m + 1) // 2) for m in range(degree)]


def weights_at(dense: Rows, x: Any) -> list[Any]:
    return [mp.fdot(basis(x, len(dense)), column) for column in zip(*dense, strict=True)]


def error_term(weights: list[Any], phi: list[Any], tree: Tree, x: Any) -> Any:
    return (mp.fdot(weights, phi) - x ** size(tree) / density(tree)) / symmetry(tree)


def hermite(a: Rows, stages: int) -> Rows:
    n = len(a)
    b = a[stages] + [0] * (n - stages)
    return [
        b,
        [(j == 0) - b[j] for j in range(n)],
        [2 * b[j] - (j == 0) - (j == stages) for j in range(n)],
    ]


def fit(a: Rows, stages: int, order: int) -> Rows:
    cubic, n = hermite(a, stages), len(a)
    rows, targets = [], []
    for tree in (tree for k in range(1, order + 2) for tree in trees(k)):
        phi, weight = stage_weights(a, tree), CONDITION_WEIGHT if size(tree) <= order else 1
        for x in POINTS:
            rows.append([weight * p * w / symmetry(tree) for p in basis(x, order)[3:] for w in phi])
            targets.append(-weight * error_term(weights_at(cubic, x), phi, tree, x))
    matrix = mp.matrix(rows)
    free = mp.lu_solve(matrix.T * matrix, matrix.T * mp.matrix(targets))
    return cubic + [[mp.chop(free[m * n + j], 1e-12) for j in range(n)] for m in range(order - 3)]


def error_norm(a: Rows, weights: list[Any], order: int, x: Any) -> float:
    return float(mp.norm([error_term(weights, stage_weights(a, t), t, x) for t in trees(order)]))


def numbers(text: str) -> list[Any]:
    quotients = ([*item.split("/"), "1"] for item in text.split(",") if item.strip())
    return [mp.mpf(q[0].strip()) / mp.mpf(q[1].strip()) for q in quotients]


def table(source: str, name: str) -> str:
    return source.split(f"double {name}[")[1].split("= {")[1].split("};")[0]


def show(name: str, rows: Rows) -> None:
    print(name)
    for row in rows:
        print("    {" + ", ".join(repr(float(v)) if v else "0" for v in row) + "},")


def main() -> None:
    source = re.sub(r"/\*.*?\*/", "", Path(sys.argv[1]).read_text(), flags=re.DOTALL)
    macros = {name: int(value) for name, value in re.findall(r"#define (\w+) (\d+)", source)}
    stages, degree = macros["STAGES"], macros["DENSE_DEGREE"]
    a = [numbers(row) for row in re.findall(r"\{(.*?)\}", table(source, "rk_a"), re.DOTALL)]
    a = [row[:i] for i, row in enumerate(a[: stages + 1])]
    if nodes := numbers(table(source, "rk_c"))[stages + 1 :]:
        lower = fit(a, stages, degree - 1)
        a += [weights_at(lower, node) for node in nodes]
        show("extra rows of rk_a", a[stages + 1 :])
    dense = fit(a, stages, degree)
    show("rk_dense", dense)
    worst = max(error_norm(a, weights_at(dense, x), degree + 1, x) for x in POINTS)
    step = error_norm(a, dense[0], macros["ORDER"] + 1, mp.mpf(1))
    print(f"interpolant {worst:.2e} h^{degree + 1}, step {step:.2e} h^{macros['ORDER'] + 1}")


if __name__ == "__main__":
    main()

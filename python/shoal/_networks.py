"""NetworkX graphs and matrices, read by the rules for network files."""

from __future__ import annotations

import ctypes
import numbers
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _abi
from ._errors import UsageError, warn
from ._library import c_texts, check, lib


class Links(NamedTuple):
    agents: int
    labels: list[str] | None
    sources: NDArray[np.int64]
    targets: NDArray[np.int64]
    directed: bool


def is_network(value: object) -> bool:
    return hasattr(value, "adjacency") or hasattr(value, "tocoo") or getattr(value, "ndim", 0) == 2


def _graph_links(graph: Any) -> Links:
    whole = all(isinstance(node, numbers.Integral) for node in graph)
    nodes = sorted(graph, key=lambda node: int(node) if whole else str(node).encode())
    labels = [str(node) for node in nodes]
    if len(set(labels)) < len(labels):
        raise UsageError("two nodes of the network are written alike")
    index = {node: i for i, node in enumerate(nodes)}
    ends = np.array([(index[a], index[b]) for a, b in graph.edges()], np.int64).reshape(-1, 2)
    numbered = whole and nodes == list(range(len(nodes)))
    return Links(len(nodes), None if numbered else labels, ends[:, 0], ends[:, 1], graph.is_directed())


def _matrix_links(matrix: Any) -> Links:
    if hasattr(matrix, "columns"):
        raise UsageError("a DataFrame could be a matrix or a list of edges; make a graph or an array of it")
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise UsageError(f"a network's matrix must be square, not of the shape {matrix.shape}")
    matrix = matrix.tocsr() if hasattr(matrix, "tocsr") else np.asarray(matrix)
    sources, targets = (np.asarray(ends, np.int64) for ends in matrix.nonzero())
    agents = matrix.shape[0]
    symmetric = np.array_equal(np.unique(sources * agents + targets), np.unique(targets * agents + sources))
    return Links(agents, None, sources, targets, not symmetric)


def set_network(solver: ctypes.c_void_p, network: Any) -> None:
    links = _graph_links(network) if hasattr(network, "adjacency") else _matrix_links(network)
    if links.directed:
        warn("network: the direction of its links is ignored")
    apart = links.sources != links.targets
    a, b, agents = links.sources[apart], links.targets[apart], max(links.agents, 1)
    rows, columns = np.divmod(np.unique(np.concatenate([a * agents + b, b * agents + a])), agents)
    offsets = np.searchsorted(rows, np.arange(agents + 1)).astype(np.int64)
    neighbours = columns.astype(np.int32)
    given = _abi.Network(
        kind=_abi.NETWORK_GIVEN,
        agents=links.agents,
        offsets=offsets.ctypes.data_as(_abi.Integers),
        neighbours=neighbours.ctypes.data_as(ctypes.POINTER(ctypes.c_int32)),
        labels=c_texts(links.labels) if links.labels else None,
    )
    check(lib.solver_set_network(solver, given))

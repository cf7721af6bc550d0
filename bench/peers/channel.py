"""How shoal-bench talks to a peer in Python: SCRIPT BACKEND SYSTEM METHOD COUNT RTOL,ATOL.

Standard input is a socket. The peer compiles, and says "ready VERSIONS" or "skip WHY" on one line. The
tolerances among the arguments are for a peer that must know them to compile.
Each job is then t1, rtol, atol, the sample's stride and, for an ODE, COUNT parameters, all as doubles.
The answer is the seconds, the attempted steps and the failed trajectories, each 0 if unknown, and then,
for an ODE, the sampled end states.
On a network, the peer first gets the numbers of agents and links, the frequencies and the starting phases,
and the sources, targets and weights of the links.
"""

import socket
import sys
from array import array
from collections.abc import Iterable, Sequence
from typing import NoReturn

SOCKET = socket.socket(fileno=0).makefile("rwb")


def write(data: bytes) -> None:
    SOCKET.write(data)
    SOCKET.flush()


def ready(versions: str) -> None:
    write(f"ready {versions}\n".encode())


def skip(error: Exception) -> NoReturn:
    write(f"skip {str(error).splitlines()[0]}\n".encode())
    sys.exit()


def receive(count: int) -> Sequence[float]:
    data = SOCKET.read(8 * count)
    if len(data) < 8 * count:
        sys.exit()
    return array("d", data)


def receive_network() -> list[Sequence[float]]:
    agents, links = map(int, receive(2))
    return [receive(count) for count in (agents, agents, links, links, links)]


def send(values: Iterable[float]) -> None:
    write(array("d", values).tobytes())

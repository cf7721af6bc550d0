"""Kuramoto's oscillators in diffrax under jit(vmap), as a peer of shoal-bench. See channel.py.

METHOD is FORM,SOLVER. The form "links" sums over the links, and "matrix" multiplies by a dense matrix.
Both take one sine and one cosine for each agent, and none for a link.
"""

import os
import sys
import time
from collections.abc import Callable
from typing import Any

import channel

NETWORK = channel.receive_network()
# Several of these processes share the card.
os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"

try:
    import diffrax
    import jax
    import jax.numpy as jnp
    import numpy as np

    jax.config.update("jax_enable_x64", True)
    jax.config.update("jax_default_device", jax.devices(sys.argv[1])[0])
except (ImportError, RuntimeError) as error:
    channel.skip(error)


def neighbour_sum(form: str, agents: int, sources: Any, targets: Any, weights: Any) -> Callable[[Any], Any]:
    """The function that sums the rows of an array of agents over the links into each agent."""
    if form == "matrix":
        matrix = np.zeros((agents, agents))
        matrix[targets, sources] = weights
        return lambda rows: jnp.asarray(matrix) @ rows
    order = np.argsort(targets, kind="stable")
    return lambda rows: jax.ops.segment_sum(
        weights[order, None] * rows[sources[order]], targets[order], agents, indices_are_sorted=True
    )


def serve(form: str, method: str, count: int) -> None:
    omega, start, sources, targets, weights = (np.asarray(part) for part in NETWORK)
    gather = neighbour_sum(form, len(omega), sources.astype(np.int32), targets.astype(np.int32), weights)

    def slope(_t: Any, theta: Any, gain: Any) -> Any:
        sine, cosine = jnp.sin(theta), jnp.cos(theta)
        sums = gather(jnp.stack([sine, cosine], axis=1))
        return omega + gain * (cosine * sums[:, 0] - sine * sums[:, 1])

    def solve(gain: Any, t1: Any, rtol: Any, atol: Any) -> Any:
        solution = diffrax.diffeqsolve(
            diffrax.ODETerm(slope),
            getattr(diffrax, method)(),
            0.0,
            t1,
            None,
            jnp.asarray(start),
            gain,
            stepsize_controller=diffrax.PIDController(rtol=rtol, atol=atol),
            max_steps=1 << 20,
            adjoint=diffrax.ForwardMode(),
            throw=False,
        )
        return solution.ys[0], solution.stats["num_steps"]

    gains = jnp.ones(count)
    compiled = jax.jit(jax.vmap(solve, in_axes=(0, None, None, None))).lower(gains, 1.0, 1e-3, 1e-3).compile()
    # A first call loads kernels and takes memory.
    jax.block_until_ready(compiled(gains, 1e-9, 1e-3, 1e-3))
    channel.ready(f"diffrax {diffrax.__version__}, jax {jax.__version__}")
    while True:
        t1, rtol, atol, every = channel.receive(4)
        gains = jax.block_until_ready(jnp.asarray(np.asarray(channel.receive(count))))
        began = time.perf_counter()
        ends, steps = jax.block_until_ready(compiled(gains, t1, rtol, atol))
        answer = [time.perf_counter() - began, np.asarray(steps).sum(dtype=np.float64), 0]
        channel.send([*answer, *np.asarray(ends)[:: int(every)].ravel()])


if __name__ == "__main__":
    chosen_form, chosen_method = sys.argv[3].split(",")
    serve(chosen_form, chosen_method, int(sys.argv[4]))

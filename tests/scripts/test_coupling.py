"""Coupled agents as a user meets them: closed forms, networks from files, archives, and refusals."""

import io
import math
from pathlib import Path

import h5py
import numpy as np
import pytest

TIGHT = "--method tsit5 --rtol 1e-11 --atol 1e-12"
FAN = "source,target,weight\n1,4,1\n2,4,2\n3,4,3\n"


def read(path, *names):
    with h5py.File(path) as archive:
        arrays = [archive[name][()] for name in names]
    return arrays if len(arrays) > 1 else arrays[0]


def write_column(path, name, values):
    np.savetxt(path, values, header=name, comments="")


def exponential(matrix):
    """By scaling, Taylor's series and squaring."""
    squarings = math.ceil(math.log2(1 + np.abs(matrix).sum(axis=0).max())) + 1
    term = total = np.eye(len(matrix))
    for order in range(1, 20):
        term = term @ matrix / (order * 2**squarings)
        total = total + term
    return np.linalg.matrix_power(total, 2**squarings)


def diffused(weights, start, time, keep=1):
    """weights[b, a] is that of the link from b to a."""
    return exponential((weights.T - keep * np.diag(weights.sum(axis=0))) * time) @ start


def random_weights(agents, seed):
    """Sparse and directed, with a hub, self-loops, and an agent that no link enters."""
    rng = np.random.default_rng(seed)
    weights = rng.uniform(0.1, 1, (agents, agents)) * (rng.random((agents, agents)) < 3 / agents)
    weights[:, 1] = rng.uniform(0.01, 0.05, agents)
    weights[3, 3] = 0.7
    weights[:, 2] = 0
    return weights


@pytest.mark.parametrize(
    ("network", "text"),
    [
        ("links", FAN),
        ("links", "%%MatrixMarket matrix coordinate integer general\n4 4 3\n1 4 1\n2 4 2\n3 4 3\n"),
        ("matrix:links", "0 0 0 1\n0 0 0 2\n0 0 0 3\n0 0 0 0\n"),
    ],
)
def test_directed_links_move_only_their_target(shoal, network, text):
    Path("links").write_text(text)
    write_column("x.csv", "x", [1, 2, 3, 0])
    shoal(f"run diffusing.c --network {network} --agent-table x.csv --directed --time 0:1 {TIGHT} -o a.h5")
    ends = read("a.h5", "state_end").ravel()
    assert list(ends[:3]) == [1, 2, 3]
    assert ends[3] == pytest.approx(2.327549578, abs=1e-9)


@pytest.mark.parametrize("agents", [5, 33, 300])
def test_diffusion_follows_the_matrix_exponential(shoal, agents):
    weights = random_weights(agents, agents)
    np.savetxt("w.txt", weights)
    shoal(
        "run diffusing.c --network matrix:w.txt --directed --agent-sample x=normal:0:1",
        f"--sweep keep=1,0.5 -n 2 --time 0:2 --save 4 {TIGHT} -o a.h5",
    )
    states, times = read("a.h5", "state", "time")
    for path, keep in zip(states[..., 0], [1, 1, 0.5, 0.5]):
        expected = [diffused(weights, path[0], time, keep) for time in times]
        np.testing.assert_allclose(path, expected, rtol=1e-8, atol=1e-8)


@pytest.mark.parametrize(
    "network", ["complete:40", "ring:40:4", "grid:8:5", "er:40:3", "ba:40:2", "ws:40:4:0.3"]
)
def test_diffusion_on_each_realisations_own_network(shoal, network):
    shoal(
        f"run diffusing.c --network {network} --agent-sample x=normal:0:1 -n 3",
        f"--time 0:0.2 --save 2 {TIGHT} -o a.h5",
    )
    path = read("a.h5", "state")[2, ..., 0]
    a, b = np.loadtxt(io.StringIO(shoal("info a.h5 --edges 2 --trust-model").stdout), dtype=int).T
    weights = np.zeros((40, 40))
    weights[a, b] = weights[b, a] = 1
    np.testing.assert_allclose(path[1], diffused(weights, path[0], 0.2), atol=1e-9)


def test_kuramotos_order_parameter(shoal):
    """Lorentzian frequencies of half-width 1/2 synchronise from K = 1 on."""
    agents = 1000
    write_column("omega.csv", "omega", 0.5 * np.tan(np.pi * ((np.arange(agents) + 0.5) / agents - 0.5)))
    shoal(
        f"run kuramoto --network complete:{agents} --set mean_field=1 --agent-table omega.csv",
        "--agent-sample theta=uniform:0:6.283185307179586 --sweep K=0.5,1.5,2,4 --method rk4 --dt 0.05",
        "--time 0:80 --from 40 --save 161 --population r:mean --summary r_mean:mean",
        "--keep none --stats -o a.h5",
    )
    order = read("a.h5", "stats/r_mean_mean_mean")
    assert order[0] < 2 / math.sqrt(agents)
    np.testing.assert_allclose(order[1:], np.sqrt(1 - 1 / np.array([1.5, 2, 4])), atol=0.005)


def test_the_gini_coefficient_of_bouchaud_and_mezard(shoal):
    """Wealth is inverse gamma, of shape 1 + J / sigma^2."""
    shoal(
        "run bouchaud_mezard.c --network complete:2000 --sweep J=3,6 --set sigma=1 -n 2",
        "--dt 0.002 --time 0:12",
        "--from 2 --save 61 --population w:gini --summary w_gini:mean --keep none --stats -o a.h5",
    )
    expected = [0.3125, math.gamma(6.5) / math.gamma(7) / math.sqrt(math.pi)]
    np.testing.assert_allclose(read("a.h5", "stats/w_gini_mean_mean"), expected, atol=0.003)


def test_a_shared_tax_conserves_wealth_and_lessens_inequality(shoal, source_dir):
    shoal(
        "run",
        source_dir / "examples/models/taxed_wealth.c",
        "--network ba:100:2 --sweep tax=0,0.02 --common-noise --time 0:100 --exchange-every 1 --save 3",
        "--population w:gini,sum -o a.h5",
    )
    gini, total = read("a.h5", "population/w_gini", "population/w_sum")
    np.testing.assert_allclose(total, 100, rtol=1e-12)
    assert gini[1, -1] < 0.8 * gini[0, -1]


def test_weights_survive_archives(shoal):
    weights = random_weights(9, 1)
    np.savetxt("w.txt", weights)
    run = "run diffusing.c --agent-sample x=normal:0:1 --set keep=0.5 -n 4 --directed"
    run += f" --time 0:1 --save 2 {TIGHT}"
    shoal(run, "--network matrix:w.txt -o whole.h5")
    assert "with weighted links" in shoal("info whole.h5").stdout
    states = read("whole.h5", "state")

    Path("listed.tsv").write_text(shoal("info whole.h5 --edges 0 --trust-model").stdout)
    for shard in range(2):
        shoal(run, f"--network listed.tsv --shard {shard}/2 -o part{shard}.h5")
    shoal("merge part0.h5 part1.h5 -o merged.h5")
    assert np.array_equal(read("merged.h5", "state"), states)

    shoal(f"run diffusing.c --continue merged.h5 --time 1:2 {TIGHT} -o later.h5")
    expected = diffused(weights, states[:, 0, :, 0].T, 2, keep=0.5).T
    np.testing.assert_allclose(read("later.h5", "state_end")[..., 0], expected, atol=1e-8)

    shoal(run, "--network listed.tsv --resume -o whole.h5")
    for place, what in (((0, 1), "link weights"), ((3, 3), "self-loop weights")):
        changed = weights.copy()
        changed[place] *= 2
        np.savetxt("changed.txt", changed)
        shoal.refuses(run, "--network matrix:changed.txt --resume -o whole.h5", saying=what)


def test_directed_games_draw_among_targets(shoal):
    Path("links").write_text("source,target,weight\n0,1,5\n2,1,NA\n")
    shoal("run random_split --network links --directed --time 0:1 --exchange-every 1 -o a.h5")
    offsets, neighbours = read("a.h5", "provenance/network/offsets", "provenance/network/neighbours")
    assert (list(offsets), list(neighbours)) == ([0, 1, 1, 2], [1, 1])


def test_summaries_of_a_population_figure(shoal):
    run = (
        "run random_split --network ring:20:4 --exchange-every 1 --time 0:20 --save-at 0,2,3,5,6,11,12,20 "
        "-n 7 --from 3 --population w:gini,max --summary w_max:mean "
        "--summary w_gini:min,max,mean,std,integral,argmin,argmax --stats"
    )
    shoal(run, "-o a.h5")
    shoal(run, "--backend cpu --batch 2 -o b.h5")
    times, gini, largest = (
        array[..., 2:] for array in read("a.h5", "time", "population/w_gini", "population/w_max")
    )

    def integral(values):
        return (values[:, 1:] + values[:, :-1]) / 2 @ np.diff(times)

    mean = integral(gini) / 17
    expected = {
        "w_max_mean": integral(largest) / 17,
        "w_gini_min": gini.min(axis=1),
        "w_gini_max": gini.max(axis=1),
        "w_gini_mean": mean,
        "w_gini_std": np.sqrt(integral((gini - mean[:, None]) ** 2) / 17),
        "w_gini_integral": integral(gini),
        "w_gini_argmin": times[gini.argmin(axis=1)],
        "w_gini_argmax": times[gini.argmax(axis=1)],
    }
    for name, values in expected.items():
        np.testing.assert_allclose(read("a.h5", f"summary/{name}"), values, rtol=1e-13)
        assert np.array_equal(read("a.h5", f"summary/{name}"), read("b.h5", f"summary/{name}"))
        assert read("a.h5", f"stats/{name}_mean") == pytest.approx(values.mean())


@pytest.mark.parametrize(
    ("options", "saying"),
    [
        ("--method rodas5p", "rodas5p cannot integrate coupled agents"),
        ("--method taylor", "taylor cannot integrate coupled agents"),
        ("--method auto", "auto cannot integrate coupled agents"),
        ("--opaque", "leave out --opaque"),
        ("--nonnegative theta", "--nonnegative cannot run with coupled"),
        ("--sensitivity K", "--sensitivity cannot run with coupled"),
        ("--warp-agreement", "--warp-agreement cannot run with coupled"),
        ("--exchange-every 1", "needs a model with an `exchange`"),
        ("--directed", "--directed says how to read the file"),
        ("--summary r:mean", "--population r:mean --summary r_mean:max"),
        ("--summary r_mean:max --save 5", "needs --population r:mean"),
        ("--summary r_mean:max --population r:mean", "needs at least two"),
    ],
)
def test_what_coupled_agents_cannot_do_is_refused(shoal, options, saying):
    shoal.refuses("run kuramoto --network ring:8:2 --time 0:1 -o a.h5", options, saying=saying)


@pytest.mark.parametrize(
    ("old", "new", "saying"),
    [
        (
            "SHOAL_COUPLING(flow)",
            "SHOAL_COUPLING(flow, kep)",
            "in SHOAL_COUPLING: changed.c has no parameter 'kep'",
        ),
        ("SHOAL_COUPLING(flow)", "SHOAL_COUPLING(flow, keep[2])", "'keep' must have the same dimensions"),
        ("SHOAL_COUPLING(flow)", "SHOAL_COUPLING(flow); SHOAL_TOTALS(flow)", "'flow' is in both"),
        ("SHOAL_COUPLING(flow)", "SHOAL_COUPLING(flow); SHOAL_TOTALS(keep)", "no function `total`"),
        ("void defaults", "void prepare(Params *p) { p->flow = 0; }\nvoid defaults", "cannot name flow"),
        (
            "    c->flow =",
            "    for (real x = b->x; x > 1; x /= 2) weight++;\n    c->flow =",
            "prevented by changed.c:",
        ),
    ],
)
def test_faults_of_a_coupled_model_are_named(shoal, source_dir, old, new, saying):
    Path("changed.c").write_text((source_dir / "tests/models/diffusing.c").read_text().replace(old, new))
    shoal.refuses("run changed.c --network ring:8:2 --time 0:1 -o a.h5", saying=saying)


def test_totals_need_a_network(shoal):
    shoal.refuses("run kuramoto --time 0:1 -o a.h5", saying="so it needs --network")

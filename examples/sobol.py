"""Sobol indices with SALib: which parameters decide the peak and the total exposure after one tablet?"""

from SALib.analyze import sobol as analysis
from SALib.sample import sobol as sampling

import shoal

RANGES = {"ka": (0.3, 3), "cl": (2, 8), "vc": (20, 50), "bioavailability": (0.5, 1)}
problem = {"num_vars": len(RANGES), "names": list(RANGES), "bounds": list(RANGES.values())}
points = sampling.sample(problem, 4096, calc_second_order=False, seed=1)

run = shoal.run(
    "pharmacokinetics",
    table=dict(zip(RANGES, points.T)),
    set={"depot": 100},
    time=(0, 1000),
    summary={"concentration": ["max", "integral"]},
)

indices = {}
for figure in ("max", "integral"):
    values = run[f"summary_concentration_{figure}"].values
    indices[figure] = analysis.analyze(problem, values, calc_second_order=False, seed=1)
    for name, first, total in zip(RANGES, indices[figure]["S1"], indices[figure]["ST"]):
        print(f"{figure:9} {name:16} first order {first:5.2f}, total {total:5.2f}")

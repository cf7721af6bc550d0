"""Prints a synthetic NONMEM data set for the model `pharmacokinetics`. No real patient is behind it.

Each patient gets an infusion of one hour, then tablets every 12 hours, both by body weight. The
concentrations come from the exact solution, with an error of 10%.
"""

import numpy as np

PATIENTS = 40
KA, Q, VP = 1, 2, 50  # the model's defaults
VISITS = np.array([1.5, 5, 11, 26, 35, 50, 59, 66, 78, 92])

random = np.random.default_rng(1)
print("ID,TIME,AMT,RATE,CMT,II,ADDL,EVID,DV")
for patient in range(1, PATIENTS + 1):
    weight = random.uniform(50, 100)
    infused, tablet = round(2 * weight), 25 * round(weight / 15)
    cl, vc = random.lognormal([1.4, 3.4], [0.3, 0.2])
    rates, modes = np.linalg.eig(np.array([[-KA, 0, 0], [KA, -(cl + Q) / vc, Q / VP], [0, Q / vc, -Q / VP]]))
    oral, intravenous = modes[1] * np.linalg.inv(modes).T[:2] / vc

    rows = [(0, f"{infused},{infused},2,.,.,1,."), (12, f"{tablet},.,1,12,4,1,.")]
    for t in np.round(VISITS + random.uniform(-0.4, 0.4, len(VISITS)) * np.sqrt(VISITS), 2):
        level = infused * intravenous @ ((np.exp(rates * t) - np.exp(rates * (t - 1))) / rates)
        level += sum(tablet * oral @ np.exp(rates * (t - given)) for given in range(12, 61, 12) if given < t)
        rows.append((t, f".,.,2,.,.,0,{level.real * random.lognormal(0, 0.1):.3f}"))
    for t, cells in sorted(rows):
        print(f"{patient},{t:g},{cells}")

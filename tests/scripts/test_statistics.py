"""The /stats group of an archive, against rational arithmetic and NumPy."""

from fractions import Fraction

import h5py
import numpy as np

RUN = "run scattered.c --time 0:1 --save 5 --stats --summary y:max --sample u=normal:0:1 --rtol 1e-3"


def test_means_and_variances_are_correctly_rounded(shoal):
    shoal(RUN, "--sweep offset=0,1e9,-7e14,1e-155 --sweep spread=1,1e-160 -n 300 --batch 111 -o out.h5")
    with h5py.File("out.h5") as archive:
        for point, samples in enumerate(archive["state"][:, -1, 0].reshape(8, 300)):
            exact = [Fraction(sample) for sample in samples]
            mean = sum(exact) / 300
            assert archive["stats/mean"][point, -1, 0] == float(mean)
            assert archive["stats/variance"][point, -1, 0] == float(sum((x - mean) ** 2 for x in exact) / 299)


def test_histograms_equal_numpys_and_have_labels(shoal):
    shoal(RUN, "--sweep offset=0:1:11 --sweep spread=0,1 -n 200 --histogram x=0:1:10 -o out.h5")
    with h5py.File("out.h5") as archive:
        samples = archive["state"][:, -1, 0].reshape(22, 200)
        stats = archive["stats"]
        assert [axis.label for axis in stats["mean"].dims] == ["point", "time", "component"]
        assert stats["x_histogram"].dims[2][0].name == "/stats/x_bin"
        assert list(stats["point_input"].asstr()) == ["offset", "spread"]
        for point in range(22):
            counts, edges = np.histogram(samples[point], 10, (0, 1))
            assert stats["x_histogram"][point, -1].tolist() == counts.tolist()
            assert stats["x_edges"][:].tolist() == edges.tolist()
            assert stats["x_below"][point, -1] == (samples[point] < 0).sum()
            assert stats["x_above"][point, -1] == (samples[point] > 1).sum()

"""The program behind `shoal plot`."""

import sys

from shoal_plot.command import main

sys.exit(main(sys.argv[1:]))

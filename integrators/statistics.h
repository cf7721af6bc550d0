/* The kernels of --stats and --histogram. They need no model. */
#include "histogram.h"
#include "moments.h"

/* The kernels of runs on a network that need no model. */
#include "integrators/agents/drawing.h"
#include "integrators/agents/outcomes.h"
#include "integrators/agents/population.h"

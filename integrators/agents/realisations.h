/* The kernels of runs on a network that need no model. */
#include "integrators/agents/networks.h"
#include "integrators/agents/outcomes.h"
#include "integrators/agents/population.h"

INLINE bool generator_interrupted(const void *watch) { return *((const NetworksLaunch *)watch)->cancel != 0; }

KERNEL(draw_networks, NetworksLaunch)
{
    bool cancelled = false;
    uint32_t effort = 0;
    EACH_ITEM (row, arguments->count) {
        if (cancelled)
            leave_no_links(arguments, row);
        else
            cancelled = !generate_network(arguments, row, arguments, &effort);
    }
}

/* What the host hands to the kernels that integrate coupled agents. Both sides include this file. */
#ifndef SHOAL_ABI_COUPLED_H
#define SHOAL_ABI_COUPLED_H

#include <shoal/exact.h>

/* Sums over agents, and over a hub's links, go by so many at a time on every back end. */
enum { SUM_WIDTH = 32, SUMS_IN_GROUP = 1024 };

/* The links into each agent. The strides are 0 if all realisations share one network. */
typedef struct IncomingLinks {
    const uint32_t *offsets; /* NULL for a complete network */
    /* If not NULL, where each agent's links begin. Those of SUM_WIDTH neighbouring agents are then
     * interleaved, but for hubs. */
    const uint32_t *starts;
    const void *sources; /* uint16_t if `narrow`, else uint32_t */
    const void *weights; /* reals; NULL if all are 1, as they are without `starts` */
    int64_t offset_stride, source_stride;
    int32_t narrow;
} IncomingLinks;

/* An agent with more links is a hub, whose sum a whole warp takes. So under a third of the agents are. */
SHOAL_INLINE uint32_t hub_degree(int64_t agents, int64_t links)
{
    return (uint32_t)(12 + 3 * links / agents);
}

/* The room for one sum over the agents: see coupled/team.h. */
SHOAL_INLINE int64_t partials_for(int64_t padded)
{
    return padded / SUM_WIDTH + padded / SUM_WIDTH / SUMS_IN_GROUP + 1;
}

/* The parts of a realisation's memory, as bytes from its start. */
enum { PART_TILES, PART_PUBLISHED, PART_PATHS, PART_PARTIALS, PART_HUBS, PARTS };

/* What the workers of one realisation tell each other. It starts zeroed. */
enum { AGREED_VALUES = 3 };
typedef struct Signals {
    uint32_t arrivals, hubs;
    uint32_t largest[3][AGREED_VALUES];
} Signals;

typedef struct CoupledLaunch {
    IncomingLinks incoming;
    int64_t padded; /* the agents, rounded up to SUM_WIDTH */
    int64_t parts[PARTS], bytes;
    char *memory; /* `bytes` for each realisation, unless it is on the chip */
    Signals *signals;
    int32_t blocks; /* of a GPU, for one realisation */
} CoupledLaunch;

#endif

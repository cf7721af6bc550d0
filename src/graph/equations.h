/* Takes a trace through the passes, to the formulas that a kernel needs. */
#ifndef SHOAL_GRAPH_EQUATIONS_H
#define SHOAL_GRAPH_EQUATIONS_H

#include "graph/code.h"
#include "graph/coupling.h"
#include "graph/passes.h"
#include "graph/series.h"
#include "graph/tangents.h"

typedef enum JacobianForm { JACOBIAN_NONE, JACOBIAN_DENSE, JACOBIAN_SPARSE } JacobianForm;

/* OP_PARAM is a prepared parameter; in a forced run it is one as given, and OP_FORCE a forced one. */
typedef struct Equations {
    Graph graph;
    Roots hooks[TRACED_HOOKS]; /* no ids for `prepare`, or for one that did not trace */

    /* For a stiff method. Without a Jacobian, it takes differences. */
    JacobianForm form;
    Roots jacobian; /* the rows of differentiate() */
    Factors factors;
    int32_t matched[SHOAL_MAX_STATES];
    NodeId outside_domain;
    bool singular[SHOAL_MAX_STATES];

    Tangents tangents;
    Coupling coupling;

    /* For Taylor's method: the states' first terms, then their second, and so on. */
    Roots series;
    Horizons horizons;

    /* See bounds.h for the inputs of these. */
    bool has_switches;
    NodeId switches[SWITCH_RESULTS];
    NodeId at_jump; /* 1 if the slope may jump within a box of states; NODE_FALSE if that is not asked */
    NodeId event_rates[SHOAL_MAX_EVENTS];
    NodeId event_ranges[2 * SHOAL_MAX_EVENTS]; /* the least and the greatest value of each; NaN if unknown */

    NodeId *memory;
} Equations;

/* Free them whether or not this succeeds. */
shoal_code equations_build(Equations *equations, const CodeSpec *spec);
void equations_free(Equations *equations);

#endif

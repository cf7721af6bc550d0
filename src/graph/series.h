/* Taylor series of a model's solution and of its nodes, as formulas.
 *
 * The series are in powers of (time - OP_TIME) / OP_WEIGHT. That unit is about a step, so the terms stay in
 * range whatever the unit of time is. OP_VECTOR holds what is added to each slope, then 1 / OP_WEIGHT, and
 * then OP_WEIGHT / k from k = 1. OP_FORCE f changes at the rate OP_FORCE f + `forces`. A series keeps to the
 * branches that are taken at its start. */
#ifndef SHOAL_GRAPH_SERIES_H
#define SHOAL_GRAPH_SERIES_H

#include "graph/rewrite.h"

typedef struct Series {
    Graph *graph;
    Roots slope;
    Type real;
    int32_t forces;
    int32_t degree; /* of the states' series. Other nodes get one term less */

    NodeId model_nodes; /* those that were there before the series */
    uint8_t *hazards;   /* the ways in which each of them can become infinite */
    NodeId held;        /* whether a function is held constant, at a point that its operand is leaving */

    /* The terms found so far. */
    int32_t *rows; /* for each node, where its terms are in `found`, or 0 */
    int32_t row_capacity;
    NodeId *found;
    int32_t found_count, found_capacity;
} Series;

/* Finds the terms of all that the slope needs. Set the members up to `degree`, and zero the others. */
void series_expand(Series *series);
void series_free(Series *series);

/* The coefficient of the k-th power. NODE_FALSE if it is always 0. */
NodeId series_term(Series *series, NodeId id, int32_t k);

/* About how many series a step has to keep, since later terms read all of their earlier ones. */
int32_t count_series(const Graph *graph, Roots slope);

/* ---- horizons.c ---- */

/* How far a series can be trusted, besides what its last terms say. integrators/step/horizons.h reads it. */
typedef struct Horizons {
    Roots values;         /* the caller frees them */
    int32_t margins;      /* first, `degree` terms for each quantity that is positive while a branch holds */
    int32_t exponentials; /* then, for each, how far its operand may move, and the operand's terms 1 and 2 */
    int32_t powers; /* then, for each high power, three such sets for its base: the last must hold, and one
                       other */
    bool holds;     /* last, 1 where Series.held is true, and else 0 */
} Horizons;

/* `slope` is the model's own. */
Horizons find_horizons(Series *series, Roots slope);

#endif

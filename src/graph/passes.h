/* The passes that turn traced equations into what a kernel computes. None depends on the back end, or on
 * which parameters vary, so neither do the bits. A pass that runs out of room leaves the graph full. */
#ifndef SHOAL_GRAPH_PASSES_H
#define SHOAL_GRAPH_PASSES_H

#include "graph/rewrite.h"

/* ---- edges.c ---- */

/* Marks the nodes that must keep the rounding that the model gave them, because one more ulp could flip a
 * branch, cross a jump or leave a function's domain. The caller frees the array. NULL if memory runs out. */
bool *mark_exact(const Graph *graph, Roots roots);

/* The condition on which a root is NaN because a function has left its domain. */
NodeId find_domain_faults(Graph *graph, Roots roots);

/* Marks the states that enter a divisor, a function or a branch. The roots are polynomials of the others, so
 * their derivatives by those cannot change abruptly. */
void mark_singular_states(Graph *graph, Roots roots, bool *singular);

/* Whether the roots narrow down a value by so many comparisons, as a bisection does, that it follows the
 * states smoothly although it has no derivative by them. */
bool has_bisection(Graph *graph, Roots roots);

/* ---- cheapen.c ---- */

typedef struct Cheapening {
    bool reciprocals;         /* of every divisor, since derivatives will need them */
    bool shared_exponentials; /* exp(a x + b) is exp(b) exp(a x) */
} Cheapening;

/* Gathers the factors that do not move, and replaces divisions and small powers by products. */
void cheapen(Graph *graph, Roots roots, Cheapening options);

/* ---- fuse.c ---- */

/* Joins products to the sums that use them. With `shared`, also those that have several uses. A stiff model
 * does without that: a flux must be rounded alike where it is taken and where it is given, or mass drifts. */
void fuse(Graph *graph, Roots roots, bool shared);

/* The same for the nodes from `first` on, with no regard for branches. */
void fuse_derivatives(Graph *graph, Roots roots, NodeId first);

/* ---- differentiate.c ---- */

typedef enum Stepping { NO_STEPS, ADAPTIVE_STEPS, FIXED_STEPS } Stepping;

/* Fills `rows` with the derivatives of the states' slopes by the states, row by row, and then with those by
 * time. The rate of OP_FORCE f is OP_FORCE f + `forces`. An entry is NODE_FALSE where it is always 0, and is
 * finite where the root is finite but not smooth. For steps, entries may read the shift 1 / (gamma h) as
 * OP_WEIGHT, to tell how near such a point is. */
void differentiate(Graph *graph, Roots roots, int32_t forces, Stepping stepping, NodeId *rows);

/* TIME_ALONE moves the time in OP_DIRECTION. ALONG_SOLUTION moves it forward, with the forces, and each state
 * at the rate OP_VECTOR. */
typedef enum Motion { PARTIAL, TIME_ALONE, ALONG_SOLUTION } Motion;

/* The rate of each node that the roots need. The caller frees them. NULL if memory runs out. */
NodeId *rates_of(Graph *graph, Roots roots, Motion motion, int32_t forces);

/* The same, where `seeder` gives the rate of each input. */
typedef NodeId Seeder(Graph *graph, Node input, const void *context);
NodeId *derive_along(Graph *graph, Roots roots, Seeder *seeder, const void *context);

/* ---- switches.c ---- */

/* Whether a switch may lie between the times OP_TIME and OP_WEIGHT, as 0 or 1, and an estimate of how long
 * after the first it comes. */
enum { SWITCH_POSSIBLE, SWITCH_WAIT, SWITCH_RESULTS };

/* Fills `results`, and returns whether the slope has switches at all. */
bool find_switches(Graph *graph, Type real, Roots slope, NodeId *results);

/* ---- matching.c ---- */

typedef struct Matching {
    bool triangular; /* the equations can be solved one by one, so no pivot vanishes unless the index rises */
    int32_t unmatched; /* an equation that is left without a state, or -1 */
} Matching;

/* Gives each state the row of the equation that determines it. `rows` are those of differentiate(). */
Matching match_constraints(const NodeId *rows, int32_t states, const bool *algebraic, int32_t *equations);

/* ---- factor.c ---- */

/* Sparse LU factors of w M - J, where w is OP_WEIGHT, and M is I but for the algebraic states. */
typedef struct Factors {
    const bool *algebraic;    /* the caller gives these two */
    const int32_t *equations; /* of match_constraints() */
    NodeId *stored;           /* the values of OP_STORED. The caller frees the array */
    int32_t stored_count;
    NodeId regular;   /* the condition that no pivot is small or infinite */
    NodeId *solution; /* for the right-hand side OP_VECTOR + OP_WEIGHT df/dt; the caller gives the array */
} Factors;

/* `rows` are those of differentiate(). Returns false, and builds nothing, if that would take more than
 * `budget` multiplications. */
bool factor(Graph *graph, Type real, const NodeId *rows, int32_t states, int64_t budget, Factors *factors);

/* ---- schedule.c ---- */

/* Lists the nodes that the roots need and for which `computed` is set, but for negations, in an order that
 * keeps few of them alive. The caller frees the list. Its ids are NULL if memory runs out. */
Roots schedule(const Graph *graph, Roots roots, const bool *computed);

static inline NodeId without_negation(const Graph *graph, NodeId id)
{
    return graph->nodes[id].op == OP_NEGATE ? graph->nodes[id].in[0] : id;
}

#endif

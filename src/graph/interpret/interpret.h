/* Runs one C function on symbols. Integers are known, so loops unroll and calls inline; a branch on a real
 * runs both ways, and leaves selects where the ways join. */
#ifndef SHOAL_GRAPH_INTERPRET_INTERPRET_H
#define SHOAL_GRAPH_INTERPRET_INTERPRET_H

#include "graph/parse/syntax.h"

enum { MAX_ARGUMENTS = 5 };

/* The time, or a pointer to reals. */
typedef struct Argument {
    Op source; /* OP_TIME, OP_STATE, OP_PARAM, OP_NOISE, or OP_CONSTANT for `values` */
    int32_t count;
    const double *values; /* NULL for zeros */
} Argument;

/* The function fills one argument, and only reads the others. One that is not defined does nothing. */
typedef struct Invocation {
    const char *name;
    Type real;
    Argument arguments[MAX_ARGUMENTS];
    int count;
    int64_t max_steps;
    int trailing; /* how many arguments follow the one that it fills */
} Invocation;

static inline int filled_argument(const Invocation *invocation)
{
    return invocation->count - 1 - invocation->trailing;
}

typedef struct Outcome {
    NodeId *outputs;  /* the caller's array, for the filled argument */
    NodeId undefined; /* the condition under which C's behaviour is undefined, or an assert fails */
    Location at;      /* of the function */
    Obstacle obstacle;
} Outcome;

/* Adds nodes to the graph, not all of which the outcome needs. False if there is an obstacle. A static
 * variable that the function is seen to write is marked in the program, and is an obstacle for later calls.
 */
bool interpret(Program *program, const Invocation *invocation, Graph *graph, Outcome *outcome);

#endif

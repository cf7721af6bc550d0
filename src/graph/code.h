/* The code that a kernel runs in place of a traced model's functions: only the model's mathematics. */
#ifndef SHOAL_GRAPH_CODE_H
#define SHOAL_GRAPH_CODE_H

#include "abi/shared_value.h"
#include "base/text.h"
#include "graph/rewrite.h"
#include "graph/trace.h"

/* A dense matrix serves this many states. Past them, a stiff method needs sparse factors. */
enum { MAX_DENSE_STATES = 128 };

/* All that the code depends on. Zero it first, so that two can be compared as bytes. */
typedef struct CodeSpec {
    const Trace *trace; /* NULL for an opaque model, which gets no code */
    bool gpu, fast, stiff, adaptive;
    bool switches;  /* steps heed the conditions of `rhs` */
    int32_t degree; /* of the Taylor series, or 0 */
    int32_t states, params, force_count, forced[SHOAL_MAX_FORCES];
    bool coupled_run; /* agents are coupled at every stage */
    int32_t total_count, coupled_count;
    int16_t totals[SHOAL_MAX_PARAMS], coupled[SHOAL_MAX_PARAMS]; /* their parameters */
    bool tangents;                                               /* the run has sensitivities */
    bool seeded[SHOAL_MAX_PARAMS]; /* the parameters whose tangents need not be 0 */
    bool algebraic[SHOAL_MAX_STATES];
    const shoal_model *model;      /* for messages */
    bool varies[SHOAL_MAX_PARAMS]; /* between trajectories; only a GPU's code depends on it */
} CodeSpec;

/* Whether the parameters are driven, so that `prepare` is part of each formula. */
static inline bool prepares_each_stage(const CodeSpec *spec)
{
    return spec->force_count > 0 || spec->coupled_run;
}

/* Starts zeroed. */
typedef struct TracedCode {
    CodeSpec spec;
    Text macros, source;                   /* see integrators/state/traced.h */
    int64_t scratch;                       /* how many values a trajectory keeps besides its stages */
    int64_t slope_cost;                    /* about its number of instructions */
    int64_t hoisted, published, link_sums; /* how many values of each kind */

    Graph graph;
    Roots shared;
} TracedCode;

/* Keeps the code if it has this spec already. A forced run needs `prepare` to have been traced. */
shoal_code traced_code_build(TracedCode *code, const CodeSpec *spec);
void traced_code_free(TracedCode *code);

/* Appends the SharedValues for these parameters, as given. Those that vary may hold anything. */
void traced_code_share(const TracedCode *code, const double *params, Text *values);

#endif

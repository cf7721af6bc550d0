/* What the host hands to the kernels of runs on a network. Both sides include this file.
 *
 * A row is one realisation of a batch. A game's turn is the index of the agent that draws the neighbour. */
#ifndef SHOAL_ABI_AGENTS_H
#define SHOAL_ABI_AGENTS_H

#include "abi/launch.h"

#include <stdbool.h>

enum { WARP = 32 };

/* ---- Networks ---- */

/* Networks in compressed sparse rows. The strides are 0 if all realisations share one. */
typedef struct Links {
    uint32_t *offsets; /* NULL for a complete network */
    void *neighbours;  /* uint16_t if `narrow`, else uint32_t */
    int64_t offset_stride, neighbour_stride;
    int32_t narrow;
} Links;

enum { SHAPE_RING, SHAPE_GRID, SHAPE_ER, SHAPE_BA, SHAPE_WS };

typedef struct Shape {
    int32_t kind;
    uint32_t agents;
    uint32_t reach;    /* links that each agent makes; in a grid, its width */
    uint32_t capacity; /* the most links that it can have */
    double chance;     /* of a link (er), or of its rewiring (ws) */
} Shape;

typedef struct NetworksLaunch {
    Shape shape;
    Streams streams;
    int64_t first, count;
    uint32_t *ends;        /* work space: row x link x 2 */
    uint32_t *link_counts; /* for each row */
    Links links;           /* with room for agents + 2 offsets in each row */
    int32_t staged;        /* whether a GPU counts each row's offsets in shared memory */
    const volatile int32_t *cancel;
} NetworksLaunch;

/* ---- Games ---- */

enum { MOST_SEATED_BYTES = 48 }; /* of an agent's states, for a block to take them into shared memory */

enum { SHARED_MARKS = 256, MARKS = WARP + SHARED_MARKS }; /* words of shared memory for a warp's conflicts */

typedef struct Pair {
    uint32_t agent, partner;
} Pair;

/* The games that still wait in one exchange of a large network. Each segment of turns has its own list. */
typedef struct Backlog {
    Pair *games;       /* row x turn; NULL if every game of the exchange waits */
    uint32_t *lengths; /* row x segment */
    uint32_t *claims;  /* row x agent */
    uint32_t segment, segments;
    uint32_t intake; /* the segments that join in each round */
    uint32_t round;
} Backlog;

/* Blocks play a small network's sweeps in pieces, and take them in order: ticket = piece * count + row. */
typedef struct PieceQueue {
    uint32_t pieces;
    uint32_t *tickets;         /* taken so far */
    volatile uint32_t *played; /* pieces of each row */
} PieceQueue;

typedef struct GamesLaunch {
    Streams streams;
    Links links;
    int64_t first, count;
    uint32_t agents;
    uint32_t exchange, exchanges; /* the first, and how many */
    uint32_t seats;               /* of a block's table in shared memory: a power of two */
    double *states;               /* row x agent x state */
    const double *params;         /* row x agent x parameter */
    uint8_t *failed;              /* nonzero for each row that plays no more */
    uint32_t *failed_exchange;    /* for each row: 0, or 1 + the exchange that made a state non-finite */
    const volatile int32_t *cancel;
    PieceQueue piece_queue;
    Backlog backlog;
} GamesLaunch;

/* ---- From agents to realisations ----
 * Both reductions deal a row's agents out to `strands` workers, and then combine those in order. */

typedef struct Outcome {
    double t_end;
    int64_t accepted, rejected;
    uint32_t agent; /* the first to fail */
    int32_t status;
} Outcome;

/* The four fields that agents and realisations both have. */
typedef struct OutcomeArrays {
    uint8_t *status;
    double *t_end;
    int64_t *accepted, *rejected;
} OutcomeArrays;

typedef struct OutcomesLaunch {
    double t0, t1, exchange_every;
    int64_t count, agents, strands, states;
    int64_t live, kept; /* the strands that hold a part, before and after a fold */
    int64_t save_count, state_width, watched_width;
    const double *saves, *save_times;
    OutcomeArrays of_agents, of_rows;
    uint8_t *failed;
    const uint32_t *failed_exchange;
    double pause;     /* elapsed, where the agents now wait */
    uint64_t *halts;  /* for each row: 0, or the complement of the first pause that found a failed agent */
    Outcome *partial; /* row x strand */
    int64_t *reached; /* for each row, how many of its saves stand */
    double *state, *watched, *state_end;
} OutcomesLaunch;

/* A sum, and what rounding has lost from it. */
typedef struct Sum {
    double high, low;
} Sum;

typedef struct Moments {
    double min, max;
    Sum total;
    Sum squares, ranked; /* of scaled deviations; of sorted values times their weights in Gini's formula */
} Moments;

/* A group is the agents of one row at one save time. */
typedef struct PopulationLaunch {
    int64_t groups, agents, strands;
    const double *values; /* group x agent, `width` apart */
    int64_t width;
    Moments *partial;                            /* group x strand */
    Moments *whole;                              /* for each group */
    double *min, *max, *mean, *std, *sum, *gini; /* for each group; NULL if not asked for */

    double *times; /* room for the save times, if a figure is summarised */

    /* Sorting reads `keys`, whose runs of `run` are in order, and writes `merged`. */
    uint64_t *keys, *merged;
    int64_t run;
    int64_t chunk; /* keys that one worker merges: a power of two, at most twice `run` */
} PopulationLaunch;

/* One population figure of each row, over the save times from `first` on. */
typedef struct FigureLaunch {
    int64_t rows, first, time_count;
    const double *times;
    const uint8_t
        *status; /* of each row. One that is pending, between windows, has the saves up to its t_end */
    const double *t_end;
    const double *values;                                        /* row x time */
    double *min, *max, *mean, *std, *integral, *argmin, *argmax; /* for each row; NULL if not asked for */
} FigureLaunch;

#endif

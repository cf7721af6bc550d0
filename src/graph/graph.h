/* A model's arithmetic as a graph. Equal nodes are shared, and every node comes after its operands. */
#ifndef SHOAL_GRAPH_GRAPH_H
#define SHOAL_GRAPH_GRAPH_H

#include <stdbool.h>
#include <stdint.h>

/* An integer that depends on a real is a double with a whole value. */
typedef enum Type { TYPE_BOOL, TYPE_F32, TYPE_F64 } Type;

/* Arithmetic has the type of its operands, which must agree. */
typedef enum Op {
    OP_CONSTANT, /* value */
    OP_TIME,
    OP_STATE, /* this and the next two: index */
    OP_PARAM,
    OP_NOISE,
    OP_FORCE, /* this and those up to OP_STORED occur only in emitted code: see integrators/state/traced.h */
    OP_WEIGHT,
    OP_VECTOR,
    OP_DIRECTION, /* of the run: 1 or -1 */
    OP_SEED,      /* see graph/tangents.h */
    OP_STORED,
    OP_NEGATE,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_FMA,
    OP_LESS,
    OP_LESS_EQUAL,
    OP_EQUAL,
    OP_NOT,
    OP_AND,
    OP_OR,
    OP_SELECT,  /* in[0] ? in[1] : in[2] */
    OP_CONVERT, /* from one type of real to the other */
    OP_LOOKUP,  /* item in[0] of table `index`. The position is clamped, and NaN counts as 0 */
    OP_CALL     /* function `index` of graph/functions.h */
} Op;

/* Node 0 is the constant false, and stands for operands that a node does not have. */
typedef int32_t NodeId;
enum { NODE_FALSE, NODE_TRUE, MAX_OPERANDS = 3 };

/* A line of the model's source. `file` counts the model's files from 0. */
typedef struct Location {
    int32_t file, line;
} Location;

typedef struct Node {
    uint8_t op, type;
    bool moving; /* it depends on more than constants and parameters */
    int32_t index;
    NodeId in[MAX_OPERANDS];
    Location location; /* where it first arose */
    double value;
} Node;

typedef struct LookupTable {
    double *values;
    int32_t count;
} LookupTable;

typedef struct Graph {
    Node *nodes;
    int32_t count, capacity;
    int32_t limit; /* on `count` */
    bool full;     /* the limit or the memory ran out; every node asked for since then is node 0 */
    NodeId *buckets;
    LookupTable *tables;
    int32_t table_count, table_capacity;
    int32_t *table_buckets;
    Location location; /* given to new nodes */
} Graph;

void graph_init(Graph *graph, int32_t limit);
void graph_release(Graph *graph);

/* Finds or adds a node. Operations on constants are carried out, and others are simplified only where that
 * changes no bit. Adding a node may move `nodes`. */
NodeId graph_add(Graph *graph, Node node);

NodeId graph_constant(Graph *graph, Type type, double value);
NodeId graph_input(Graph *graph, Op op, Type type, int32_t index);
/* From OP_NEGATE to OP_SELECT, whose types follow from their operands. */
NodeId graph_op(Graph *graph, Op op, NodeId a, NodeId b, NodeId c);
NodeId graph_call(Graph *graph, int function, NodeId a, NodeId b);
/* Converts as C does, between any two types. */
NodeId graph_convert(Graph *graph, Type type, NodeId a);
/* The index of a table, which is copied unless the graph has an equal one. Both read all the values. */
int32_t graph_table(Graph *graph, const double *values, int32_t count);
NodeId graph_lookup(Graph *graph, Type type, const double *values, int32_t count, NodeId position);

int node_arity(const Node *node);

static inline bool graph_is_constant(const Graph *graph, NodeId id, double value)
{
    return graph->nodes[id].op == OP_CONSTANT && graph->nodes[id].value == value;
}

/* Values of the input nodes. Those of a float must be floats already. */
typedef struct GraphInputs {
    double t;
    const double *states, *params, *noises;
    double weight, direction; /* OP_WEIGHT and OP_DIRECTION */
} GraphInputs;

/* The value of a node that is not an input, given those of its operands. A condition is 0 or 1. Kernels
 * compute the same bits. */
double node_evaluate(const Graph *graph, const Node *node, const double *operands);

/* Fills `values` for all nodes. An input whose array is NULL counts as 0. */
void graph_evaluate(const Graph *graph, const GraphInputs *inputs, double *values);

#endif

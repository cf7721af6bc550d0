/* What the files of the interpreter share. */
#ifndef SHOAL_GRAPH_INTERPRET_MACHINE_H
#define SHOAL_GRAPH_INTERPRET_MACHINE_H

#include "graph/interpret/interpret.h"

typedef struct Object Object;

typedef enum Form {
    FORM_UNSET,
    FORM_KNOWN, /* a number, or the null pointer */
    FORM_NODE,  /* an integer's node is a condition, or a double with a whole value */
    FORM_ADDRESS,
    FORM_FUNCTION,
    FORM_CHOICE /* of two pointers, by the condition `node` */
} Form;

/* The byte `offset + index * stride` of an object. An index that is a node stays from `low` up to `high`. */
typedef struct Address {
    Object *object;
    uint32_t serial;
    int32_t offset, stride, low, high;
    NodeId index; /* or 0 */
} Address;

/* The value of a struct is its address. */
typedef struct Value {
    uint8_t form, kind;
    bool natural; /* of an integer's node: it is never negative */
    NodeId node;
    union {
        Scalar known;
        Address address;
        const Symbol *function;
        const struct Value *choices;
    };
} Value;

/* One scalar in memory. Its kind never changes, and is KIND_VOID in padding. */
typedef struct MemoryCell {
    Value value;
    NodeId unset;   /* the condition under which nothing has been stored */
    int32_t region; /* the last in which it was created or changed */
} MemoryCell;

struct Object {
    MemoryCell *cells;
    int32_t size, grain; /* in bytes: of the whole, and from one cell to the next */
    uint32_t serial;     /* changes when its life ends */
    int size_class;
    bool read_only;
    Symbol *symbol; /* of a static */
    Object *next;   /* the one made before it, or the next free one */
};

/* What a cell held before a region first changed it. */
typedef struct Change {
    Object *object;
    uint32_t serial;
    MemoryCell *cell;
    MemoryCell before;
} Change;

/* Each is a cell that holds the condition under which the jump is under way. */
typedef enum Jump { JUMP_BREAK, JUMP_CONTINUE, JUMP_RETURN, JUMP_ANY, JUMPS } Jump;

/* Code that runs unless `skipped`: one arm of a branch, or all that follows a jump that may have been made.
 */
typedef struct Region {
    int32_t id, first_change;
    NodeId skipped;
    NodeId path;    /* the condition under which the code is reached at all */
    unsigned jumps; /* the set of those that skip it */
    bool doomed;    /* its behaviour is undefined, so the rest of it need not run */
} Region;

typedef struct Frame {
    int32_t first_slot;
    Value result; /* an address */
} Frame;

/* The cells that an address may mean: `position` counts them from 0. */
typedef struct Targets {
    MemoryCell *first;
    int32_t count, step;
    NodeId position;
} Targets;

/* Cells of one kind that have become a table of the graph. */
typedef struct Table {
    Targets targets;
    Kind kind;
    int32_t index;
    bool natural;
} Table;

enum { SIZE_CLASSES = 32, RECENT_TABLES = 251 };

#define UNSET_CAUSE "a read of a variable that has no value"
#define OUT_OF_RANGE "an index or a pointer that is out of range"

typedef struct Machine {
    Workspace space;
    Graph *graph;
    int64_t steps_left;
    NodeId undefined;
    Object *newest, *spare[SIZE_CLASSES];
    Value *statics; /* addresses */
    bool making_static;
    LIST(Value) slots; /* addresses of locals, and variable lengths */
    Frame frame;
    Object *jumps;
    LIST(Region) regions;
    LIST(Change) changes;
    LIST(Change) held; /* a stack of contents that wait to be written */
    int32_t region_count;
    const Stmt *open_loop;       /* the innermost that only a real can end */
    Table recent[RECENT_TABLES]; /* of read-only objects, so that a look-up need not read all of one again */
} Machine;

/* values.c */
void spend(Machine *m, int64_t steps);
NodeId checked(Machine *m, NodeId node);
NodeId operate(Machine *m, Op op, NodeId a, NodeId b);
NodeId select_node(Machine *m, NodeId condition, NodeId a, NodeId b);
NodeId whole_node(Machine *m, double value);
Value known_value(Scalar scalar);
Value integer_value(Kind kind, int64_t value);
Value node_value(Machine *m, Kind kind, NodeId node);
/* Of a number; never a condition. */
NodeId node_of(Machine *m, Value a);
NodeId truth_of(Machine *m, Value a);
/* Whether it is an integer that can only be 0 or 1. */
bool is_condition(const Machine *m, Value a);
Value merge(Machine *m, NodeId condition, Value a, Value b);

/* arithmetic.c */
Value convert(Machine *m, Value a, Kind kind);
Value combine(Machine *m, int op, Value a, Value b);

/* objects.c */
Value create_object(Machine *m, const CType *type, bool zeroed);
Value create_row(Machine *m, Kind kind, int32_t count);
void release_objects(Machine *m, const Object *keep);
int64_t bytes_of(Machine *m, const CType *type);
Value *slot_of(Machine *m, int32_t slot);

/* pointers.c */
Value offset_pointer(Machine *m, Value pointer, Value index, int64_t stride);
/* Keeps later indices within the array that starts there. */
Value confine_pointer(Value pointer, int32_t bytes);
/* A comparison, or the difference in bytes. */
Value relate_pointers(Machine *m, int op, Value a, Value b);

/* memory.c */
Value load(Machine *m, Value pointer, Kind kind);
void store(Machine *m, Value pointer, Value value);
void copy_object(Machine *m, Value to, Value from, const CType *type);
void copy_bytes(Machine *m, Value to, Value from, int64_t bytes);
void zero_bytes(Machine *m, Value to, int64_t bytes);

/* branches.c */
typedef struct Branch {
    NodeId condition;
    int32_t regions, first_held;
} Branch;

void start_regions(Machine *m);
void change_cell(Machine *m, Object *object, MemoryCell *cell, MemoryCell content);
MemoryCell merge_cells(Machine *m, NodeId condition, MemoryCell a, MemoryCell b);
bool is_running(const Machine *m);
/* C's behaviour is undefined here under the condition. It is an obstacle if that is always so. */
void undefined_if(Machine *m, NodeId condition, const char *cause);
void doom(Machine *m, const char *cause);
/* Run the first arm between the first two calls, and the other between the last two. */
Branch branch_begin(Machine *m, NodeId condition);
void branch_else(Machine *m, Branch *branch);
void branch_end(Machine *m, const Branch *branch);
void jump_if(Machine *m, Jump jump, NodeId condition);
/* The target of the jumps made since there were this many regions. */
void land(Machine *m, Jump jump, int32_t regions);

/* evaluate.c */
Value evaluate(Machine *m, const Expr *expr);
void initialise(Machine *m, Value object, const Initialiser *initialiser);
void assign(Machine *m, Value pointer, const CType *type, Value value);

/* execute.c */
void execute(Machine *m, const Stmt *list);
/* The arguments are the last `count` slots, which it removes. */
Value call_function(Machine *m, const Symbol *function, int32_t count);

/* library.c */
Value call_library(Machine *m, const Expr *expr, const Symbol *function);

#endif

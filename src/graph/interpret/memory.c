/* Reads and writes through pointers, whose targets may depend on reals. */
#include "base/util.h"
#include "graph/interpret/machine.h"

#include <stdlib.h>

enum { LONGEST_CHAIN = 512, ITEMS_PER_STEP = 8 };

static MemoryCell *target(Targets targets, int32_t i) { return targets.first + (int64_t)i * targets.step; }

static Targets spread(Machine *m, Address address)
{
    const Object *object = address.object;
    const int32_t low = (int32_t)max_i64(address.low, 0), high = (int32_t)min_i64(address.high, object->size);
    const int32_t start = low + ((address.offset - low) % address.stride + address.stride) % address.stride;
    if (start >= high)
        return (Targets){0};
    const int32_t before = (address.offset - start) / address.stride;
    const Targets targets = {&object->cells[start / object->grain],
                             (int32_t)divide_up(high - start, address.stride), address.stride / object->grain,
                             before ? operate(m, OP_ADD, address.index, whole_node(m, before))
                                    : address.index};
    const NodeId above = operate(m, OP_LESS_EQUAL, whole_node(m, 0), targets.position);
    const NodeId below = operate(m, OP_LESS, targets.position, whole_node(m, targets.count));
    undefined_if(m, operate(m, OP_NOT, operate(m, OP_AND, above, below), 0), OUT_OF_RANGE);
    return targets;
}

static _Noreturn void refuse_pun(Machine *m)
{
    give_up(&m->space, "memory that is used as two different types");
}

/* There are none where C's behaviour is undefined. */
static Targets find_targets(Machine *m, Value pointer)
{
    const Address address = pointer.address;
    if (pointer.form != FORM_ADDRESS || address.serial != address.object->serial)
        return (Targets){0};
    if (address.offset % address.object->grain != 0 || address.stride % address.object->grain != 0)
        refuse_pun(m);
    if (address.index)
        return spread(m, address);
    if (address.offset < 0 || address.offset >= address.object->size)
        return (Targets){0};
    return (Targets){&address.object->cells[address.offset / address.object->grain], .count = 1};
}

/* Fills the table, unless an item is not a known number that a double holds. */
static bool fill_table(Targets targets, Kind kind, double *table, bool *natural)
{
    for (int32_t i = 0; i < targets.count; i++) {
        const MemoryCell *cell = target(targets, i);
        const Scalar item = cell->value.known;
        table[i] = 0;
        if (cell->value.kind != kind)
            continue;
        if (cell->value.form != FORM_KNOWN || cell->unset)
            return false;
        table[i] = is_real(kind) ? item.real : (double)item.integer;
        if (!is_real(kind) && (table[i] >= 0x1p53 || table[i] <= -0x1p53))
            return false;
        *natural &= cell->value.natural;
    }
    return true;
}

static bool make_table(Machine *m, Targets targets, Kind kind, Table *table)
{
    spend(m, targets.count / ITEMS_PER_STEP);
    double *items = is_number(kind) ? malloc((size_t)targets.count * sizeof *items) : NULL;
    bool natural = true;
    const bool constant = items && fill_table(targets, kind, items, &natural);
    if (constant)
        *table = (Table){targets, kind, graph_table(m->graph, items, targets.count), natural};
    free(items);
    return constant;
}

static bool look_up(Machine *m, const Object *object, Targets targets, Kind kind, Value *value)
{
    const size_t hash = (uintptr_t)targets.first / sizeof(MemoryCell) + (size_t)targets.count;
    Table *table = object->read_only ? &m->recent[hash % RECENT_TABLES] : &(Table){0};
    const bool known = table->targets.first == targets.first && table->targets.count == targets.count &&
                       table->targets.step == targets.step && table->kind == kind;
    if (!known && !make_table(m, targets, kind, table))
        return false;
    const Node node = {OP_LOOKUP, kind == KIND_F32 ? TYPE_F32 : TYPE_F64, .index = table->index,
                       .in = {targets.position}};
    *value = node_value(m, kind, graph_add(m->graph, node));
    value->natural = table->natural;
    return true;
}

static void limit_chain(Machine *m, Targets targets)
{
    if (targets.count > LONGEST_CHAIN)
        give_up(&m->space, "an index that depends on a real, into more than %d values that are not constants",
                LONGEST_CHAIN);
}

static MemoryCell unset_cell(Kind kind)
{
    return (MemoryCell){{FORM_UNSET, .kind = kind}, .unset = NODE_TRUE};
}

/* An index that steps through members of other types is out of range at those. */
static MemoryCell read_targets(Machine *m, const Object *object, Targets targets, Kind kind)
{
    MemoryCell content = {.unset = NODE_FALSE};
    int32_t last = targets.count - 1;
    while (last >= 0 && target(targets, last)->value.kind != kind)
        last--;
    spend(m, (targets.count - last) / ITEMS_PER_STEP);
    if (last < 0)
        refuse_pun(m);
    if (last > 0 && look_up(m, object, targets, kind, &content.value))
        return content;
    limit_chain(m, targets);
    content = *target(targets, last);
    for (int32_t i = last - 1; i >= 0; i--)
        if (target(targets, i)->value.kind == kind)
            content = merge_cells(m, operate(m, OP_LESS_EQUAL, targets.position, whole_node(m, i)),
                                  *target(targets, i), content);
    return content;
}

static MemoryCell read_cell(Machine *m, Value pointer, Kind kind)
{
    spend(m, 1);
    if (pointer.form == FORM_CHOICE) {
        descend(&m->space);
        Branch branch = branch_begin(m, pointer.node);
        const MemoryCell a = read_cell(m, pointer.choices[0], kind);
        branch_else(m, &branch);
        const MemoryCell b = read_cell(m, pointer.choices[1], kind);
        branch_end(m, &branch);
        ascend(&m->space);
        return merge_cells(m, pointer.node, a, b);
    }
    const Targets targets = find_targets(m, pointer);
    if (targets.count == 0)
        doom(m, OUT_OF_RANGE);
    return targets.count > 0 ? read_targets(m, pointer.address.object, targets, kind) : unset_cell(kind);
}

static void write_targets(Machine *m, Object *object, Targets targets, MemoryCell content)
{
    if (object->symbol)
        object->symbol->is_changed |= object->read_only;
    if (object->read_only)
        give_up(&m->space, "a write to %s",
                object->symbol ? "a global or static variable" : "a const argument");
    limit_chain(m, targets);
    bool written = false;
    for (int32_t i = 0; i < targets.count; i++) {
        MemoryCell *cell = target(targets, i);
        if (cell->value.kind != content.value.kind)
            continue;
        const NodeId here =
            targets.count == 1 ? NODE_TRUE : operate(m, OP_EQUAL, targets.position, whole_node(m, i));
        change_cell(m, object, cell, here == NODE_TRUE ? content : merge_cells(m, here, content, *cell));
        written = true;
    }
    if (!written)
        refuse_pun(m);
}

static void write_cell(Machine *m, Value pointer, MemoryCell content)
{
    spend(m, 1);
    if (pointer.form == FORM_CHOICE) {
        descend(&m->space);
        Branch branch = branch_begin(m, pointer.node);
        write_cell(m, pointer.choices[0], content);
        branch_else(m, &branch);
        write_cell(m, pointer.choices[1], content);
        branch_end(m, &branch);
        ascend(&m->space);
        return;
    }
    const Targets targets = find_targets(m, pointer);
    if (targets.count == 0)
        doom(m, OUT_OF_RANGE);
    else
        write_targets(m, pointer.address.object, targets, content);
}

/* A number that was never set is an OP_STORED node, which is an obstacle if the result depends on it. */
Value load(Machine *m, Value pointer, Kind kind)
{
    const MemoryCell content = read_cell(m, pointer, kind);
    if (content.value.form != FORM_UNSET) {
        undefined_if(m, content.unset, UNSET_CAUSE);
        return content.value;
    }
    if (!is_running(m))
        return integer_value(kind, 0);
    if (kind == KIND_POINTER)
        give_up(&m->space, UNSET_CAUSE);
    const Type type = kind == KIND_F32 ? TYPE_F32 : kind == KIND_BOOL ? TYPE_BOOL : TYPE_F64;
    return node_value(m, kind, graph_input(m->graph, OP_STORED, type, m->graph->count));
}

void store(Machine *m, Value pointer, Value value)
{
    write_cell(m, pointer, (MemoryCell){value, .unset = NODE_FALSE});
}

static Value moved(Machine *m, Value pointer, int64_t bytes)
{
    return offset_pointer(m, pointer, integer_value(KIND_I64, bytes), 1);
}

void copy_object(Machine *m, Value to, Value from, const CType *type)
{
    spend(m, 1);
    if (type->unsupported)
        give_up(&m->space, "%s", type->unsupported);
    if (type->kind == KIND_STRUCT) {
        for (int32_t i = 0; i < type->fields.count; i++) {
            const Field field = type->fields.items[i];
            copy_object(m, moved(m, to, field.offset), moved(m, from, field.offset), field.type);
        }
    } else if (type->kind == KIND_ARRAY) {
        for (int32_t at = 0; at < type->size; at += type->base->size)
            copy_object(m, moved(m, to, at), moved(m, from, at), type->base);
    } else {
        write_cell(m, to, read_cell(m, from, type->kind));
    }
}

/* The kind of scalar that starts there, which must lie within the bytes that are left. KIND_VOID in padding.
 */
static Kind kind_at(Machine *m, Value pointer, int64_t bytes_left)
{
    while (pointer.form == FORM_CHOICE)
        pointer = pointer.choices[0];
    const Targets targets = find_targets(m, pointer);
    if (targets.count == 0)
        doom(m, OUT_OF_RANGE);
    const Kind kind = targets.count > 0 ? targets.first->value.kind : KIND_VOID;
    if (kind_bytes(kind) > bytes_left)
        refuse_pun(m);
    return kind;
}

static int grain_of(Value pointer)
{
    while (pointer.form == FORM_CHOICE)
        pointer = pointer.choices[0];
    return pointer.form == FORM_ADDRESS ? pointer.address.object->grain : 1;
}

/* The two may overlap. */
void copy_bytes(Machine *m, Value to, Value from, int64_t bytes)
{
    const int32_t first = m->held.count, grain = grain_of(from);
    for (int64_t at = 0; at < bytes && is_running(m); at += grain) {
        const Kind kind = kind_at(m, moved(m, from, at), bytes - at);
        const Change item = {.before = kind ? read_cell(m, moved(m, from, at), kind) : unset_cell(kind)};
        APPEND(&m->space, m->held, item);
    }
    for (int32_t i = first; i < m->held.count; i++)
        if (m->held.items[i].before.value.kind != KIND_VOID)
            write_cell(m, moved(m, to, (int64_t)(i - first) * grain), m->held.items[i].before);
    m->held.count = first;
}

void zero_bytes(Machine *m, Value to, int64_t bytes)
{
    for (int64_t at = 0, grain = grain_of(to); at < bytes && is_running(m); at += grain) {
        const Kind kind = kind_at(m, moved(m, to, at), bytes - at);
        if (kind != KIND_VOID)
            store(m, moved(m, to, at), integer_value(kind, 0));
    }
}

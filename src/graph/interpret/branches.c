/* Control that depends on reals.
 *
 * A region logs the cells that it changes, so the cost of a branch is that of its writes. The two arms of a
 * branch run in turn from the same state, and are merged by selects. After a jump that may have been made,
 * the code that follows runs in a region of its own, which lasts until the jump's target and is merged there.
 */
#include "graph/interpret/machine.h"

void change_cell(Machine *m, Object *object, MemoryCell *cell, MemoryCell content)
{
    spend(m, 1);
    content.region = LAST(m->regions).id;
    if (cell->region != content.region)
        APPEND(&m->space, m->changes, (Change){object, object->serial, cell, *cell});
    *cell = content;
}

MemoryCell merge_cells(Machine *m, NodeId condition, MemoryCell a, MemoryCell b)
{
    const NodeId unset = select_node(m, condition, a.unset, b.unset);
    return (MemoryCell){merge(m, condition, a.value, b.value), .unset = unset};
}

static bool is_live(const Change *change) { return change->serial == change->object->serial; }

static NodeId jump_condition(Machine *m, Jump jump) { return truth_of(m, m->jumps->cells[jump].value); }

static void set_jump(Machine *m, Jump jump, NodeId condition)
{
    if (jump_condition(m, jump) != condition)
        change_cell(m, m->jumps, &m->jumps->cells[jump],
                    (MemoryCell){.value = node_value(m, KIND_BOOL, condition)});
}

bool is_running(const Machine *m)
{
    const Value any = m->jumps->cells[JUMP_ANY].value;
    return any.form == FORM_KNOWN && !any.known.integer && !LAST(m->regions).doomed;
}

void start_regions(Machine *m)
{
    APPEND(&m->space, m->regions, (Region){.path = NODE_TRUE});
    m->jumps = create_row(m, KIND_BOOL, JUMPS).address.object;
}

static void open_region(Machine *m, NodeId skipped)
{
    const Region outer = LAST(m->regions);
    Region region = {++m->region_count, m->changes.count, skipped, .doomed = outer.doomed};
    region.path = operate(m, OP_AND, outer.path, operate(m, OP_NOT, skipped, 0));
    for (Jump jump = 0; jump < JUMPS; jump++)
        region.jumps |= (unsigned)(jump_condition(m, jump) != NODE_FALSE) << jump;
    APPEND(&m->space, m->regions, region);
}

/* Goes on as if no jump had been made, unless one surely has. */
static void resume(Machine *m, NodeId jumped)
{
    if (jumped <= NODE_TRUE)
        return;
    open_region(m, jumped);
    for (Jump jump = 0; jump < JUMPS; jump++)
        set_jump(m, jump, NODE_FALSE);
}

/* Merges all but the first `keep` regions, each of which lies within the one before. A cell takes one select
 * for each region that changed it. */
static void close_regions(Machine *m, int32_t keep)
{
    if (m->regions.count == keep)
        return;
    Region *regions = m->regions.items;
    /* Their paths are no longer needed, and become the conditions under which any so far is skipped. */
    for (int32_t r = keep; r < m->regions.count; r++)
        regions[r].path = operate(m, OP_OR, r > keep ? regions[r - 1].path : NODE_FALSE, regions[r].skipped);
    for (int32_t i = m->changes.count - 1, r = m->regions.count - 1; i >= regions[keep].first_change; i--) {
        const Change *change = &m->changes.items[i];
        while (regions[r].first_change > i)
            r--;
        const NodeId skipped =
            change->before.region == regions[r - 1].id ? regions[r].skipped : regions[r].path;
        spend(m, 1);
        if (is_live(change)) {
            *change->cell = merge_cells(m, skipped, change->before, *change->cell);
            change->cell->region = regions[keep - 1].id;
        }
    }
    int32_t count = regions[keep].first_change;
    for (int32_t i = count; i < m->changes.count; i++) {
        const Change change = m->changes.items[i];
        if (is_live(&change) && change.before.region < regions[keep].id &&
            change.before.region != regions[keep - 1].id)
            m->changes.items[count++] = change;
    }
    m->changes.count = count;
    m->regions.count = keep;
}

void jump_if(Machine *m, Jump jump, NodeId condition)
{
    if (condition == NODE_FALSE)
        return;
    set_jump(m, jump, NODE_TRUE);
    set_jump(m, JUMP_ANY, NODE_TRUE);
    resume(m, condition);
}

/* Regions that only other jumps skip stay open, so that what is known in them stays known. */
void land(Machine *m, Jump jump, int32_t regions)
{
    spend(m, m->regions.count - regions);
    while (regions < m->regions.count && !(m->regions.items[regions].jumps >> jump & 1))
        regions++;
    close_regions(m, regions);
    if (jump_condition(m, jump) == NODE_FALSE)
        return;
    set_jump(m, jump, NODE_FALSE);
    NodeId any = NODE_FALSE;
    for (Jump other = 0; other < JUMP_ANY; other++)
        any = operate(m, OP_OR, any, jump_condition(m, other));
    set_jump(m, JUMP_ANY, any);
    resume(m, any);
}

Branch branch_begin(Machine *m, NodeId condition)
{
    const Branch branch = {condition, m->regions.count, m->held.count};
    open_region(m, operate(m, OP_NOT, condition, 0));
    return branch;
}

/* Undoes the last region, and holds what it had written. */
static void undo_arm(Machine *m)
{
    for (int32_t i = LAST(m->regions).first_change; i < m->changes.count; i++) {
        const Change change = m->changes.items[i];
        if (is_live(&change)) {
            APPEND(&m->space, m->held, (Change){change.object, change.serial, change.cell, *change.cell});
            *change.cell = change.before;
        }
    }
    m->changes.count = LAST(m->regions).first_change;
    m->regions.count--;
}

void branch_else(Machine *m, Branch *branch)
{
    close_regions(m, branch->regions + 1);
    undo_arm(m);
    open_region(m, branch->condition);
}

static void write_held(Machine *m, int32_t from, int32_t to)
{
    for (; from < to; from++)
        change_cell(m, m->held.items[from].object, m->held.items[from].cell, m->held.items[from].before);
}

static void swap_held(Machine *m, int32_t from)
{
    for (; from < m->held.count; from++) {
        Change *item = &m->held.items[from];
        const MemoryCell other = *item->cell;
        change_cell(m, item->object, item->cell, item->before);
        item->before = other;
    }
}

/* An arm that surely jumps is not merged yet: the other arm's values go on, in a new region. */
void branch_end(Machine *m, const Branch *branch)
{
    close_regions(m, branch->regions + 1);
    const int32_t second = m->held.count;
    const bool second_jumps = jump_condition(m, JUMP_ANY) == NODE_TRUE;
    for (int32_t i = branch->first_held; i < second; i++)
        change_cell(m, m->held.items[i].object, m->held.items[i].cell, *m->held.items[i].cell);
    undo_arm(m);
    write_held(m, branch->first_held, second);
    /* The cells now have the first arm's values. The second's are held, for all that either changed. */
    if (second_jumps == (jump_condition(m, JUMP_ANY) == NODE_TRUE)) {
        for (int32_t i = second; i < m->held.count; i++) {
            Change *item = &m->held.items[i];
            item->before = merge_cells(m, branch->condition, *item->cell, item->before);
        }
    } else {
        if (second_jumps)
            swap_held(m, second);
        open_region(m, second_jumps ? operate(m, OP_NOT, branch->condition, 0) : branch->condition);
    }
    write_held(m, second, m->held.count);
    m->held.count = branch->first_held;
    resume(m, jump_condition(m, JUMP_ANY));
}

void undefined_if(Machine *m, NodeId condition, const char *cause)
{
    if (condition == NODE_FALSE)
        return;
    const NodeId reached = operate(m, OP_AND, LAST(m->regions).path, condition);
    if (reached == NODE_TRUE)
        give_up(&m->space, "%s", cause);
    m->undefined = operate(m, OP_OR, m->undefined, reached);
}

void doom(Machine *m, const char *cause)
{
    undefined_if(m, NODE_TRUE, cause);
    LAST(m->regions).doomed = true;
}

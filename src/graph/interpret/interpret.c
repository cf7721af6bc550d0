#include "graph/interpret/machine.h"

typedef struct Job {
    Machine machine;
    Program *program;
    const Invocation *invocation;
    Outcome *outcome;
} Job;

static Value make_argument(Machine *m, Type type, Argument argument)
{
    const Kind kind = type == TYPE_F32 ? KIND_F32 : KIND_F64;
    if (argument.source == OP_TIME)
        return node_value(m, kind, graph_input(m->graph, OP_TIME, type, 0));
    const Value row = create_row(m, kind, argument.count);
    for (int32_t i = 0; i < argument.count; i++) {
        Value *value = &row.address.object->cells[i].value;
        if (argument.source != OP_CONSTANT)
            *value = node_value(m, kind, graph_input(m->graph, argument.source, type, i));
        else if (argument.values)
            value->known.real = argument.values[i];
    }
    row.address.object->read_only = true;
    return row;
}

static void refuse_unset(Machine *m, const Outcome *outcome, int32_t count)
{
    bool *needed = take(&m->space, m->graph->count, sizeof *needed);
    needed[outcome->undefined] = true;
    for (int32_t i = 0; i < count; i++)
        needed[outcome->outputs[i]] = true;
    for (NodeId id = m->graph->count - 1; id >= 0; id--) {
        const Node *node = &m->graph->nodes[id];
        if (needed[id] && node->op == OP_STORED) {
            m->space.at = node->location;
            give_up(&m->space, UNSET_CAUSE);
        }
        for (int i = 0; i < MAX_OPERANDS; i++)
            needed[node->in[i]] |= needed[id];
    }
}

static void run(void *context)
{
    Job *job = context;
    Machine *m = &job->machine;
    const Invocation *invocation = job->invocation;
    const Symbol *function = program_find(job->program, invocation->name);
    const bool defined = function && function->definition;
    m->space.at = m->graph->location = job->outcome->at = defined ? function->at : (Location){0, 1};
    checked(m, NODE_TRUE);
    m->statics = take(&m->space, job->program->static_count, sizeof *m->statics);
    start_regions(m);
    for (int i = 0; i < invocation->count; i++) {
        const Value argument = make_argument(m, invocation->real, invocation->arguments[i]);
        APPEND(&m->space, m->slots, argument);
    }
    Object *output = (&LAST(m->slots) - invocation->trailing)->address.object;
    output->read_only = false;
    if (defined)
        (void)call_function(m, function, invocation->count);
    const int32_t count = invocation->arguments[filled_argument(invocation)].count;
    for (int32_t i = 0; i < count; i++) {
        const Value pointer = {FORM_ADDRESS, KIND_POINTER,
                               .address = {output, output->serial, .offset = i * output->grain}};
        job->outcome->outputs[i] = node_of(m, load(m, pointer, output->cells[i].value.kind));
    }
    job->outcome->undefined = m->undefined;
    refuse_unset(m, job->outcome, count);
}

bool interpret(Program *program, const Invocation *invocation, Graph *graph, Outcome *outcome)
{
    Job job = {{.graph = graph, .steps_left = invocation->max_steps}, program, invocation, outcome};
    const bool followed = attempt(&job.machine.space, run, &job);
    outcome->obstacle = job.machine.space.obstacle;
    arena_free(&job.machine.space.arena);
    return followed;
}

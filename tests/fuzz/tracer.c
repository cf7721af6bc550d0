/* Any bytes as a model's preprocessed text. Tracing may give up, but must end and leave a sound graph. */
#include "base/text.h"
#include "graph/interpret/interpret.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

enum { REALS = 16, MAX_NODES = 1 << 14, MAX_STEPS = 1 << 16 };

static bool is_sound(const Graph *graph, const Outcome *outcome)
{
    for (NodeId id = NODE_TRUE; id < graph->count; id++)
        for (int i = 0; i < MAX_OPERANDS; i++)
            if (graph->nodes[id].in[i] < 0 || graph->nodes[id].in[i] >= id)
                return false;
    for (int i = 0; i < REALS; i++)
        if (outcome->outputs[i] >= graph->count || graph->nodes[outcome->outputs[i]].type == TYPE_BOOL)
            return false;
    return !graph->full && graph->nodes[outcome->undefined].type == TYPE_BOOL;
}

static void trace(Program *program, const Invocation *invocation)
{
    NodeId outputs[REALS];
    Outcome outcome = {.outputs = outputs};
    Graph graph;
    graph_init(&graph, MAX_NODES);
    if (interpret(program, invocation, &graph, &outcome) ? !is_sound(&graph, &outcome)
                                                         : !outcome.obstacle.cause[0])
        abort();
    graph_release(&graph);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const Argument time = {OP_TIME, 1, NULL}, states = {OP_STATE, REALS, NULL};
    const Argument params = {OP_PARAM, REALS, NULL}, zeros = {OP_CONSTANT, REALS, NULL};
    Text text = {0};
    Program program = {0};
    text_append(&text, data, size);
    if (program_parse(&program, text_get(&text))) {
        trace(&program, &(Invocation){"initial", TYPE_F64, {zeros, zeros}, 2, MAX_STEPS, 0});
        trace(&program, &(Invocation){"prepare", TYPE_F64, {params}, 1, MAX_STEPS, 0});
        trace(&program, &(Invocation){"rhs", TYPE_F64, {time, states, params, zeros}, 4, MAX_STEPS, 0});
    }
    program_free(&program);
    text_free(&text);
    return 0;
}

/* Repeats on the host what the kernels do to start a trajectory. */
#include "integrators/abi/inputs.h"
#include "plan/stages.h"

#include <string.h>

void plan_inputs(const Plan *plan, int64_t trajectory, double *row)
{
    for (int i = 0; i < plan->inputs.input_count; i++)
        row[i] = trajectory_input(&plan->inputs.inputs[i], &plan->inputs.streams, trajectory);
}

static double slot_value(const Plan *plan, int64_t slot, int64_t trajectory, int64_t agent)
{
    const InputsLaunch *listed = &plan->inputs;
    const int source = plan->sources[slot];
    if (source >= FROM_AGENT_COLUMN_0)
        return agent_input(&listed->inputs[listed->input_count + source - FROM_AGENT_COLUMN_0],
                           &listed->streams, trajectory, agent);
    return source >= 0 ? trajectory_input(&listed->inputs[source], &listed->streams, trajectory)
                       : plan->values[slot];
}

void plan_start(const Plan *plan, int64_t trajectory, int64_t agent, double *params, double *prepared,
                double *state)
{
    plan_shifted_start(plan, (Shift){0}, trajectory, agent, params, prepared, state);
}

void plan_shifted_start(const Plan *plan, Shift shift, int64_t trajectory, int64_t agent, double *params,
                        double *prepared, double *state)
{
    const shoal_hooks *hooks = shoal_model_hooks(plan->view.model);
    const int64_t count = shoal_model_count(plan->view.model, SHOAL_PARAM);
    const int64_t states = shoal_model_count(plan->view.model, SHOAL_STATE);
    double own[SHOAL_MAX_PARAMS];
    prepared = prepared ? prepared : own;
    for (int64_t i = 0; i < count; i++)
        prepared[i] = params[i] = slot_value(plan, i, trajectory, agent);
    if (shift.change != 0 && shift.slot < count)
        prepared[shift.slot] = params[shift.slot] += shift.change;
    if (hooks->prepare)
        hooks->prepare(prepared);
    if (!state)
        return;
    memset(state, 0, (size_t)states * sizeof *state);
    if (hooks->initial)
        hooks->initial(prepared, state);
    for (int64_t i = 0; i < states; i++)
        if (plan->sources[count + i] != FROM_MODEL)
            state[i] = slot_value(plan, count + i, trajectory, agent);
    if (shift.change != 0 && shift.slot >= count)
        state[shift.slot - count] += shift.change;
}

double plan_end(const Plan *plan, int64_t trajectory)
{
    const int column = plan->launch.t1_column;
    return column < 0 ? plan->view.t1
                      : trajectory_input(&plan->inputs.inputs[column], &plan->inputs.streams, trajectory);
}

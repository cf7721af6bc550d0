/* The ensemble: its size and shard, its random streams, and where each input comes from. */
#include "integrators/abi/inputs.h"
#include "plan/stages.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { AGREEMENT_GROUP = 32 };

/* No normal sample lies further from its mean, in standard deviations. */
static const double normal_limit = 6.77;

static bool is_per_agent(const Assignment *assignment)
{
    return assignment->origin == ORIGIN_AGENT_COLUMN || assignment->origin == ORIGIN_AGENT_SAMPLE;
}

static bool is_sweep(const Assignment *assignment)
{
    return assignment->origin == ORIGIN_LINEAR || assignment->origin == ORIGIN_LOG ||
           assignment->origin == ORIGIN_LIST;
}

static Input describe_sample(const Assignment *assignment)
{
    const double a = assignment->a, b = assignment->b;
    Input input = {.kind = INPUT_UNIFORM + (int32_t)assignment->distribution,
                   .first = fmin(a, b),
                   .last = fmax(a, b),
                   .origin = a,
                   .slope = b};
    if (assignment->distribution == SHOAL_LOGUNIFORM)
        input.origin = shoal_log_f64(fabs(a));
    if (assignment->distribution <= SHOAL_LOGUNIFORM)
        input.slope =
            (assignment->distribution == SHOAL_LOGUNIFORM ? shoal_log_f64(fabs(b)) : b) - input.origin;
    return input;
}

static Input describe_input(const Assignment *assignment)
{
    const double a = assignment->a, b = assignment->b;
    Input input = {.kind = INPUT_LIST, .count = assignment->list.count, .list = assignment->list.values};
    if (assignment->origin == ORIGIN_SAMPLE || assignment->origin == ORIGIN_AGENT_SAMPLE)
        input = describe_sample(assignment);
    if (assignment->origin == ORIGIN_LINEAR)
        input = (Input){.kind = INPUT_LINEAR,
                        .count = assignment->count,
                        .first = a,
                        .last = b,
                        .origin = a,
                        .slope = b - a};
    if (assignment->origin == ORIGIN_LOG) {
        input = (Input){.kind = INPUT_LOG,
                        .count = assignment->count,
                        .first = a,
                        .last = b,
                        .origin = shoal_log_f64(fabs(a))};
        input.slope = shoal_log_f64(fabs(b)) - input.origin;
    }
    return input;
}

/* A sample's key is its slot. In a continued run, whose model may have other parameters, a name keeps the key
 * that it had, and a new one avoids those. */
static int32_t sample_key(const Settings *settings, int64_t slot)
{
    const char *label = settings_slot_label(settings, slot), *keys = settings->continuation.sample_keys;
    int64_t unused = SHOAL_MAX_PARAMS + SHOAL_MAX_STATES + 1;
    bool taken = false;
    for (const char *line = keys, *space = NULL; line && (space = strchr(line, ' '));) {
        char *end = NULL;
        const int64_t key = min_i64(max_i64(strtoll(space, &end, 10), 0), INT32_MAX / 2);
        if ((size_t)(space - line) == strlen(label) && !strncmp(line, label, strlen(label)))
            return (int32_t)key;
        taken |= key == slot;
        unused = max_i64(unused, key + 1);
        line = strchr(end, '\n');
        line = line ? line + 1 : NULL;
    }
    return (int32_t)(taken ? unused + slot : slot);
}

void input_range(const Input *input, double *low, double *high)
{
    *low = fmin(input->first, input->count == 1 ? input->first : input->last);
    *high = fmax(input->first, input->count == 1 ? input->first : input->last);
    if (input->kind == INPUT_NORMAL || input->kind == INPUT_LOGNORMAL) {
        *low = input->origin - normal_limit * input->slope;
        *high = input->origin + normal_limit * input->slope;
    }
    if (input->kind == INPUT_LOGNORMAL) {
        *low = exp(*low);
        *high = exp(*high);
    }
    for (int64_t i = 0; input->kind == INPUT_LIST && i < input->count; i++) {
        *low = i == 0 || input->list[i] < *low ? input->list[i] : *low;
        *high = i == 0 || input->list[i] > *high ? input->list[i] : *high;
    }
}

/* Says where a slot's value comes from, and checks that the arithmetic can hold it. */
static shoal_code bind_slot(Plan *plan, const Assignment *assignment, const Input *input, int source)
{
    const int64_t t1_slot =
        shoal_model_count(plan->view.model, SHOAL_PARAM) + shoal_model_count(plan->view.model, SHOAL_STATE);
    const char *label = settings_slot_label(plan->settings, assignment->slot);
    if (input && !isfinite(input->slope * (double)max_i64(input->count, 1)))
        return REFUSE("the range of %s is too wide to compute", label);
    if (assignment->slot < t1_slot) {
        plan->sources[assignment->slot] = (int16_t)source;
        plan->values[assignment->slot] = input ? 0 : assignment->a;
    } else if (input && plan->view.agents) {
        return REFUSE("t1 cannot vary on a network, where all realisations exchange at the same times");
    } else if (input) {
        plan->launch.t1_column = source;
    } else {
        plan->view.t1 = assignment->a;
    }
    return SHOAL_OK;
}

/* Lists the inputs of trajectories, or of agents, after those already listed. */
static shoal_code list_inputs(Plan *plan, bool per_agent, Input *inputs, const char **labels, int32_t *count)
{
    const Settings *settings = plan->settings;
    for (int64_t i = 0; i < settings->assignment_count; i++) {
        const Assignment *assignment = &settings->assignments[i];
        if (is_per_agent(assignment) != per_agent)
            continue;
        if (assignment->origin == ORIGIN_VALUE) {
            TRY(bind_slot(plan, assignment, NULL, FROM_VALUE));
            continue;
        }
        inputs[*count] = describe_input(assignment);
        if (inputs[*count].kind > INPUT_LIST)
            inputs[*count].key = sample_key(settings, assignment->slot);
        labels[*count] = settings_slot_label(settings, assignment->slot);
        if (assignment->origin == ORIGIN_AGENT_COLUMN && assignment->list.count != plan->view.agents)
            return REFUSE("the agent table has %" PRId64 " rows of %s, but the network has %" PRId64
                          " agents",
                          assignment->list.count, labels[*count], plan->view.agents);
        TRY(bind_slot(plan, assignment, &inputs[*count], *count + (per_agent ? FROM_AGENT_COLUMN_0 : 0)));
        plan->view.table_columns += assignment->origin == ORIGIN_COLUMN;
        ++*count;
    }
    return SHOAL_OK;
}

/* Gives each axis its stride, from the fastest to the table's rows. */
static shoal_code lay_out_grid(Plan *plan, Input *inputs)
{
    const Settings *settings = plan->settings;
    shoal_plan *view = &plan->view;
    shoal_axis *sweeps = NULL;
    TAKE(sweeps, plan, settings->assignment_count);
    for (int64_t i = 0; i < settings->assignment_count; i++)
        if (is_sweep(&settings->assignments[i]))
            sweeps[view->sweep_count++] =
                (shoal_axis){settings_slot_label(settings, settings->assignments[i].slot),
                             describe_input(&settings->assignments[i]).count};
    view->sweeps = sweeps;
    view->repeats = settings->repeats;
    view->points = 1;
    for (int64_t i = view->input_count - 1; i >= 0; i--) {
        inputs[i].stride = times_capped(view->points, view->repeats);
        if (inputs[i].kind <= INPUT_LIST && (i >= plan->view.table_columns || i == 0))
            view->points = times_capped(view->points, inputs[i].count);
        if (i < plan->view.table_columns && inputs[i].count != inputs[0].count)
            return REFUSE("the table's columns differ in length: %s has %" PRId64
                          " rows, and %s has %" PRId64,
                          view->inputs[0], inputs[0].count, view->inputs[i], inputs[i].count);
    }
    if (plan->view.table_columns == 0 && view->id_count > 0)
        view->points = times_capped(view->points, view->id_count);
    view->trajectories = times_capped(view->points, view->repeats);
    view->id_stride = view->trajectories / max_i64(view->id_count, 1);
    if (view->points > SHOAL_MAX_POINTS)
        return REFUSE("the grid has more than the limit of %" PRId64 " points", SHOAL_MAX_POINTS);
    if (view->trajectories > SHOAL_MAX_TRAJECTORIES)
        return REFUSE("the ensemble has more than the limit of %" PRId64 " trajectories",
                      SHOAL_MAX_TRAJECTORIES);
    return SHOAL_OK;
}

static shoal_code name_streams(Plan *plan)
{
    const Settings *settings = plan->settings;
    const Continuation *earlier = &settings->continuation;
    Streams streams = {settings->seed, settings->seed, settings->repeats, 0, settings->common_noise, 1};
    if (earlier->read) {
        /* The generator's counter has no bits to spare, so a continued run gets a key derived from the
         * seed. */
        const shoal_block key =
            shoal_philox((shoal_block){{(uint32_t)earlier->epoch, UINT32_MAX, 0, 0}}, settings->seed);
        if (earlier->points < 1 || earlier->setup_points < 1 || plan->view.points % earlier->points != 0)
            return REFUSE("the archive to continue has %" PRId64 " points, and this run has %" PRId64,
                          earlier->points, plan->view.points);
        streams.copies = plan->view.points / earlier->setup_points;
        streams.setup_seed = earlier->setup_seed;
        streams.noise_seed = (uint64_t)key.word[1] << 32 | key.word[0];
    }
    while (INT64_C(1) << streams.agent_bits < plan->view.agents)
        streams.agent_bits++;
    if (plan->view.points > SHOAL_MAX_POINTS >> streams.agent_bits)
        return REFUSE("with %" PRId64 " agents there are random streams for at most %" PRId64 " points",
                      plan->view.agents, SHOAL_MAX_POINTS >> streams.agent_bits);
    plan->launch.streams = plan->inputs.streams = streams;
    return SHOAL_OK;
}

void plan_shard(const Plan *plan, int64_t index, int64_t shards, int64_t *first, int64_t *count)
{
    const int64_t total = plan->view.trajectories, blocks = divide_up(total, plan->batch_alignment);
    const int64_t each = blocks / shards, extra = blocks % shards;
    *first = min_i64(total, (index * each + min_i64(index, extra)) * plan->batch_alignment);
    *count = min_i64(total - *first, (each + (index < extra)) * plan->batch_alignment);
}

static shoal_code choose_shard(Plan *plan)
{
    const Settings *settings = plan->settings;
    const Continuation *earlier = &settings->continuation;
    shoal_plan *view = &plan->view;
    plan->batch_alignment = settings->warp_agreement ? AGREEMENT_GROUP : 1;
    plan_shard(plan, settings->shard, settings->shards, &view->first, &view->count);
    if (divide_up(view->trajectories, plan->batch_alignment) < settings->shards)
        return REFUSE("%" PRId64 " trajectories are too few for %" PRId64 " shards%s", view->trajectories,
                      settings->shards, settings->warp_agreement ? " of whole groups of 32" : "");
    if (!earlier->read)
        return SHOAL_OK;
    int64_t first = 0, count = 0;
    plan_earlier_range(plan, view->first, view->count, &first, &count);
    if (first < earlier->first || first + count > earlier->first + earlier->count)
        return REFUSE("the archive to continue holds trajectories %" PRId64 " to %" PRId64
                      ", but this run needs %" PRId64 " to %" PRId64,
                      earlier->first, earlier->first + earlier->count - 1, first, first + count - 1);
    return SHOAL_OK;
}

shoal_code plan_ensemble(Plan *plan)
{
    const Settings *settings = plan->settings;
    const int64_t slots =
        shoal_model_count(settings->model, SHOAL_PARAM) + shoal_model_count(settings->model, SHOAL_STATE);
    Input *inputs = NULL;
    const char **labels = NULL;
    TAKE(inputs, plan, settings->assignment_count);
    TAKE(labels, plan, settings->assignment_count);
    TAKE(plan->values, plan, slots);
    TAKE(plan->sources, plan, slots);
    for (int64_t slot = 0; slot < slots; slot++)
        plan->sources[slot] = FROM_MODEL;
    if (shoal_model_hooks(settings->model)->defaults)
        shoal_model_hooks(settings->model)->defaults(plan->values);
    plan->view.t0 = settings->t0;
    plan->view.t1 = settings->t1;
    plan->launch.t1_column = -1;

    InputsLaunch *listed = &plan->inputs;
    TRY(list_inputs(plan, false, inputs, labels, &listed->input_count));
    TRY(list_inputs(plan, true, inputs + listed->input_count, labels + listed->input_count,
                    &listed->agent_input_count));
    if (listed->input_count + listed->agent_input_count > SHOAL_MAX_INPUTS)
        return REFUSE("more than the limit of %d values vary", SHOAL_MAX_INPUTS);
    listed->inputs = inputs;
    listed->agents = plan->launch.agents;
    plan->view.inputs = labels;
    plan->view.agent_inputs = labels + listed->input_count;
    plan->view.input_count = plan->launch.input_count = listed->input_count;
    plan->view.agent_input_count = plan->launch.agent_input_count = listed->agent_input_count;

    TRY(lay_out_grid(plan, inputs));
    TRY(name_streams(plan));
    return choose_shard(plan);
}

#include "society.h"

#include <inttypes.h>
#include <stdlib.h>

Society society_open(const Run *run, int64_t trajectory)
{
    const shoal_hooks *hooks = shoal_model_hooks(run->model);
    Society society = {.run = run, .trajectory = trajectory, .rule = hooks->exchange};
    assert_ok(shoal_solver_plan(run->solver, &society.plan));
    assert_ok(shoal_solver_get_network(run->solver, trajectory, &society.network));
    society.state_count = shoal_model_count(run->model, SHOAL_STATE);
    society.param_count = shoal_model_count(run->model, SHOAL_PARAM);
    society.states = calloc((size_t)(society.plan->agents * society.state_count), sizeof(double));
    society.params = calloc((size_t)(society.plan->agents * society.param_count + 1), sizeof(double));
    if (!society.states || !society.params)
        abort();
    for (int64_t agent = 0; agent < society.plan->agents; agent++) {
        double *params = society.params + agent * society.param_count;
        assert_ok(shoal_solver_get_start(run->solver, trajectory, agent, params,
                                         society.states + agent * society.state_count, NULL));
        if (hooks->prepare)
            hooks->prepare(params);
    }
    return society;
}

void society_close(Society *society)
{
    free(society->states);
    free(society->params);
}

/* -1 for an isolated agent. */
static int64_t draw_neighbour(const shoal_network *network, int64_t agent, shoal_random *rng)
{
    if (network->kind == SHOAL_NETWORK_COMPLETE) {
        const int64_t other = shoal_random_index(rng, (uint32_t)network->agents - 1);
        return other < agent ? other : other + 1;
    }
    const int64_t first = network->offsets[agent], degree = network->offsets[agent + 1] - first;
    return degree ? network->neighbours[first + shoal_random_index(rng, (uint32_t)degree)] : -1;
}

void society_sweep(Society *society, int64_t sweep)
{
    const int64_t states = society->state_count, params = society->param_count;
    for (int64_t i = 0; i < society->plan->agents; i++) {
        shoal_random rng;
        assert_ok(shoal_solver_get_game(society->run->solver, society->trajectory, i, sweep, &rng));
        const int64_t j = draw_neighbour(&society->network, i, &rng);
        if (j >= 0)
            society->rule(society->states + i * states, society->states + j * states,
                          society->params + i * params, society->params + j * params, &rng);
    }
}

void assert_society(const Society *society, int64_t save, double tolerance)
{
    const shoal_plan *plan = society->plan;
    const shoal_results *results = society->run->results;
    const int64_t row = society->trajectory - results->first;
    const int64_t width = save < 0 ? society->state_count : plan->component_count;
    const double *found = save < 0 ? results->state_end + row * plan->agents * width
                                   : results->state + (row * plan->time_count + save) * plan->agents * width;
    for (int64_t agent = 0; agent < plan->agents; agent++) {
        for (int64_t k = 0; k < society->state_count; k++) {
            const double got = found[agent * width + k],
                         want = society->states[agent * society->state_count + k];
            if (tolerance > 0 ? !(fabs(got - want) <= tolerance)
                              : shoal_bits_f64(got) != shoal_bits_f64(want))
                fail_msg("realisation %" PRId64 ", save %" PRId64 ", agent %" PRId64 ", state %" PRId64
                         ": %.17g, but the serial loop gives %.17g",
                         society->trajectory, save, agent, k, got, want);
        }
    }
}

void assert_serial(const Run *run, Rule rule)
{
    for (int64_t row = 0; row < run->results->count; row++) {
        Society society = society_open(run, run->results->first + row);
        const shoal_plan *plan = society.plan;
        if (rule)
            society.rule = rule;
        int64_t sweep = 0;
        for (int64_t save = 0; save < plan->time_count; save++) {
            const double due = floor(fabs(plan->times[save] - plan->t0) / plan->exchange_every + 1e-9);
            while (sweep < (int64_t)due)
                society_sweep(&society, sweep++);
            assert_society(&society, save, 0);
        }
        while (sweep < plan->exchanges)
            society_sweep(&society, sweep++);
        assert_society(&society, -1, 0);
        assert_int_equal(run->results->status[row], SHOAL_SUCCESS);
        assert_near(run->results->t_end[row], plan->t1, 0);
        society_close(&society);
    }
}

/* Takes a batch of realisations to its end: stepping and games in turn, then outcomes and population figures.
 */
#include "agents/parts.h"
#include "base/error.h"
#include "base/util.h"
#include "integrators/abi/instants.h"

#include <math.h>
#include <stdlib.h>

enum { FOLD = 32 }; /* outcomes that one worker combines */

struct Agents {
    const Plan *plan;
    Networks networks;
    Coupled coupled;
    Games games;
    Population population;
    Kernel flag_failures, gather_strands, fold_strands, gather_rows, erase_unreached;
};

/* The arguments of a batch's kernels, which divide its scratch memory between them. */
typedef struct Work {
    Launch stepping;
    NetworksLaunch networks;
    GamesLaunch games;
    OutcomesLaunch outcomes;
    PopulationLaunch population;
} Work;

static void lay_out_work(Work *work, const Plan *plan, const Stepper *stepper, Partition *partition)
{
    const int64_t agents = plan->view.agents;
    Launch *stepping = &work->stepping;
    stepping->status = take_part(partition, agents, sizeof(uint8_t));
    stepping->t_end = take_part(partition, agents, sizeof(double));
    stepping->accepted = take_part(partition, agents, sizeof(int64_t));
    stepping->rejected = take_part(partition, agents, sizeof(int64_t));
    stepping->suspended = take_part(partition, agents, (size_t)stepper->suspended_bytes);
    stepping->agent_params =
        take_part(partition, agents * shoal_model_count(plan->view.model, SHOAL_PARAM), sizeof(double));
    work->networks = networks_lay_out(plan, partition);
    work->games = games_lay_out(plan, partition);
    work->outcomes.partial = take_part(partition, divide_up(agents, FOLD), sizeof(Outcome));
    work->outcomes.halts = take_part(partition, 1, sizeof(uint64_t));
    work->outcomes.reached = take_part(partition, 1, sizeof(int64_t));
    work->population = population_lay_out(plan, partition);
}

int64_t agents_scratch_bytes(const Plan *plan, const Stepper *stepper)
{
    Work work;
    Partition partition = {0};
    lay_out_work(&work, plan, stepper, &partition);
    return partition.row_bytes;
}

int64_t agents_stage_bytes(const Plan *plan, const Stepper *stepper)
{
    Partition partition = {0};
    if (plan_is_coupled(plan))
        (void)coupled_lay_out(stepper, &partition);
    return partition.row_bytes;
}

/* The coupling has its own copy of a given network. */
static bool needs_links(const Plan *plan)
{
    return plan->view.exchanges > 0 || (plan_is_coupled(plan) && !plan->incoming.offsets);
}

shoal_code agents_prepare(Agents **agents, const Plan *plan, Device *device)
{
    if (!*agents && !(*agents = calloc(1, sizeof **agents)))
        return FAIL_MEMORY();
    Agents *own = *agents;
    own->plan = plan;
    if (plan->view.exchanges > 0)
        TRY(games_prepare(&own->games, plan, device));
    if (needs_links(plan))
        TRY(networks_prepare(&own->networks, plan, device));
    TRY(coupled_prepare(&own->coupled, plan, device));
    TRY(population_prepare(&own->population, device));
    TRY(realisation_kernel(device, "flag_failures", &own->flag_failures));
    TRY(realisation_kernel(device, "gather_strands", &own->gather_strands));
    TRY(realisation_kernel(device, "fold_strands", &own->fold_strands));
    TRY(realisation_kernel(device, "gather_rows", &own->gather_rows));
    return realisation_kernel(device, "erase_unreached", &own->erase_unreached);
}

void agents_free(Agents *agents, Device *device)
{
    if (agents) {
        networks_release(&agents->networks, device);
        buffer_release(device, &agents->coupled.links);
    }
    free(agents);
}

static void describe_games(GamesLaunch *games, const Launch *stepping)
{
    games->streams = stepping->streams;
    games->first = stepping->first;
    games->count = stepping->count;
    games->agents = (uint32_t)stepping->agents;
    games->states = stepping->state_end;
    games->params = stepping->agent_params;
    games->cancel = stepping->cancel;
}

static void describe_outcomes(Work *work, const Job *job)
{
    const Launch *stepping = &work->stepping;
    OutcomesLaunch *outcomes = &work->outcomes;
    outcomes->t0 = stepping->timeline.t0;
    outcomes->t1 = stepping->timeline.t1;
    outcomes->exchange_every = stepping->timeline.exchange_every;
    outcomes->count = stepping->count;
    outcomes->agents = stepping->agents;
    outcomes->strands = divide_up(stepping->agents, FOLD);
    outcomes->states = shoal_model_count(job->plan->view.model, SHOAL_STATE);
    outcomes->save_count = stepping->save_count;
    outcomes->state_width = stepping->state_width;
    outcomes->watched_width = stepping->watched_width;
    outcomes->saves = stepping->saves;
    outcomes->save_times = stepping->save_times;
    outcomes->of_agents =
        (OutcomeArrays){stepping->status, stepping->t_end, stepping->accepted, stepping->rejected};
    outcomes->of_rows = (OutcomeArrays){job->fields[FIELD_STATUS], job->fields[FIELD_T_END],
                                        job->fields[FIELD_ACCEPTED], job->fields[FIELD_REJECTED]};
    outcomes->failed = work->games.failed;
    outcomes->failed_exchange = work->games.failed_exchange;
    outcomes->state = stepping->state;
    outcomes->watched = stepping->watched;
    outcomes->state_end = stepping->state_end;
}

static double instant_of(const Plan *plan, int64_t exchange)
{
    return (double)(exchange + 1) * plan->view.exchange_every;
}

static bool precedes(const Plan *plan, double a, double b) { return !has_reached(plan->view.t0, a, b); }

/* How many exchanges lie at or before an elapsed time. */
static int64_t exchanges_by(const Plan *plan, double elapsed)
{
    int64_t count = (int64_t)fmin(elapsed / plan->view.exchange_every + 1, (double)plan->view.exchanges);
    while (count > 0 && precedes(plan, elapsed, instant_of(plan, count - 1)))
        count--;
    return count;
}

/* The last exchange that can be played in one go with `exchange`. Where nothing but games changes the agents,
 * that is the last one before the next save. `save` counts the saves that precede the exchanges so far. */
static int64_t last_of_series(const Plan *plan, int64_t exchange, int64_t *save)
{
    if (plan->view.method || plan_is_coupled(plan))
        return exchange;
    const double *saves = plan->launch.saves;
    while (*save < plan->view.time_count && precedes(plan, saves[*save], instant_of(plan, exchange)))
        ++*save;
    int64_t high = plan->view.exchanges - 1;
    while (*save < plan->view.time_count && exchange < high) {
        const int64_t middle = (exchange + high + 1) / 2;
        if (precedes(plan, saves[*save], instant_of(plan, middle)))
            high = middle - 1;
        else
            exchange = middle;
    }
    return high;
}

static shoal_code enqueue_steps(const Agents *agents, Job *job, const Stepper *stepper, Work *work)
{
    return plan_is_coupled(job->plan)
               ? coupled_enqueue(&agents->coupled, job, stepper, work->networks.links, &work->stepping)
               : stepper_enqueue(stepper, job->device, job->queue, &work->stepping);
}

static shoal_code enqueue_exchanges(const Agents *agents, Job *job, const Stepper *stepper, Work *work)
{
    const Plan *plan = job->plan;
    Launch *stepping = &work->stepping;
    work->games.links = work->networks.links;
    const int64_t first = exchanges_by(plan, stepping->since), end = exchanges_by(plan, stepping->until);
    for (int64_t exchange = first, save = 0; exchange < end; exchange += work->games.exchanges) {
        const int64_t last = min_i64(last_of_series(plan, exchange, &save), end - 1);
        stepping->pause = work->outcomes.pause = instant_of(plan, last);
        TRY(enqueue_steps(agents, job, stepper, work));
        TRY(job_launch_items(job, &agents->flag_failures, job->count * plan->view.agents, &work->outcomes));
        work->games.exchange = (uint32_t)exchange;
        work->games.exchanges = (uint32_t)(last + 1 - exchange);
        TRY(games_enqueue(&agents->games, job, &work->games));
        stepping->resuming = 1;
        /* Only forcing and coupling change parameters after the start. */
        if (plan->view.force_count == 0 && !plan_is_coupled(plan))
            stepping->agent_params = NULL;
    }
    return SHOAL_OK;
}

static shoal_code enqueue_outcomes(const Agents *agents, Job *job, OutcomesLaunch *outcomes)
{
    TRY(job_launch_items(job, &agents->gather_strands, job->count * outcomes->strands, outcomes));
    for (outcomes->live = outcomes->strands; outcomes->live > 1; outcomes->live = outcomes->kept) {
        outcomes->kept = divide_up(outcomes->live, FOLD);
        TRY(job_launch_items(job, &agents->fold_strands, job->count * outcomes->kept, outcomes));
    }
    TRY(job_launch_items(job, &agents->gather_rows, job->count, outcomes));
    return job_launch_items(job, &agents->erase_unreached, job->count * outcomes->strands, outcomes);
}

shoal_code agents_enqueue(Agents *agents, Device *device, int queue, const Stepper *stepper,
                          const Launch *launch, void *const *fields, void *scratch, void *stages)
{
    Job job = {agents->plan, device, queue, launch->first, launch->count, fields, 0, launch->resuming};
    Work work = {.stepping = *launch};
    lay_out_work(&work, job.plan, stepper, &(Partition){.base = scratch, .rows = job.count});
    if (plan_is_coupled(job.plan))
        work.stepping.coupled = coupled_lay_out(stepper, &(Partition){.base = stages, .rows = job.count});
    work.stepping.failed = work.games.failed;
    describe_games(&work.games, &work.stepping);
    describe_outcomes(&work, &job);

    if (!job.resuming) {
        TRY(device->ops->fill(device, queue, work.games.failed, 0, (size_t)job.count));
        TRY(device->ops->fill(device, queue, work.games.failed_exchange, 0,
                              (size_t)job.count * sizeof(uint32_t)));
        TRY(device->ops->fill(device, queue, work.outcomes.halts, 0, (size_t)job.count * sizeof(uint64_t)));
    }
    if (needs_links(job.plan))
        TRY(networks_enqueue(&agents->networks, &job, &work.networks));
    if (job.plan->view.exchanges > 0)
        TRY(enqueue_exchanges(agents, &job, stepper, &work));
    work.stepping.pause = INFINITY;
    work.stepping.agent_params = NULL;
    TRY(enqueue_steps(agents, &job, stepper, &work));
    TRY(enqueue_outcomes(agents, &job, &work.outcomes));
    return population_enqueue(&agents->population, &job, &work.population);
}

/* The kernels for agents that are coupled at every stage. A team takes a realisation through its segments as
 * driver/ takes a lane through those of a trajectory, with the same clock and controller. */
#include "abi/target.h"

#if SHOAL_N_WIENER
#define STAGES 0
#define FSAL 0
#define DENSE_STAGES 1
#define DENSE_DEGREE 1
#define ERROR_ORDER 0
#include "coupled/noisy.h"
#else
#include SHOAL_METHOD
#include "coupled/explicit.h"
#endif

#include "coupled/agents.h"
#include "driver/start.h"
#include "events/switches.h"

#if (SHOAL_INTERPOLATES ? DENSE_STAGES : STAGES + 1) > SHOAL_KEPT_STAGES
#error "src/device/stepper.c must leave room for more stages"
#endif

/* Attempts between looks at the cancel flag. */
#define CANCEL_PERIOD 256

INLINE Combination present_state(void)
{
    const Combination none = {0, 0, splat(0), 0};
    return none;
}

INLINE void set_status(Realisation *r, int32_t status)
{
    EACH_LANE (l)
        r->state.traj[l].status = status;
}

#if SHOAL_SWITCHES
/* A switch of any agent is one of the realisation. The shortest wait needs only its leading bits. */
INLINE int ask_agents(void *context, lanes near, lanes far, lanes way, int l, real *wait)
{
    Realisation *r = (Realisation *)context;
    const Moment at = {near, splat(0)};
    ints answers[2] = {splat_int(0), splat_int(~LOG_OF_INFINITY)};
    EACH_AGENTS(v, r)
    {
        Drives drives;
        lanes out[2];
        load_drives(r, v, at, &drives);
        CALL_COUPLED(switches, at, out, drives, far, &way, out, out);
        answers[0] = vselect_int(out[0] != splat(0), splat_int(1), answers[0]);
        answers[1] = ~vmin_int(~answers[1], log_lanes(out[1]));
    }
    agree_on_largest(&r->team, answers, 2);
    *wait = LANE(from_log(~answers[1]), l);
    return (int)LANE(answers[0], l);
}
#endif

INLINE void plan_realisation(Realisation *r, Instant end)
{
    const Launch *launch = &r->arguments->launch;
    LaneState *state = &r->state;
    Instant limit = end;
    next_switch_by(ask_agents, r, launch, state, 0, end, &limit);
    EACH_LANE_IN (l, all_or_none(1)) {
        state->traj[l].switches = state->traj[0].switches;
        plan_segment(launch, state, l, limit);
        avoid_switches(state, l);
    }
}

/* Passes the boundaries at t_base, and saves. Returns whether a segment follows in this launch. */
INLINE int pass_instant(Realisation *r, Instant end)
{
    const Launch *launch = &r->arguments->launch;
    LaneState *state = &r->state;
    const TrajectoryState *traj = state->traj;
    const int at_end = traj->t_base >= end.elapsed;
    EACH_LANE_IN (l, all_or_none(SHOAL_MOVES && !at_end))
        LANE(state->allowed, l) += pass_boundaries(&launch->timeline, &state->traj[l].passed, traj->t_base,
                                                   &state->traj[l].t_boundary) > 0;
    force_agents(r);
    const Moment now = {splat((real)instant_after(&launch->timeline, traj->t_base).time),
                        state->clock.t_offset};
    if (traj->status == STATUS_PENDING && must_pause(launch, state, 0, at_end)) {
        if (launch->agent_params)
            share_params(r, present_state(), now);
        return 0;
    }
    while (has_reached(launch->timeline.t0, traj->t_base, next_save(launch, traj)))
        save_agents(r, present_state(), now);
    if (traj->status == STATUS_PENDING && at_end)
        set_status(r, STATUS_SUCCESS);
    if (traj->status == STATUS_PENDING && SHOAL_MOVES && LANE(state->attempts, 0) >= LANE(state->allowed, 0))
        set_status(r, STATUS_TOO_MANY_STEPS);
    return traj->status == STATUS_PENDING && !is_at_window_end(launch, traj);
}

INLINE void save_in_step(Realisation *r, const Step *step)
{
    const Launch *launch = &r->arguments->launch;
    const TrajectoryState *traj = r->state.traj;
    int first = 1;
    for (; on_clock(launch, traj, next_save(launch, traj)) <= LANE(step->end.t_offset, 0); first = 0) {
        const double x =
            (next_save(launch, traj) - traj->t_base - LANE(step->begin.t_offset, 0)) / LANE(step->length, 0);
        double weights[INTERPOLANT_WEIGHTS];
        const Combination inside = interpolant_at(r, step, x, first, weights);
        save_agents(r, inside, moment_in(step, x));
    }
    for (int32_t v = r->team.rank; !first && v < r->vectors; v += r->team.size) {
        lanes y[MODEL_DIM];
        combine_rows(r, v, END_OF_STEP(step), y);
    }
}

INLINE void advance_realisation(Realisation *r, Step *step)
{
    LaneState *state = &r->state;
    if (SHOAL_INTERPOLATES)
        save_in_step(r, step);
    EACH_AGENTS(v, r)
    {
        EACH_MODEL_STATE (i) {
            *row_at(r, STATE_ROW(i), v) = *row_at(r, STAGE_ROW(i), v);
            if (FSAL)
                *row_at(r, SLOPE_ROW(0, i), v) = *row_at(r, SLOPE_ROW(STAGES, i), v);
        }
    }
    state->clock.t_offset = step->end.t_offset;
    if (SHOAL_ADAPTIVE)
        return;
    state->clock.steps_taken = step->number;
    state->accepted += splat_int(1);
    state->noise.interval += splat_int(1);
}

INLINE int is_cancelled(Realisation *r)
{
    if (LANE(r->state.attempts, 0) % CANCEL_PERIOD != CANCEL_PERIOD - 1)
        return 0;
    ints cancelled = splat_int(r->team.rank == 0 && *r->arguments->launch.cancel);
    agree_on_largest(&r->team, &cancelled, 1);
    return (int)LANE(cancelled, 0);
}

/* Steps until the segment ends, or the clock needs a new base. */
INLINE void take_segment(Realisation *r)
{
    const Launch *launch = &r->arguments->launch;
    LaneState *state = &r->state;
    Step step;
    restart_steps(r, &step);
    int arrived = 0, tiny = 0, cancelled = 0;
    while (!arrived && !tiny && !cancelled && LANE(state->attempts, 0) < LANE(state->allowed, 0)) {
        frame_step(launch, state, &step, step_end(launch, state, &step));
        attempt_realisation(r, &step);
        const mask reached = step.accepted & (step.end.t_offset >= state->clock.t_stop);
        if (LANE(step.accepted, 0))
            advance_realisation(r, &step);
        if (SHOAL_ADAPTIVE) {
            keep_log_h(state, &step, reached);
            update_controller(state, &step, step.accepted);
        }
        state->attempts += splat_int(1);
        arrived = LANE(reached, 0) != 0;
        tiny = SHOAL_ADAPTIVE ? LANE(step.tiny_step, 0) != 0 : !LANE(step.finite, 0);
        cancelled = is_cancelled(r);
    }
    EACH_LANE (l) {
        if (arrived)
            set_base(state, l, state->traj[l].segment_end);
        else
            rebase_clock(state, l);
    }
    if (cancelled)
        set_status(r, STATUS_TOO_MANY_STEPS);
    else if (!arrived && tiny &&
             (!SHOAL_ADAPTIVE || LANE(state->control.log_h, 0) < LANE(state->control.log_h_min, 0)))
        set_status(r, LANE(step.finite, 0) ? STATUS_STEP_TOO_SMALL : STATUS_NON_FINITE);
}

/* A model that only exchanges waits for the next save, pause or end. */
INLINE void wait_for_instant(Realisation *r, Instant end)
{
    const Launch *launch = &r->arguments->launch;
    const double next = next_wait(launch, r->state.traj);
    EACH_LANE (l)
        set_base(&r->state, l, has_reached(launch->timeline.t0, next, end.elapsed) ? end.elapsed : next);
}

INLINE void integrate_realisation(const Arguments *arguments, int64_t row, Team team, char *memory,
                                  int on_chip)
{
    const Launch *launch = &arguments->launch;
    Realisation own, *r = &own;
    r->arguments = arguments, r->team = team, r->memory = memory, r->row = row, r->on_chip = on_chip;
    r->agents = (int32_t)launch->agents;
    r->vectors = (int32_t)(launch->coupled.padded / LANES);
    clear_lanes(arguments, &r->state);
    EACH_LANE_IN (l, all_or_none(1)) {
        reset_trajectory(launch, &r->state, l, (uint32_t)item_of(r, 0));
        set_stream(launch, &r->state, l);
        forget_switch(&r->state, l);
    }
    if (is_abandoned(launch, r->state.traj))
        return;
    const int waited_for = SHOAL_WINDOWS         ? awaited_by(launch, r->state.traj)
                           : is_resuming(launch) ? FOR_GAMES
                                                 : FOR_START;
    EACH_LANE_IN (l, all_or_none(waited_for != FOR_START)) {
        (void)transfer_lane(launch, &r->state, l, 0, waited_for);
        if (SHOAL_WINDOWS && waited_for == FOR_WINDOW)
            r->state.traj[l].passed.stops = 0;
        else if (SHOAL_WINDOWS)
            set_base(&r->state, l, r->state.traj[l].t_base);
    }
    find_links(r);
    if (!start_agents(r, waited_for))
        set_status(r, STATUS_NON_FINITE);
    if (TOTALS > SHOAL_N_STAGED_TOTALS) {
        const Moment any = {splat(0), splat(0)}; /* only the totals that never change are kept */
        find_totals(r, FOR_OUTPUT, present_state(), any);
        wait_for_team(&r->team);
    }
    const Instant end = instant_at_time(&launch->timeline, launch->timeline.t1);
    while (pass_instant(r, end)) {
        if (!SHOAL_MOVES) {
            wait_for_instant(r, end);
            continue;
        }
        plan_realisation(r, end);
        take_segment(r);
    }
    const double elapsed = r->state.traj[0].t_base;
    const int waits =
        r->state.traj[0].status == STATUS_PENDING && SHOAL_WINDOWS && !must_pause(launch, &r->state, 0, 0);
    release_agents(r, waits ? FOR_WINDOW : FOR_GAMES,
                   elapsed >= end.elapsed ? end.time
                   : waits                ? launch->until_time
                                          : instant_after(&launch->timeline, elapsed).time);
}

#if ON_GPU
#ifdef SHOAL_INDIRECT
#define COUPLED_KERNEL(name) INDIRECT_KERNEL(name, Arguments, __launch_bounds__(SHOAL_BLOCK, 1))
#else
#define COUPLED_KERNEL(name) BOUNDED_KERNEL(name, Arguments, __launch_bounds__(SHOAL_BLOCK, 1))
#endif

extern __shared__ __align__(16) char chip_memory[];

/* A block for each realisation, which lies in its shared memory. */
COUPLED_KERNEL(integrate_on_chip)
{
    Signals *signals = (Signals *)(chip_memory + arguments->launch.coupled.bytes);
    const Team team = {(int32_t)threadIdx.x, (int32_t)blockDim.x, 1, 0, 0, signals};
    if (threadIdx.x < sizeof(Signals) / sizeof(uint32_t))
        ((uint32_t *)signals)[threadIdx.x] = 0;
    __syncthreads();
    integrate_realisation(arguments, blockIdx.x, team, chip_memory, 1);
}

COUPLED_KERNEL(integrate)
{
    const CoupledLaunch *coupled = &arguments->launch.coupled;
    const int32_t blocks = coupled->blocks, rank = (int32_t)(blockIdx.x % blocks * blockDim.x + threadIdx.x);
    for (int64_t row = blockIdx.x / blocks; row < arguments->launch.count; row += gridDim.x / blocks) {
        const Team team = {rank, blocks * (int32_t)blockDim.x, blocks, 0, 0, coupled->signals + row};
        integrate_realisation(arguments, row, team, coupled->memory + row * coupled->bytes, 0);
    }
}
#else
/* A thread uses the same memory for all its realisations. */
KERNEL(integrate, Arguments)
{
    const Launch *launch = &arguments->launch;
    for (int64_t row = 0;
         (row = (int64_t)atomic_add(launch->next_item, 1)) < launch->count && !*launch->cancel;) {
        const Team team = {0, 1, 1, 0, 0, launch->coupled.signals + row};
        integrate_realisation(arguments, row, team,
                              launch->coupled.memory + worker.index * launch->coupled.bytes, 0);
    }
}
#endif

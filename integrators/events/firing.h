/* What happens at an event: it is counted and recorded, and the model's handler is called. */
#ifndef SHOAL_EVENTS_FIRING_H
#define SHOAL_EVENTS_FIRING_H

#include "events/arming.h"
#include "events/shifts.h"

/* Events accumulate when this many in a row leave the time where it was, to within rounding. */
#define MAX_STALLS 100

/* Returns whether --stop-after ends the trajectory. */
INLINE int count_event(const Launch *launch, LaneState *state, int l, int e, const Sample *sample)
{
    const EventOutput *output = &launch->events[e];
    const int32_t record = state->events.counts[e][l]++ - output->skip;
    if (record >= 0 && record < output->records) {
        const int64_t row = (int64_t)state->traj[l].item * output->records + record;
        output->time[row] = sample->time;
        EACH_MODEL_STATE (i)
            output->state[row * MODEL_DIM + i] = storable(sample->y[i]);
        real observed[NONEMPTY(SHOAL_N_OBSERVABLES)];
        evaluate_at(OBSERVED, sample, observed);
        EACH_INDEX (i, SHOAL_N_OBSERVABLES)
            if (output->observables)
                output->observables[row * SHOAL_N_OBSERVABLES + i] = storable(observed[i]);
    }
    return state->events.counts[e][l] == output->stop_after;
}

INLINE void finish_events(const Launch *launch, const LaneState *state, int l)
{
    EACH_INDEX (e, EVENTS) {
        const EventOutput *output = &launch->events[e];
        const int32_t recorded = state->events.counts[e][l] - output->skip;
        output->count[state->traj[l].item] = state->events.counts[e][l];
        ROLLED
        for (int32_t record = recorded > 0 ? recorded : 0; record < output->records; record++) {
            const int64_t row = (int64_t)state->traj[l].item * output->records + record;
            output->time[row] = missing();
            EACH_MODEL_STATE (i)
                output->state[row * MODEL_DIM + i] = missing();
            EACH_INDEX (i, SHOAL_N_OBSERVABLES)
                if (output->observables)
                    output->observables[row * SHOAL_N_OBSERVABLES + i] = missing();
        }
    }
}

/* A handler that turns an event back, as a floor does a ball, makes the far side a barrier. If the event
 * leaves zero on that side all the same, the bounces have become too small to resolve. Only a crossing whose
 * rate is clear both before and after the handler lifts a barrier. Returns whether an event has been turned
 * back. */
INLINE int set_barriers(const Launch *launch, LaneState *state, const Step *step, int l, const Probe *before,
                        const Probe *after, const real *crossed, const real *variance)
{
    Rates was = {{0}, {0}}, is = was;
    Probe probe = *before;
    ROLLED
    for (int turn = 0; turn < 2; turn++) {
        was = is;
        find_rates(launch, state, step, l, &probe, &is);
        probe = *after;
    }
    int any = 0;
    EACH_INDEX (e, EVENTS) {
        const int changed = is.of[e] != was.of[e], barred = LANE(state->events.barriers[e], l) == crossed[e];
        const int came = was.of[e] * crossed[e] > was.doubt[e], goes = is.of[e] * crossed[e] > is.doubt[e];
        const int turned = variance[e] == 0 && ((changed && !goes) || (barred && !came));
        if (crossed[e] != 0 || changed)
            LANE(state->events.barriers[e], l) = turned ? crossed[e] : 0;
        any |= turned && crossed[e] != 0;
    }
    return any;
}

/* For a trajectory that ends at a bounce, what the handler left alone goes back to just before the zero. A
 * run that continues from this state, and knows nothing else, then finds the event on its right side. */
INLINE void step_back(const Probe *near, const Probe *far, Probe *after)
{
    EACH_MODEL_STATE (i)
        after->sample.y[i] = after->sample.y[i] == far->sample.y[i] ? near->sample.y[i] : after->sample.y[i];
}

/* Returns whether the handler changed the state. */
INLINE int call_handler(TrajectoryState *traj, const Probe *before, Probe *after, const real *crossed)
{
    int changed = 0, finite = 1;
    *after = *before;
#if SHOAL_HAS_ON_EVENT
    if (on_event((real)after->sample.time, (State *)after->sample.y, (const Params *)after->sample.p,
                 (const Events *)crossed) != SHOAL_CONTINUE)
        traj->status = STATUS_STOPPED;
    EACH_MODEL_STATE (i) {
        changed |= after->sample.y[i] != before->sample.y[i];
        finite &= is_finite(after->sample.y[i]);
    }
#endif
    (void)crossed;
    if (!finite)
        traj->status = STATUS_NON_FINITE;
    return changed;
}

INLINE void cut_step(Step *step, int l, const Probe *probe)
{
    LANE(step->cut, l) = YES;
    LANE(step->reach, l) = probe->x;
    EACH_STATE (i)
        LANE(step->y[i], l) = probe->sample.y[i];
}

/* A step far longer than the flight between two bounces would feed them with its rounding errors, for ever.
 */
INLINE void count_jump(LaneState *state, Step *step, int l, double elapsed, int turned)
{
    const double flight = elapsed - state->events.last_jump[l],
                 instant = elapsed * (64 * (double)REAL_EPSILON);
    const int32_t longest = log_of((real)(flight + instant)) + 8 * OCTAVE;
    if (SHOAL_ADAPTIVE && turned && LANE(step->log_h, l) > longest)
        LANE(step->log_h, l) = longest;
    state->events.last_jump[l] = elapsed;
    state->events.stalls[l] = flight <= instant ? state->events.stalls[l] + 1 : 0;
    if (state->events.stalls[l] >= MAX_STALLS && state->traj[l].status == STATUS_PENDING)
        state->traj[l].status = STATUS_EVENTS_ACCUMULATE;
}

/* Fires the events in `crossed`, whose zero lies between two probes, and cuts the step there unless all goes
 * on as before. `variance` is not 0 for events that noise moves. */
INLINE void fire(const Launch *launch, LaneState *state, Step *step, int l, const Probe *near,
                 const Probe *far, const real *crossed, const real *variance, uint32_t abrupt)
{
    TrajectoryState *traj = &state->traj[l];
    const double elapsed = elapsed_in(state, step, l, far->x);
    EACH_INDEX (e, EVENTS)
        if (crossed[e] != 0 && elapsed >= launch->from && count_event(launch, state, l, e, &far->sample))
            traj->status = STATUS_STOPPED;
    disarm(state, l, far, crossed);
    mark_jumped(state, l, far, abrupt);

    Probe after;
    const int changed = call_handler(traj, far, &after, crossed);
    if (changed && traj->status <= STATUS_STOPPED)
        (void)make_consistent(launch, state, l, &after.sample);
    shift_event(launch, state, step, l, &far->sample, crossed, &after.sample);
    int barred = 0, turned = 0;
    EACH_INDEX (e, EVENTS)
        barred |= crossed[e] * LANE(state->events.barriers[e], l) != 0;
    if (SHOAL_HAS_ON_EVENT && (changed || barred)) {
        evaluate_at(EVENT_VALUES, &after.sample, after.g);
        turned = set_barriers(launch, state, step, l, far, &after, crossed, variance);
    }
    if (turned && traj->status == STATUS_STOPPED)
        step_back(near, far, &after);
    if (changed) {
        take_sides(state, l, &after);
        count_jump(state, step, l, elapsed, turned);
    }
    if (changed || traj->status != STATUS_PENDING || (SENSITIVITIES && SHOAL_HAS_ON_EVENT))
        cut_step(step, l, &after);
}

#endif

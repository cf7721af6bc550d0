/* What happens to each agent of a realisation between steps: its start, its forces, its saves and its end. */
#ifndef SHOAL_COUPLED_AGENTS_H
#define SHOAL_COUPLED_AGENTS_H

#include "coupled/field.h"
#include "driver/suspend.h"
#include "events/switches.h"
#include "noise/forcing.h"

TABLE int total_params[] = {SHOAL_TOTAL_PARAMS};
TABLE int coupled_params[] = {SHOAL_COUPLED_PARAMS};

/* A copy of the realisation's lanes, for which the stepping kernel's functions see the agents of vector v. */
INLINE void view_agents(const Realisation *r, int32_t v, LaneState *view)
{
    *view = r->state;
    EACH_LANE (l) {
        view->traj[l].item = (uint32_t)item_of(r, agent_in(r, v, l));
        LANE(view->point, l) += agent_in(r, v, l);
    }
}

INLINE void move_paths(const Realisation *r, int32_t v, LaneState *view, int storing)
{
    EACH_LANE (l) {
        EACH_INDEX (f, SHOAL_N_FORCES) {
            ForcePath *stored = path_of(r, f, v * LANES + l), *own = &view->forcing.paths[f][l];
            *(storing ? stored : own) = *(storing ? own : stored);
        }
    }
}

/* Returns whether all states are finite. */
INLINE int start_agents(Realisation *r, int waited_for)
{
    const Launch *launch = &r->arguments->launch;
    enum { FAILED, NEW_PARAMS };
    ints any[2] = {splat_int(0), splat_int(0)};
    EACH_AGENTS(v, r)
    {
        LaneState view;
        view_agents(r, v, &view);
        EACH_LANE_IN (l, all_or_none(1)) {
            real p[NONEMPTY(SHOAL_N_PARAMS)];
            set_params(r->arguments, &view, l, p, 0);
            begin_forcing(launch, &view, l, p);
            if (waited_for != FOR_START) {
                LANE(any[NEW_PARAMS], l) |= transfer_lane(launch, &view, l, 0, waited_for).changed;
                load_state(&view, l, (const double *)launch->state_end);
            } else if (is_continuing(launch)) {
                load_state(&view, l, launch->start);
            } else {
                set_initial_state(r->arguments, &view, l, p);
            }
            if (SHOAL_WINDOWS && waited_for != FOR_GAMES)
                (void)take_states(launch, &view, l);
            LANE(any[FAILED], l) |= !state_is_finite(&view, l);
        }
        store_rows(r, STATE_ROW(0), v, view.y);
        move_paths(r, v, &view, 1);
        EACH_INDEX (f, SHOAL_N_FORCES)
            *row_at(r, FORCE_ROW(f, 0), v) = view.params[forced_params[f]];
        EACH_INDEX (k, SHOAL_N_HOISTED)
            *hoisted_at(r, k, v) = view.hoisted[k];
    }
    agree_on_largest(&r->team, any, 1 + SHOAL_WINDOWS);
    for (int l = 0; SHOAL_WINDOWS && LANE(any[NEW_PARAMS], 0) && l < LANES; l++)
        forget_switch(&r->state, l);
    return !LANE(any[FAILED], 0);
}

INLINE void force_agents(Realisation *r)
{
    for (int32_t v = r->team.rank; SHOAL_N_FORCES && v < r->vectors; v += r->team.size) {
        LaneState view;
        view_agents(r, v, &view);
        move_paths(r, v, &view, 0);
        EACH_LANE_IN (l, all_or_none(1))
            follow_forcing(&r->arguments->launch, &view, l);
        move_paths(r, v, &view, 1);
        EACH_INDEX (f, SHOAL_N_FORCES) {
            *row_at(r, FORCE_ROW(f, 1), v) = view.forcing.value[f];
            *row_at(r, FORCE_ROW(f, 2), v) = view.forcing.rate[f];
        }
    }
}

/* Writes the components from `first` on of one lane's agent, at the realisation's next save. */
INLINE void save_components(const Realisation *r, int32_t v, int l, const lanes *values, int first, int count)
{
    const Launch *launch = &r->arguments->launch;
    const int64_t place = (r->row * save_count(launch) + r->state.traj[0].save) * r->agents + v * LANES + l;
    EACH_INDEX (i, count) {
        const int column = column_of(r->arguments, first + i);
        const double value = storable(LANE(values[i], l));
        if (column >= WATCHED_COLUMN_0)
            ((double *)launch->watched)[place * watched_width(launch) + (column - WATCHED_COLUMN_0)] = value;
        else if (column != UNSAVED)
            ((double *)launch->state)[place * state_width(launch) + column] = value;
    }
}

REUSED void save_agents(Realisation *r, Combination combination, Moment at)
{
    EACH_AGENTS(v, r)
    {
        lanes y[MODEL_DIM];
        combine_rows(r, v, combination, y);
        EACH_LANE_IN (l, are_agents(r, v))
            save_components(r, v, l, y, 0, MODEL_DIM);
    }
    if (SHOAL_N_OBSERVABLES) {
        at.t = splat((real)r->arguments->launch.save_times[r->state.traj[0].save]);
        prepare_field(r, FOR_OUTPUT, combination, at);
        EACH_TASK(task, &r->team, count_tasks(r))
        {
            Agents agents;
            lanes observed[NONEMPTY(SHOAL_N_OBSERVABLES)];
            take_agents(r, task, at, &agents);
            CALL_COUPLED(observe, at, agents.y, agents.drives, splat(0), agents.y, observed, observed);
            EACH_LANE_IN (l, agents.wanted & are_agents(r, agents.v))
                save_components(r, agents.v, l, observed, MODEL_DIM, SHOAL_N_OBSERVABLES);
        }
        wait_for_team(&r->team);
    }
    EACH_LANE (l)
        r->state.traj[l].save++;
}

/* Gives the games the parameters that the model has at this instant. */
INLINE void share_params(Realisation *r, Combination present, Moment at)
{
    prepare_field(r, FOR_OUTPUT, present, at);
    EACH_TASK(task, &r->team, count_tasks(r))
    {
        Agents agents;
        take_agents(r, task, at, &agents);
        EACH_LANE_IN (l, agents.wanted & are_agents(r, agents.v)) {
            TrajectoryState traj = r->state.traj[0];
            real p[NONEMPTY(SHOAL_N_PARAMS)];
            traj.item = (uint32_t)item_of(r, agents.v * LANES + l);
            EACH_INDEX (i, SHOAL_N_PARAMS)
                p[i] = input_value(r->arguments, &traj, i);
            EACH_INDEX (f, SHOAL_N_FORCES)
                p[forced_params[f]] = LANE(agents.drives.f[f], l);
            EACH_INDEX (k, TOTALS)
                p[total_params[k]] += r->totals[k];
            EACH_INDEX (k, COUPLED)
                p[coupled_params[k]] += LANE(agents.drives.f[COUPLED_INPUT + k], l);
            prepare_params(p);
            EACH_INDEX (i, SHOAL_N_PARAMS)
                r->arguments->launch.agent_params[(int64_t)traj.item * SHOAL_N_PARAMS + i] = p[i];
        }
    }
    wait_for_team(&r->team);
}

/* The host adds up the agents' steps, so the first agent has them all. */
INLINE void release_agents(Realisation *r, int waits_for, double time)
{
    const Launch *launch = &r->arguments->launch;
    const LaneState *state = &r->state;
    EACH_AGENTS(v, r)
    {
        LaneState view;
        view_agents(r, v, &view);
        move_paths(r, v, &view, 0);
        EACH_LANE_IN (l, are_agents(r, v)) {
            const int64_t item = view.traj[l].item, leads = v * LANES + l == 0;
            EACH_MODEL_STATE (i)
                ((double *)launch->state_end)[item * MODEL_DIM + i] =
                    storable(LANE(*row_at(r, STATE_ROW(i), v), l));
            if (state->traj[0].status == STATUS_PENDING)
                (void)keep_lane(launch, &view, l, waits_for);
            launch->status[item] = (uint8_t)state->traj[0].status;
            launch->t_end[item] = time;
            launch->accepted[item] = leads * LANE(state->accepted, 0);
            launch->rejected[item] = leads * (LANE(state->attempts, 0) - LANE(state->accepted, 0));
        }
    }
}

#endif

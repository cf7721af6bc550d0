/* shoal_solver_advance: suspends each item at the end of a window, and resumes it in the next with the states
 * and parameters that the caller may have changed. */
#ifndef SHOAL_DRIVER_WINDOWS_H
#define SHOAL_DRIVER_WINDOWS_H

#include "driver/suspend.h"
#include "schedule/actions.h"

/* With new parameters, any row of the schedule may lie ahead again. Those up to the present do not act. */
INLINE void reopen_schedule(const Launch *launch, LaneState *state, int l)
{
#if SHOAL_SCHEDULED
    ScheduleCursor *cursor = &state->schedule.of[l];
    open_rows(launch, state, l);
    cursor->last = cursor->next = state->traj[l].t_base;
#endif
    (void)launch, (void)state, (void)l;
}

/* Follows the start of the same item from T0. */
INLINE void enter_window(const Arguments *arguments, LaneState *state, int l, int waited_for)
{
    const Launch *launch = &arguments->launch;
    TrajectoryState *traj = &state->traj[l];
    traj->arrival = BY_STEPS;
    if (waited_for == FOR_START)
        return;
    const int new_params = take_over(arguments, state, l, waited_for);
    if (waited_for == FOR_NEXT_WINDOW) {
        traj->passed.stops = 0;
        traj->arrival = take_states(launch, state, l) | new_params ? CHANGED : UNCHANGED;
    } else {
        begin_reviews(launch, state, l);
    }
    if (SHOAL_NETWORK && waited_for == FOR_GAMES) {
        load_state(state, l, (const double *)launch->state_end);
        set_base(state, l, traj->t_base);
    }
    if (new_params) {
        reopen_schedule(launch, state, l);
        forget_switch(state, l);
    }
}

/* How the lane has come to this boundary. Ask once. */
INLINE int take_arrival(TrajectoryState *traj)
{
    if (!SHOAL_WINDOWS)
        return BY_STEPS;
    const int arrival = traj->arrival;
    traj->arrival = BY_STEPS;
    return arrival;
}

/* Suspends a lane at the end of the window, with its results so far. Returns whether it is there. */
INLINE int leave_window(const Launch *launch, LaneState *state, int l)
{
    const TrajectoryState *traj = &state->traj[l];
    if (!is_at_window_end(launch, traj) || traj->status != STATUS_PENDING)
        return 0;
    (void)keep_lane(launch, state, l, FOR_NEXT_WINDOW);
    write_misfit(launch, state, l);
    return 1;
}

#endif

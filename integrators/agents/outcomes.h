/* A realisation's status, end and steps, from those of its agents. The agent that fails first fails it. */
#ifndef SHOAL_AGENTS_OUTCOMES_H
#define SHOAL_AGENTS_OUTCOMES_H

#include "abi/agents.h"
#include "abi/instants.h"
#include "abi/target.h"

INLINE bool is_failure(int32_t status) { return status > STATUS_STOPPED; }

/* Several workers may raise one flag. */
INLINE void raise_flag(uint8_t *flag)
{
#if ON_GPU
    *flag = 1;
#else
    __atomic_store_n(flag, 1, __ATOMIC_RELAXED);
#endif
}

KERNEL(flag_failures, OutcomesLaunch)
{
    EACH_ITEM (unit, arguments->count * arguments->agents) {
        if (is_failure(arguments->of_agents.status[unit])) {
            raise_flag(&arguments->failed[unit / arguments->agents]);
            atomic_max(&arguments->halts[unit / arguments->agents], ~shoal_bits_f64(arguments->pause));
        }
    }
}

INLINE bool fails_sooner(const Outcome *a, const Outcome *b)
{
    if (!is_failure(a->status) || !is_failure(b->status))
        return is_failure(a->status);
    return a->t_end == b->t_end ? a->agent < b->agent : a->t_end < b->t_end;
}

INLINE void absorb(Outcome *whole, const Outcome *part)
{
    whole->accepted += part->accepted;
    whole->rejected += part->rejected;
    if (fails_sooner(part, whole)) {
        whole->t_end = part->t_end;
        whole->agent = part->agent;
        whole->status = part->status;
    }
}

KERNEL(gather_strands, OutcomesLaunch)
{
    const OutcomeArrays *of = &arguments->of_agents;
    EACH_ITEM (item, arguments->count * arguments->strands) {
        const int64_t start = item / arguments->strands * arguments->agents;
        Outcome whole = {arguments->t1, 0, 0, 0, STATUS_SUCCESS};
        for (int64_t agent = item % arguments->strands; agent < arguments->agents;
             agent += arguments->strands) {
            const int64_t unit = start + agent;
            const Outcome part = {of->t_end[unit], of->accepted[unit], of->rejected[unit], (uint32_t)agent,
                                  of->status[unit]};
            absorb(&whole, &part);
        }
        arguments->partial[item] = whole;
    }
}

/* Leaves each row's parts in its first `kept` strands. */
KERNEL(fold_strands, OutcomesLaunch)
{
    EACH_ITEM (item, arguments->count * arguments->kept) {
        Outcome *partial = arguments->partial + item / arguments->kept * arguments->strands;
        const int64_t own = item % arguments->kept;
        Outcome whole = partial[own];
        for (int64_t strand = own + arguments->kept; strand < arguments->live; strand += arguments->kept)
            absorb(&whole, &partial[strand]);
        partial[own] = whole;
    }
}

/* How many of the `made` saves that the other agents wrote are valid: those up to the failure. */
INLINE int64_t saves_until(const OutcomesLaunch *launch, int64_t made, double t_end)
{
    int64_t count = 0;
    while (count < made && launch->save_times[count] <= t_end)
        count++;
    return count;
}

/* A save at the instant of an exchange comes after it, so it is invalid if the exchange fails. */
INLINE int64_t saves_before(const OutcomesLaunch *launch, double elapsed)
{
    int64_t count = 0;
    while (count < launch->save_count && !has_reached(launch->t0, launch->saves[count], elapsed))
        count++;
    return count;
}

INLINE double time_at(const OutcomesLaunch *launch, double elapsed)
{
    return same_instant(launch->t0, elapsed, launch->t1 - launch->t0) ? launch->t1 : launch->t0 + elapsed;
}

KERNEL(gather_rows, OutcomesLaunch)
{
    EACH_ITEM (row, arguments->count) {
        Outcome whole = arguments->partial[row * arguments->strands];
        int64_t reached = arguments->save_count;
        if (arguments->failed_exchange[row]) {
            const double elapsed = (double)arguments->failed_exchange[row] * arguments->exchange_every;
            whole.status = STATUS_NON_FINITE;
            whole.t_end = time_at(arguments, elapsed);
            reached = saves_before(arguments, elapsed);
        } else if (is_failure(whole.status)) {
            if (arguments->halts[row])
                reached = saves_before(arguments, shoal_from_bits_f64(~arguments->halts[row]));
            reached = saves_until(arguments, reached, whole.t_end);
        } else if (arguments->of_agents.status[row * arguments->agents] == STATUS_PENDING) {
            whole.status = STATUS_PENDING; /* at the end of a window */
            whole.t_end = arguments->of_agents.t_end[row * arguments->agents];
        }
        arguments->reached[row] = reached;
        arguments->of_rows.status[row] = (uint8_t)whole.status;
        arguments->of_rows.t_end[row] = whole.t_end;
        arguments->of_rows.accepted[row] = whole.accepted;
        arguments->of_rows.rejected[row] = whole.rejected;
    }
}

INLINE void erase_saves(const OutcomesLaunch *launch, double *field, int64_t width, int64_t row,
                        int64_t agent)
{
    for (int64_t save = launch->reached[row]; field && save < launch->save_count; save++)
        for (int64_t column = 0; column < width; column++)
            field[((row * launch->save_count + save) * launch->agents + agent) * width + column] = missing();
}

/* The other agents of a failed realisation have gone on to the next exchange, and saved on their way. */
KERNEL(erase_unreached, OutcomesLaunch)
{
    EACH_ITEM (item, arguments->count * arguments->strands) {
        const int64_t row = item / arguments->strands;
        if (!is_failure(arguments->of_rows.status[row]))
            continue;
        for (int64_t agent = item % arguments->strands; agent < arguments->agents;
             agent += arguments->strands) {
            erase_saves(arguments, arguments->state, arguments->state_width, row, agent);
            erase_saves(arguments, arguments->watched, arguments->watched_width, row, agent);
            double *end = arguments->state_end + (row * arguments->agents + agent) * arguments->states;
            for (int64_t k = 0; k < arguments->states; k++)
                end[k] = storable(end[k]);
        }
    }
}

#endif

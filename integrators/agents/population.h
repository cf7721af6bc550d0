/* Figures over the agents of a realisation, in two passes: totals, and then deviations and ranks.
 *
 * The shape of each sum depends on the number of agents alone, so every machine gives the same bits. */
#ifndef SHOAL_AGENTS_POPULATION_H
#define SHOAL_AGENTS_POPULATION_H

#include "abi/launch.h"
#include "agents/sort.h"

/* Knuth's two-sum. */
INLINE void add_value(Sum *sum, double value)
{
    const double high = sum->high + value, part = high - sum->high;
    sum->low += (sum->high - (high - part)) + (value - part);
    sum->high = high;
}

INLINE void add_sum(Sum *sum, Sum other)
{
    add_value(sum, other.high);
    sum->low += other.low;
}

/* After an infinity, the lost part is NaN and means nothing. */
INLINE double sum_value(Sum sum) { return sum.low == sum.low ? sum.high + sum.low : sum.high; }

/* A NaN becomes both the minimum and the maximum. */
INLINE void widen(Moments *moments, double min, double max)
{
    moments->min = min < moments->min || min != min ? min : moments->min;
    moments->max = max > moments->max || max != max ? max : moments->max;
}

/* Held within the range, so that equal values have no deviation. */
INLINE double mean_of(const Moments *whole, double weight)
{
    const double mean = sum_value(whole->total) / weight;
    return mean < whole->min ? whole->min : mean > whole->max ? whole->max : mean;
}

/* A power of two that brings the values near 1, so that their squares neither overflow nor vanish. */
INLINE double scale_of(const Moments *whole)
{
    const double largest = -whole->min > whole->max ? -whole->min : whole->max;
    const int64_t exponent = (int64_t)(shoal_bits_f64(largest) >> 52 & 0x7ff);
    return shoal_from_bits_f64((uint64_t)(2046 - lesser(exponent, 2045)) << 52);
}

INLINE void report(double *figures, int64_t group, double value)
{
    if (figures)
        figures[group] = storable(value);
}

KERNEL(total_strands, PopulationLaunch)
{
    const int64_t agents = arguments->agents, strands = arguments->strands, width = arguments->width;
    EACH_ITEM (item, arguments->groups * strands) {
        const double *values = arguments->values + item / strands * agents * width;
        Moments moments = {
            values[item % strands * width], values[item % strands * width], {0, 0}, {0, 0}, {0, 0}};
        for (int64_t agent = item % strands; agent < agents; agent += strands) {
            const double value = values[agent * width];
            widen(&moments, value, value);
            add_value(&moments.total, value);
        }
        arguments->partial[item] = moments;
    }
}

KERNEL(total_groups, PopulationLaunch)
{
    EACH_ITEM (group, arguments->groups) {
        const Moments *partial = arguments->partial + group * arguments->strands;
        Moments whole = partial[0];
        for (int64_t strand = 1; strand < arguments->strands; strand++) {
            widen(&whole, partial[strand].min, partial[strand].max);
            add_sum(&whole.total, partial[strand].total);
        }
        arguments->whole[group] = whole;
        report(arguments->min, group, whole.min);
        report(arguments->max, group, whole.max);
        report(arguments->sum, group, sum_value(whole.total));
        report(arguments->mean, group, mean_of(&whole, (double)arguments->agents));
    }
}

/* The weights of the ranks add up to zero, so deviations serve for values, and lose less to rounding. */
KERNEL(spread_strands, PopulationLaunch)
{
    const int64_t agents = arguments->agents, strands = arguments->strands, width = arguments->width;
    EACH_ITEM (item, arguments->groups * strands) {
        const int64_t group = item / strands, start = group * agents;
        const double scale = scale_of(&arguments->whole[group]);
        const double mean = mean_of(&arguments->whole[group], (double)agents) * scale;
        Sum squares = {0, 0}, ranked = {0, 0};
        for (int64_t k = item % strands; arguments->std && k < agents; k += strands) {
            const double deviation = arguments->values[(start + k) * width] * scale - mean;
            add_value(&squares, deviation * deviation);
        }
        for (int64_t k = item % strands; arguments->gini && k < agents; k += strands)
            add_value(&ranked,
                      (double)(2 * k + 1 - agents) * (value_of(arguments->keys[start + k]) * scale - mean));
        arguments->partial[item].squares = squares;
        arguments->partial[item].ranked = ranked;
    }
}

KERNEL(spread_groups, PopulationLaunch)
{
    const double agents = (double)arguments->agents;
    EACH_ITEM (group, arguments->groups) {
        const Moments *partial = arguments->partial + group * arguments->strands;
        Moments whole = arguments->whole[group];
        for (int64_t strand = 0; strand < arguments->strands; strand++) {
            add_sum(&whole.squares, partial[strand].squares);
            add_sum(&whole.ranked, partial[strand].ranked);
        }
        const double scale = scale_of(&whole), total = sum_value(whole.total) * scale;
        report(arguments->std, group, shoal_sqrt_f64(sum_value(whole.squares) / agents) / scale);
        report(arguments->gini, group, total > 0 ? sum_value(whole.ranked) / (agents * total) : missing());
    }
}

/* The time that the trapezoidal rule gives to a save. */
INLINE double time_around(const double *times, int64_t first, int64_t last, int64_t save)
{
    return (times[save < last ? save + 1 : last] - times[save > first ? save - 1 : first]) / 2;
}

KERNEL(summarise_figure, FigureLaunch)
{
    const double *times = arguments->times;
    const int64_t first = arguments->first;
    EACH_ITEM (row, arguments->rows) {
        int64_t last = arguments->time_count - 1;
        while (arguments->status[row] == STATUS_PENDING && last > first &&
               times[last] > arguments->t_end[row])
            last--;
        const double span = times[last] - times[first];
        const double *values = arguments->values + row * arguments->time_count;
        Moments whole = {values[first], values[first], {0, 0}, {0, 0}, {0, 0}};
        int64_t lowest = first, highest = first;
        for (int64_t save = first; save <= last; save++) {
            lowest = values[save] < whole.min ? save : lowest;
            highest = values[save] > whole.max ? save : highest;
            widen(&whole, values[save], values[save]);
            add_value(&whole.total, time_around(times, first, last, save) * values[save]);
        }
        const double mean = mean_of(&whole, span), scale = scale_of(&whole);
        for (int64_t save = first; arguments->std && save <= last; save++) {
            const double deviation = values[save] * scale - mean * scale;
            add_value(&whole.squares, time_around(times, first, last, save) * (deviation * deviation));
        }
        report(arguments->min, row, whole.min);
        report(arguments->max, row, whole.max);
        report(arguments->mean, row, mean);
        report(arguments->std, row, shoal_sqrt_f64(sum_value(whole.squares) / span) / scale);
        report(arguments->integral, row, sum_value(whole.total));
        report(arguments->argmin, row, whole.min == whole.min ? times[lowest] : missing());
        report(arguments->argmax, row, whole.max == whole.max ? times[highest] : missing());
    }
}

#endif

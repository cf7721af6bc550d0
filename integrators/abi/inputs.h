/* The value of an input: a pure function of the trajectory and the agent. The host includes this too. */
#ifndef SHOAL_ABI_INPUTS_H
#define SHOAL_ABI_INPUTS_H

#include "abi/launch.h"

SHOAL_INLINE double axis_value(const Input *input, int64_t index)
{
    if (input->kind == INPUT_LIST)
        return input->list[index - input->list_first];
    if (index == 0 || index == input->count - 1)
        return index == 0 ? input->first : input->last;
    /* Dividing last gives round numbers where the user expects them. */
    const double value = input->origin + input->slope * (double)index / (double)(input->count - 1);
    if (input->kind == INPUT_LINEAR)
        return value;
    return input->first < 0 ? -shoal_exp_f64(value) : shoal_exp_f64(value);
}

SHOAL_INLINE double sampled_value(const Input *input, shoal_stream stream, shoal_purpose purpose)
{
    const shoal_block bits = shoal_draw(stream, purpose, 0, (uint64_t)input->key);
    const int uniform = input->kind == INPUT_UNIFORM || input->kind == INPUT_LOGUNIFORM;
    const double x = uniform ? shoal_to_uniform_f64(bits.word[0], bits.word[1])
                             : shoal_to_normals_f64(bits.word[0], bits.word[1]).first;
    double value = shoal_fma_f64(input->slope, x, input->origin);
    if (input->kind == INPUT_LOGUNIFORM || input->kind == INPUT_LOGNORMAL)
        value = input->kind == INPUT_LOGUNIFORM && input->first < 0 ? -shoal_exp_f64(value)
                                                                    : shoal_exp_f64(value);
    if (uniform)
        value = value < input->first ? input->first : value > input->last ? input->last : value;
    return value;
}

SHOAL_INLINE double trajectory_input(const Input *input, const Streams *streams, int64_t trajectory)
{
    if (input->kind > INPUT_LIST)
        return sampled_value(input, setup_stream(streams, trajectory, 0), SHOAL_FOR_SAMPLE);
    const int64_t turns = input->stride == 1 ? trajectory : trajectory / input->stride;
    return axis_value(input, turns < input->count ? turns : turns % input->count);
}

SHOAL_INLINE double agent_input(const Input *input, const Streams *streams, int64_t trajectory, int64_t agent)
{
    if (input->kind > INPUT_LIST)
        return sampled_value(input, setup_stream(streams, trajectory, agent), SHOAL_FOR_AGENT_SAMPLE);
    return axis_value(input, agent);
}

#endif

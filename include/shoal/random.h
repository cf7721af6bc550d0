/* Random numbers as pure functions of (seed, point, repeat, purpose, channel, draw), with the same bits on
 * the CPU and the GPU. The generator is Philox4x32-10 (Salmon, Moraes, Dror and Shaw, SC11).
 *
 *   key        the seed, 64 bits
 *   counter 3  the point; on a network, followed by as many bits as an agent's index needs
 *   counter 2  the repeat
 *   counter 1  purpose (4 bits), channel (8 bits), the draw's high 20 bits
 *   counter 0  the draw's low 32 bits */
#ifndef SHOAL_RANDOM_H
#define SHOAL_RANDOM_H

#include <shoal/exact.h>

#ifdef SHOAL_CURAND
#include <curand_philox4x32_x.h>
#endif

typedef struct shoal_block {
    uint32_t word[4];
} shoal_block;

typedef struct shoal_stream {
    uint64_t seed;
    uint32_t point, repeat;
} shoal_stream;

typedef enum shoal_purpose {
    SHOAL_FOR_SAMPLE,       /* draw: the sampled parameter or state */
    SHOAL_FOR_AGENT_SAMPLE, /* likewise */
    SHOAL_FOR_FORCE,        /* draw: the forced parameter and the knot */
    SHOAL_FOR_INCREMENT,    /* channel: four noises; draw: the cell */
    SHOAL_FOR_AREA,         /* likewise, for the space-time Levy area */
    SHOAL_FOR_BRIDGE,       /* channel: two noises; draw: a node of the cell's tree, and the cell */
    SHOAL_FOR_CROSSING,     /* channel: the event; draw: the step */
    SHOAL_FOR_NETWORK,
    SHOAL_FOR_GAME /* draw: the sweep (32 bits), then the block within the game (20 bits) */
} shoal_purpose;

SHOAL_INLINE shoal_block shoal_philox(shoal_block c, uint64_t key)
{
    uint32_t k0 = (uint32_t)key, k1 = (uint32_t)(key >> 32);
#ifdef SHOAL_CURAND
    const uint4 r =
        curand_Philox4x32_10(make_uint4(c.word[0], c.word[1], c.word[2], c.word[3]), make_uint2(k0, k1));
    const shoal_block result = {{r.x, r.y, r.z, r.w}};
    return result;
#else
#ifndef __CUDACC__
#pragma GCC unroll 10
#endif
    for (int pass = 0; pass < 10; pass++) {
        const uint64_t a = 0xD2511F53ULL * c.word[0], b = 0xCD9E8D57ULL * c.word[2];
        c.word[0] = (uint32_t)(b >> 32) ^ c.word[1] ^ k0;
        c.word[1] = (uint32_t)b;
        c.word[2] = (uint32_t)(a >> 32) ^ c.word[3] ^ k1;
        c.word[3] = (uint32_t)a;
        k0 += 0x9E3779B9U;
        k1 += 0xBB67AE85U;
    }
    return c;
#endif
}

/* 128 random bits. `channel` is below 2^8 and `draw` below 2^52. */
SHOAL_INLINE shoal_block shoal_draw(shoal_stream stream, shoal_purpose purpose, uint32_t channel,
                                    uint64_t draw)
{
    const shoal_block counter = {{(uint32_t)draw,
                                  (uint32_t)purpose << 28 | channel << 20 | (uint32_t)(draw >> 32),
                                  stream.repeat, stream.point}};
    return shoal_philox(counter, stream.seed);
}

/* Uniform on the odd multiples of 2^-53 or 2^-24: never 0, 1/2 or 1. The two agree to single precision. */
SHOAL_INLINE double shoal_to_uniform_f64(uint32_t high, uint32_t low)
{
    const uint64_t bits = ((uint64_t)high << 32 | low) >> 12;
    return shoal_from_bits_f64(0x3ff0000000000000ULL | bits) - (1 - 0x1p-53);
}

SHOAL_INLINE float shoal_to_uniform_f32(uint32_t high)
{
    return shoal_from_bits_f32(0x3f800000U | high >> 9) - (1 - 0x1p-24F);
}

typedef struct shoal_pair_f64 {
    double first, second;
} shoal_pair_f64;

typedef struct shoal_pair_f32 {
    float first, second;
} shoal_pair_f32;

/* Two independent normals by Box and Muller's transform. Radius and angle have 32 bits each, so no value
 * passes 6.76. The angle's top bit flips the radius; the rest spans half a turn, where Taylor's series serve.
 */
SHOAL_INLINE shoal_pair_f64 shoal_to_normals_f64(uint32_t radial, uint32_t angular)
{
    const double length = shoal_sqrt_f64(-2 * shoal_log_f64(shoal_fma_f64(radial, 0x1p-32, 0x1p-33)));
    const double radius = shoal_from_bits_f64(shoal_bits_f64(length) ^ (uint64_t)(angular >> 31) << 63);
    const double x = (int32_t)(angular << 1 | 1) * (1.5707963267948966 * 0x1p-31), z = -(x * x);
    double s = shoal_fma_f64(1 / 121645100408832000.0, z, 1 / 355687428096000.0);
    double c = shoal_fma_f64(1 / 6402373705728000.0, z, 1 / 20922789888000.0);
    s = shoal_fma_f64(shoal_fma_f64(s, z, 1 / 1307674368000.0), z, 1 / 6227020800.0);
    c = shoal_fma_f64(shoal_fma_f64(c, z, 1 / 87178291200.0), z, 1 / 479001600.0);
    s = shoal_fma_f64(shoal_fma_f64(s, z, 1 / 39916800.0), z, 1 / 362880.0);
    c = shoal_fma_f64(shoal_fma_f64(c, z, 1 / 3628800.0), z, 1 / 40320.0);
    s = shoal_fma_f64(shoal_fma_f64(s, z, 1 / 5040.0), z, 1 / 120.0);
    c = shoal_fma_f64(shoal_fma_f64(c, z, 1 / 720.0), z, 1 / 24.0);
    s = shoal_fma_f64(shoal_fma_f64(s, z, 1 / 6.0), z, 1);
    c = shoal_fma_f64(shoal_fma_f64(c, z, 1 / 2.0), z, 1);
    const shoal_pair_f64 pair = {radius * c, radius * (s * x)};
    return pair;
}

/* The same two values in single precision. The polynomials are Chebyshev interpolants, good to 5e-8, times
 * the radius's factor of sqrt(2). */
SHOAL_INLINE shoal_pair_f32 shoal_to_normals_f32(uint32_t radial, uint32_t angular)
{
    const float below_one = shoal_fma_f32((float)radial, 0x1.fffffep-33F, 0x1p-33F);
    const float length = shoal_sqrt_tame_f32(-shoal_log_f32(below_one));
    const float radius = shoal_from_bits_f32(shoal_bits_f32(length) ^ (angular & 0x80000000U));
    const float x = (float)(int32_t)(angular << 1 | 1) * 0x1p-31F, z = x * x;
    float s = shoal_fma_f32(shoal_fma_f32(0.000214496181F, z, -0.00661023761F), z, 0.112698563F);
    float c = shoal_fma_f32(shoal_fma_f32(0.0012135854F, z, -0.0294305128F), z, 0.358716223F);
    s = shoal_fma_f32(shoal_fma_f32(s, z, -0.91353071F), z, 2.22144146F);
    c = shoal_fma_f32(shoal_fma_f32(c, z, -1.74471273F), z, 1.4142135F);
    const shoal_pair_f32 pair = {radius * c, radius * (s * x)};
    return pair;
}

/* A sequence of draws from one stream, for code that takes as many as it needs. */
typedef struct shoal_random {
    shoal_stream stream;
    shoal_purpose purpose;
    uint64_t draw; /* of the next block */
    shoal_block block;
    uint32_t left; /* words of the block not yet used */
} shoal_random;

SHOAL_INLINE shoal_random shoal_random_open(shoal_stream stream, shoal_purpose purpose, uint64_t first_draw)
{
    const shoal_random rng = {stream, purpose, first_draw, {{0, 0, 0, 0}}, 0};
    return rng;
}

/* The draws of one game. The first is shoal_random_index over the agent's neighbours, in the order of the CSR
 * arrays; the rest belong to the model's `exchange`, which may take 2^22 words. */
SHOAL_INLINE shoal_random shoal_random_open_game(shoal_stream agent, uint32_t sweep)
{
    return shoal_random_open(agent, SHOAL_FOR_GAME, (uint64_t)sweep << 20);
}

SHOAL_INLINE uint32_t shoal_random_word(shoal_random *rng)
{
    if (rng->left == 0) {
        rng->block = shoal_draw(rng->stream, rng->purpose, 0, rng->draw++);
        rng->left = 4;
    }
    /* Shifting keeps the block in registers, which an index would not. */
    const uint32_t word = rng->block.word[0];
    rng->block.word[0] = rng->block.word[1];
    rng->block.word[1] = rng->block.word[2];
    rng->block.word[2] = rng->block.word[3];
    rng->left--;
    return word;
}

/* Each of 0 to count - 1 with equal probability (Lemire, ACM TOMACS 29, 2019). Takes one word: the rare
 * redraws come from channels of their own. */
SHOAL_INLINE uint32_t shoal_random_index(shoal_random *rng, uint32_t count)
{
    uint64_t product = (uint64_t)shoal_random_word(rng) * count;
    if ((uint32_t)product < count) {
        const uint32_t biased = (0U - count) % count;
#ifndef __CUDACC__
#pragma GCC unroll 1
#endif
        for (uint32_t retry = 1; retry < 64; retry++) {
            if ((uint32_t)product >= biased)
                break;
            const shoal_block spare =
                shoal_draw(rng->stream, rng->purpose, retry << 2 | rng->left, rng->draw - 1);
            product = (uint64_t)spare.word[0] * count;
        }
    }
    return (uint32_t)(product >> 32);
}

/* These take two words in either precision, so that both follow the same sequence. */
SHOAL_INLINE double shoal_random_uniform_f64(shoal_random *rng)
{
    const uint32_t high = shoal_random_word(rng);
    return shoal_to_uniform_f64(high, shoal_random_word(rng));
}

SHOAL_INLINE float shoal_random_uniform_f32(shoal_random *rng)
{
    const uint32_t high = shoal_random_word(rng);
    (void)shoal_random_word(rng);
    return shoal_to_uniform_f32(high);
}

SHOAL_INLINE double shoal_random_normal_f64(shoal_random *rng)
{
    const uint32_t radial = shoal_random_word(rng);
    return shoal_to_normals_f64(radial, shoal_random_word(rng)).first;
}

SHOAL_INLINE float shoal_random_normal_f32(shoal_random *rng)
{
    const uint32_t radial = shoal_random_word(rng);
    return shoal_to_normals_f32(radial, shoal_random_word(rng)).first;
}

#endif

/* Valid C that trips naive builds for the CPU or the GPU. Each term of d->I is 1, so it sums to 20. */
#include <float.h>
#include <math.h>
#include <shoal/model.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <tgmath.h>

#define K 2
#define MAX(a, b) ((a) > (b) ? (a) : (b))
enum { N = 3 };

SHOAL_STATES(I, y0, new, q[2 * K], u[MAX(K, 1)][N], exp);
SHOAL_PARAMS(gamma, class, m[N]);

/* Names from libm, libc, CUDA, the engine and the recipe. */
static const real gamma = 1, y0 = 1, y1 = 1, j0 = 1, warpSize = 1, RECIPE_MACRO = 1;
static const real table[2][2] = {{0, 1}, {INFINITY, NAN}};
typedef struct Input {
    real first, second;
} Input, Force, Launch, Worker;
typedef struct Tally Tally;
struct Tally {
    real sum;
};
enum { STATUS_SUCCESS = 1, INLINE = 1 };
#define index 1
#define worker 1

static real step(real x) { return x > 0; }
static real min(real a, real b) { return a < b ? a : b; }
static real norm(const real *restrict v, size_t count) { return v[count - 1]; }
static bool missing(uint8_t code) { return code == 0; }

void defaults(Params *p)
{
    p->gamma = p->class = 1;
    for (int i = 0; i < N; i++)
        p->m[i] = (real)i;
}

void initial(const Params *p, State *s) { s->new = s->exp = s->u[1][2] = 1; }

void rhs(real t, const State *s, const Params *p, State *d)
{
    _Static_assert(SHOAL_DIM == 14, "every real is counted");
    const real θ = 1;
    const Launch pair = {.first = θ, .second = (real)index};
    const real narrowed[] = {abs(-worker), s->new};
    d->I = gamma * y0 * y1 * j0 + warpSize * RECIPE_MACRO + table[t > 100][1] + STATUS_SUCCESS * INLINE;
    d->I += step(s->new) + min(1, 2) + norm(p->m, 2) + (real)missing(0) + pair.first * pair.second;
    d->I += sqrt(4) / 2 + fmax(s->exp, 0.0) + pow(s->u[1][2], 2) + fmin(NAN, 1) + narrowed[0] * narrowed[1];
    d->I += p->gamma * p->class + (real)(isfinite(t) && !isnan(t) && isinf(INFINITY)) + (real)(M_PI > 3);
    d->I += copysign(1, fmin(0 * s->exp, -0.0)) + (real)(FLT_EPSILON < 1) + (Input){1, 2}.first;
}

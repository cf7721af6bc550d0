/* The equations for the peers and the reference, in C, C++ and CUDA. Shoal runs its own built-in models.
 * The includer defines `real`, and brings sqrt, pow, sin and cos for it. `p` is the parameter that varies. */
#ifndef SHOAL_BENCH_SYSTEMS_H
#define SHOAL_BENCH_SYSTEMS_H

#ifdef __CUDACC__
#define EQUATION static __host__ __device__ __forceinline__ void
#else
#define EQUATION static inline __attribute__((always_inline, unused)) void
#endif
#if defined(__CUDA_ARCH__) || defined(__clang__)
#define UNROLLED _Pragma("unroll")
#elif defined(__CUDACC__)
#define UNROLLED
#else
#define UNROLLED _Pragma("GCC unroll 32")
#endif

/* Names and dimensions. Each has NAME_start and NAME_rhs. */
#define NON_STIFF_SYSTEMS(X) X(lorenz, 3) X(vanderpol, 2) X(pendulum, 2) X(lorenz96, 32) X(pleiades, 28)
#define SYSTEMS(X) NON_STIFF_SYSTEMS(X) X(kepler, 4) X(bubble, 2) X(robertson, 3)
#define MAYBE __attribute__((unused))

EQUATION lorenz_start(MAYBE real p, real *y) { y[0] = 1, y[1] = 0, y[2] = 0; }

EQUATION lorenz_rhs(MAYBE real t, const real *y, real rho, real *d)
{
    d[0] = 10 * (y[1] - y[0]);
    d[1] = y[0] * (rho - y[2]) - y[1];
    d[2] = y[0] * y[1] - (real)(8.0 / 3) * y[2];
}

EQUATION vanderpol_start(MAYBE real p, real *y) { y[0] = 2, y[1] = 0; }

EQUATION vanderpol_rhs(MAYBE real t, const real *y, real mu, real *d)
{
    d[0] = y[1];
    d[1] = mu * (1 - y[0] * y[0]) * y[1] - y[0];
}

EQUATION pendulum_start(MAYBE real p, real *y) { y[0] = 0, y[1] = 0; }

EQUATION pendulum_rhs(real t, const real *y, real drive, real *d)
{
    d[0] = y[1];
    d[1] = (real)-0.5 * y[1] - sin(y[0]) + drive * cos((real)(2.0 / 3) * t);
}

EQUATION lorenz96_start(real forcing, real *y)
{
    UNROLLED
    for (int i = 0; i < 32; i++)
        y[i] = forcing;
    y[0] += (real)0.01;
}

EQUATION lorenz96_rhs(MAYBE real t, const real *y, real forcing, real *d)
{
    UNROLLED
    for (int i = 0; i < 32; i++)
        d[i] = (y[(i + 1) % 32] - y[(i + 30) % 32]) * y[(i + 31) % 32] - y[i] + forcing;
}

/* Seven stars in a plane: x, y, and their velocities. Star i has mass i, but for the first. */
EQUATION pleiades_start(MAYBE real p, real *y)
{
    const real start[28] = {3, 3, -1, -3, 2, -2,   2,    3, -3, 2, 0,     0, -4, 4,
                            0, 0, 0,  0,  0, 1.75, -1.5, 0, 0,  0, -1.25, 1, 0,  0};
    UNROLLED
    for (int i = 0; i < 28; i++)
        y[i] = start[i];
}

EQUATION pleiades_rhs(MAYBE real t, const real *y, real first_mass, real *d)
{
    UNROLLED
    for (int i = 0; i < 14; i++)
        d[i] = y[14 + i], d[14 + i] = 0;
    UNROLLED
    for (int i = 0; i < 7; i++) {
        const real mass = i ? (real)(i + 1) : first_mass;
        UNROLLED
        for (int j = i + 1; j < 7; j++) {
            const real dx = y[j] - y[i], dy = y[7 + j] - y[7 + i], square = dx * dx + dy * dy;
            const real pull = 1 / (square * sqrt(square)), fx = pull * dx, fy = pull * dy;
            d[14 + i] += (real)(j + 1) * fx, d[21 + i] += (real)(j + 1) * fy;
            d[14 + j] -= mass * fx, d[21 + j] -= mass * fy;
        }
    }
}

/* The start is rounded as the model's is. */
EQUATION kepler_start(real p, real *y)
{
    const double e = (double)p;
    y[0] = (real)(1 - e), y[1] = 0, y[2] = 0, y[3] = (real)(double)sqrt((1 + e) / (1 - e));
}

EQUATION kepler_rhs(MAYBE real t, const real *y, MAYBE real p, real *d)
{
    const real square = y[0] * y[0] + y[1] * y[1], pull = -1 / (square * sqrt(square));
    d[0] = y[2], d[1] = y[3], d[2] = pull * y[0], d[3] = pull * y[1];
}

EQUATION bubble_start(MAYBE real p, real *y) { y[0] = 1, y[1] = 0; }

/* The Keller-Miksis equation, with the constants of models/keller_miksis.c. */
EQUATION bubble_rhs(real t, const real *y, real frequency, real *d)
{
    const real turn = (real)6.283185307179586, gamma = (real)1.4, radius = (real)10e-6;
    const real speed = radius * frequency, pressure = (real)997.1 * speed * speed;
    const real still = (real)(1e5 - 3166.8) / pressure, tension = (real)(2 * 0.072) / radius / pressure;
    const real viscous = (real)(4 * 8.902e-4) * frequency / pressure, drive = (real)50e3 / pressure;
    const real unit_mach = speed / (real)1497.3, mach = unit_mach * y[1];
    const real gas = (still + tension) * pow(y[0], -3 * gamma) * (1 + (1 - 3 * gamma) * mach);
    const real far =
        (still + drive * sin(turn * t)) * (1 + mach) + turn * drive * unit_mach * y[0] * cos(turn * t);
    d[0] = y[1];
    d[1] = (gas - far - (tension + viscous * y[1]) / y[0] - (3 - mach) * y[1] * y[1] / 2) /
           ((1 - mach) * y[0] + viscous * unit_mach);
}

EQUATION robertson_start(MAYBE real p, real *y) { y[0] = 1, y[1] = 0, y[2] = 0; }

EQUATION robertson_rhs(MAYBE real t, const real *y, real k1, real *d)
{
    d[0] = (real)1e4 * y[1] * y[2] - k1 * y[0];
    d[2] = (real)3e7 * y[1] * y[1];
    d[1] = -d[0] - d[2];
}

/* By columns. */
EQUATION robertson_jacobian(const real *y, real k1, real *columns)
{
    columns[0] = -k1, columns[3] = (real)1e4 * y[2], columns[6] = (real)1e4 * y[1];
    columns[2] = 0, columns[5] = (real)6e7 * y[1], columns[8] = 0;
    for (int top = 0; top < 9; top += 3)
        columns[top + 1] = -columns[top] - columns[top + 2];
}

#endif

// The textbook integrator: state in registers, an unrolled tableau without its zeros, the RMS norm, and an
// elementary controller with one pow. It has no statuses and no save times, and is given its first step.
#ifndef SHOAL_BENCH_TEXTBOOK_CUH
#define SHOAL_BENCH_TEXTBOOK_CUH

#include "../systems.h"

// Row i of `a` makes stage i + 1, and the last row makes the solution.
struct Tableau {
    double c[6], a[6][6], e[7];
};

// Fehlberg, NASA TR R-315 (1969), advancing with the fifth-order solution.
struct Rkf45 {
    static constexpr bool reuses_last = false;
    static constexpr __host__ __device__ Tableau tableau()
    {
        return {{1. / 4, 3. / 8, 12. / 13, 1, 1. / 2, 1},
                {{1. / 4},
                 {3. / 32, 9. / 32},
                 {1932. / 2197, -7200. / 2197, 7296. / 2197},
                 {439. / 216, -8, 3680. / 513, -845. / 4104},
                 {-8. / 27, 2, -3544. / 2565, 1859. / 4104, -11. / 40},
                 {16. / 135, 0, 6656. / 12825, 28561. / 56430, -9. / 50, 2. / 55}},
                {1. / 360, 0, -128. / 4275, -2197. / 75240, 1. / 50, 2. / 55, 0}};
    }
};

// Tsitouras, Computers and Mathematics with Applications 62 (2011), with the digits of diffrax 0.7.2.
struct Tsit5 {
    static constexpr bool reuses_last = true;
    static constexpr __host__ __device__ Tableau tableau()
    {
        return {{0.161, 0.327, 0.9, 0.9800255409045097, 1, 1},
                {{0.161},
                 {-0.008480655492356989, 0.335480655492357},
                 {2.8971530571054935, -6.359448489975075, 4.3622954328695815},
                 {5.325864828439257, -11.748883564062828, 7.4955393428898365, -0.09249506636175525},
                 {5.86145544294642, -12.92096931784711, 8.159367898576159, -0.071584973281401,
                  -0.028269050394068383},
                 {0.09646076681806523, 0.01, 0.4798896504144996, 1.379008574103742, -3.290069515436081,
                  2.324710524099774}},
                {0.0017800110522257773, 0.0008164344596567463, -0.007880878010261994, 0.1447110071732629,
                 -0.5823571654525552, 0.45808210592918686, -0.015151515151515152}};
    }
};

template <int dim>
static __host__ __device__ __forceinline__ real combine(const double *weights, int count,
                                                        const real (*k)[dim], int i)
{
    real sum = (real)weights[0] * k[0][i];
    UNROLLED
    for (int j = 1; j < count; j++)
        if (weights[j] != 0)
            sum += (real)weights[j] * k[j][i];
    return sum;
}

// Returns the number of attempts.
template <class System, class Method>
static __host__ __device__ __forceinline__ int integrate(real p, real t1, real rtol, real atol,
                                                         int max_attempts, real *y)
{
    constexpr int dim = System::dim;
    constexpr Tableau tableau = Method::tableau();
    real k[7][dim], next[dim], t = 0, h = (real)0.01;
    int attempts = 0;
    System::start(p, y);
    if (Method::reuses_last)
        System::rhs(t, y, p, k[0]);
    for (; t < t1 && attempts < max_attempts; attempts++) {
        const bool last = h >= t1 - t;
        h = last ? t1 - t : h;
        if (!Method::reuses_last)
            System::rhs(t, y, p, k[0]);
        UNROLLED
        for (int row = 0; row < 6; row++) {
            UNROLLED
            for (int i = 0; i < dim; i++)
                next[i] = y[i] + h * combine<dim>(tableau.a[row], row + 1, k, i);
            if (row < 5 || Method::reuses_last)
                System::rhs(t + (real)tableau.c[row] * h, next, p, k[row + 1]);
        }
        real sum = 0;
        UNROLLED
        for (int i = 0; i < dim; i++) {
            const real scaled =
                h * combine<dim>(tableau.e, 7, k, i) / (atol + rtol * fmax(fabs(y[i]), fabs(next[i])));
            sum += scaled * scaled;
        }
        const real error = sqrt(sum * (real)(1.0 / dim));
        if (error <= 1) {
            t = last ? t1 : t + h;
            UNROLLED
            for (int i = 0; i < dim; i++) {
                y[i] = next[i];
                if (Method::reuses_last)
                    k[0][i] = k[6][i];
            }
        }
        h *= fmin((real)5, fmax((real)0.2, (real)0.9 * pow(error, (real)-0.2)));
    }
    return attempts;
}

#define WRAP(name, dimension)                                                                                \
    struct name {                                                                                            \
        static constexpr int dim = dimension;                                                                \
        static __host__ __device__ __forceinline__ void start(real p, real *y) { name##_start(p, y); }       \
        static __host__ __device__ __forceinline__ void rhs(real t, const real *y, real p, real *d)          \
        {                                                                                                    \
            name##_rhs(t, y, p, d);                                                                          \
        }                                                                                                    \
    };
NON_STIFF_SYSTEMS(WRAP)

#endif

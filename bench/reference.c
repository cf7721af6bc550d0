/* Extrapolation in long double (Hairer, Norsett and Wanner, Solving ODEs I, II.9, and II, IV.9): of Gragg's
 * midpoint rule, or of the linearly implicit Euler method where a system is stiff. */
#include "reference.h"

#include <math.h>
#include <string.h>

typedef long double real;
#define sqrt sqrtl
#define pow powl
#define sin sinl
#define cos cosl
#include "systems.h"

enum { DIM = 32, COLUMNS = 7, MAX_ATTEMPTS = 20000 };

typedef struct System {
    const char *name;
    int dim;
    void (*start)(real p, real *y);
    void (*rhs)(real t, const real *y, real p, real *d);
} System;

#define DESCRIBE(name, dim) {#name, dim, name##_start, name##_rhs},
static const System systems[] = {SYSTEMS(DESCRIBE){NULL, 0, NULL, NULL}};

static const System *find(const char *name)
{
    const System *system = systems;
    while (system->name && strcmp(system->name, name) != 0)
        system++;
    return system;
}

int system_dim(const char *system) { return find(system)->dim; }

static void midpoint(const System *system, real p, real t, real span, int steps, real *y)
{
    const real h = span / steps;
    real before[DIM], slope[DIM];
    memcpy(before, y, (size_t)system->dim * sizeof *y);
    for (int step = 0; step < steps; step++) {
        system->rhs(t + step * h, y, p, slope);
        for (int i = 0; i < system->dim; i++) {
            const real next = before[i] + (step ? 2 : 1) * h * slope[i];
            before[i] = y[i];
            y[i] = next;
        }
    }
}

/* Inverts I - hJ by cofactors. */
static void implicit_euler(real p, real span, int steps, real *y)
{
    const real h = span / steps;
    real m[9], inverse[3][3], slope[3];
    robertson_jacobian(y, p, m);
    for (int i = 0; i < 9; i++)
        m[i] = (i % 4 == 0) - h * m[i];
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            const int a = (i + 1) % 3 * 3, b = (i + 2) % 3 * 3, c = (j + 1) % 3, d = (j + 2) % 3;
            inverse[i][j] = m[a + c] * m[b + d] - m[a + d] * m[b + c];
        }
    const real scale = h / (m[0] * inverse[0][0] + m[1] * inverse[0][1] + m[2] * inverse[0][2]);
    for (int step = 0; step < steps; step++) {
        robertson_rhs(0, y, p, slope);
        for (int i = 0; i < 3; i++)
            y[i] += scale * (inverse[i][0] * slope[0] + inverse[i][1] * slope[1] + inverse[i][2] * slope[2]);
    }
}

/* One step by Aitken and Neville's scheme. Returns its error estimate over the tolerance. */
static real extrapolate(const System *system, real p, real t, real h, const real *y, real *next)
{
    const int stiff = system->rhs == robertson_rhs;
    /* Near a collision, rounding keeps the stars from meeting the tighter tolerance. */
    const real tolerance = system->rhs == pleiades_rhs ? 1e-15L : 1e-16L;
    real table[COLUMNS][DIM] = {{0}}, error = 0;
    for (int row = 0; row < COLUMNS; row++) {
        memcpy(table[row], y, sizeof table[row]);
        if (stiff)
            implicit_euler(p, h, row + 1, table[row]);
        else
            midpoint(system, p, t, h, 2 * (row + 1), table[row]);
        for (int k = row - 1; k >= 0; k--) {
            const real ratio = (real)(row + 1) / (k + 1), weight = 1 / ((stiff ? ratio : ratio * ratio) - 1);
            for (int i = 0; i < system->dim; i++)
                table[k][i] = table[k + 1][i] + (table[k + 1][i] - table[k][i]) * weight;
        }
    }
    memcpy(next, table[0], sizeof table[0]);
    for (int i = 0; i < system->dim; i++)
        error += fabsl(table[0][i] - table[1][i]) / (tolerance * (1 + fabsl(y[i])));
    return error;
}

void reference_solve(const char *name, double param, double t1, double *state)
{
    const System *system = find(name);
    const double exponent = system->rhs == robertson_rhs ? -1.0 / COLUMNS : -0.5 / COLUMNS;
    real y[DIM] = {0}, next[DIM], t = 0, h = 1e-6L;
    system->start(param, y);
    for (int attempt = 0; t < t1 && attempt < MAX_ATTEMPTS; attempt++) {
        const real end = fminl(t + h, t1);
        const double error = (double)extrapolate(system, param, t, end - t, y, next);
        h = (end - t) * fminl(3, fmaxl(0.2, 0.85 * powl(error, exponent)));
        if (error <= 1) {
            memcpy(y, next, sizeof y);
            t = end;
        }
    }
    for (int i = 0; i < system->dim; i++)
        state[i] = t < t1 ? NAN : (double)y[i];
}

/* Rao's Jaya optimiser on the sphere function. The includer defines `real`, `Source` and the uniform `draw`.
 */
#ifndef JAYA_H
#define JAYA_H

enum { MEMBERS = 10, VARIABLES = 4, JAYA_SIZE = MEMBERS * VARIABLES };

static real sphere(const real *x)
{
    real sum = 0;
    for (int j = 0; j < VARIABLES; j++)
        sum += x[j] * x[j];
    return sum;
}

/* The offset of the member with the least value, or with sign -1 the greatest. */
static int extreme(const real *x, real sign)
{
    int found = 0;
    for (int i = VARIABLES; i < JAYA_SIZE; i += VARIABLES)
        found = sign * sphere(x + i) < sign * sphere(x + found) ? i : found;
    return found;
}

static void jaya_start(real *x, Source *source)
{
    for (int i = 0; i < JAYA_SIZE; i++)
        x[i] = 200 * draw(source) - 100;
}

/* Each member tries a move towards the best and away from the worst, and keeps it if it is better. */
static void jaya_generation(real *x, Source *source)
{
    const int first = extreme(x, 1), last = extreme(x, -1);
    real best[VARIABLES], worst[VARIABLES], trial[VARIABLES];
    for (int j = 0; j < VARIABLES; j++)
        best[j] = x[first + j], worst[j] = x[last + j];
    for (int i = 0; i < JAYA_SIZE; i += VARIABLES) {
        for (int j = 0; j < VARIABLES; j++) {
            const real towards = draw(source), away = draw(source), size = fabs(x[i + j]);
            trial[j] = x[i + j] + towards * (best[j] - size) - away * (worst[j] - size);
        }
        const int better = sphere(trial) < sphere(x + i);
        for (int j = 0; j < VARIABLES && better; j++)
            x[i + j] = trial[j];
    }
}

#endif

/* Integrates over one segment: SUNDIALS, or the fixed-step method for white noise. */
#ifndef SHOAL_VALIDATION_REFERENCE_INTEGRATOR_H
#define SHOAL_VALIDATION_REFERENCE_INTEGRATOR_H

#include "reference/system.h"

typedef enum Advance { ADVANCED, FOUND_ROOT, BROKE_DOWN } Advance;

typedef struct Integrator Integrator;
struct Integrator {
    /* Begins at the start of the system's segment. After a jump, the first step is short. */
    bool (*start)(Integrator *integrator, const double *y, bool after_jump);

    /* Goes on, within one step. At a root, `crossed` gets -1, 0 or 1 for each event. */
    Advance (*advance)(Integrator *integrator, double *t, double *y, int *crossed);

    /* The state at a time that the latest advance passed. */
    void (*interpolate)(Integrator *integrator, double t, double *y);

    /* The integral of a summary's state between two such times, by the stages of the step. NULL unless the
     * steps are fixed and explicit: their error is then not that of a quadrature of the interpolant. */
    double (*integral)(Integrator *integrator, int64_t summary, double from, double to);

    void (*destroy)(Integrator *integrator);
};

/* These follow the system's scheme, and return NULL if memory runs out. */
Integrator *sundials_integrator(System *system);
Integrator *noise_integrator(System *system);

/* Such as "6.4.1". */
const char *sundials_version(void);

#endif

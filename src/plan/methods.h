/* The columns of integrators/methods/list.h that shoal_method does not show. */
#ifndef SHOAL_PLAN_METHODS_H
#define SHOAL_PLAN_METHODS_H

#include <shoal/shoal.h>

typedef struct Method {
    shoal_method view;
    enum { FAMILY_EXPLICIT, FAMILY_STIFF, FAMILY_STOCHASTIC, FAMILY_SERIES, FAMILY_AUTOMATIC } family;
    enum { CALCULUS_EITHER, CALCULUS_ITO, CALCULUS_STRATONOVICH } calculus;
    enum { NOISE_NONE, NOISE_GENERAL, NOISE_DIAGONAL, NOISE_ADDITIVE } noise;
} Method;

/* `method` must come from shoal_method_get, or from a plan. */
static inline const Method *method_traits(const shoal_method *method) { return (const Method *)method; }

static inline bool is_taylor(const shoal_method *method)
{
    return method && method_traits(method)->family == FAMILY_SERIES;
}

static inline bool is_automatic(const shoal_method *method)
{
    return method && method_traits(method)->family == FAMILY_AUTOMATIC;
}

#endif

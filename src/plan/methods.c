/* The public view of the list of methods. */
#include "plan/methods.h"

#include "base/util.h"

#define SHOAL_SERIES SHOAL_EXPLICIT
#define SHOAL_AUTOMATIC SHOAL_STIFF

static const Method methods[] = {
#define METHOD(name, family, order, adaptive, calculus, noise, summary)                                      \
    {{#name, summary, SHOAL_##family, order, adaptive}, FAMILY_##family, CALCULUS_##calculus, NOISE_##noise},
#include "integrators/methods/list.h"
#undef METHOD
};

const shoal_method *shoal_method_get(int64_t index)
{
    return index >= 0 && index < (int64_t)COUNT_OF(methods) ? &methods[index].view : NULL;
}

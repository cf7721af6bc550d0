/* The public view of the list of methods. */
#include "base/util.h"

#include <shoal/shoal.h>

static const shoal_method methods[] = {
#define METHOD(name, family, order, adaptive, summary) {#name, summary, SHOAL_##family, order, adaptive},
#include "integrators/methods/list.h"
#undef METHOD
};

const shoal_method *shoal_method_get(int64_t index)
{
    return index >= 0 && index < (int64_t)COUNT_OF(methods) ? &methods[index] : NULL;
}

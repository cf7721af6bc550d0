/* Finds state that a model keeps between calls. Trajectories would share it, and corrupt each other. */
#ifndef SHOAL_COMPILE_VARIABLES_H
#define SHOAL_COMPILE_VARIABLES_H

#include "base/text.h"

/* The name of a writable variable that starts at zero, in the bytes of a shared library; or NULL. The
 * optimiser removes a static one that nothing writes to. */
const char *find_zeroed_variable(const Text *library);

#endif

/* A run in windows of time: shoal_solver_advance. */
#ifndef SHOAL_RUN_WINDOWS_H
#define SHOAL_RUN_WINDOWS_H

#include "run/run.h"

/* Before a whole run of the solver's plan: forgets the windows so far, and adds a notice if the caller seems
 * to want them. */
void windows_give_way(shoal_solver *solver);

#endif

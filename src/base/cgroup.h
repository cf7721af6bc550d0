/* The limits that control groups set on this process, as containers and Slurm use them. */
#ifndef SHOAL_BASE_CGROUP_H
#define SHOAL_BASE_CGROUP_H

#include <stdint.h>

/* The least limit of the process's group and of those above it, or INT64_MAX. /proc and /sys are sought under
 * `root`, which is "" outside tests. */
int64_t cgroup_memory(const char *root); /* bytes */
int64_t cgroup_cores(const char *root);

#endif

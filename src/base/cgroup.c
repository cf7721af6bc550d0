#include "base/cgroup.h"

#include "base/util.h"

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Number `index`, from 0, in a small file. It is 0 if there is no such file, or if it says "max". */
static int64_t read_number(const char *folder, const char *name, int index)
{
    char path[2 * PATH_MAX], line[64] = "", *at = line;
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    int64_t number = 0;
    if (fgets(line, sizeof line, file))
        for (int i = 0; i <= index; i++)
            number = strtoll(at, &at, 10);
    (void)fclose(file);
    return number;
}

/* The limit that one group sets; not positive if it sets none. Version 2 has the unified hierarchy. */
typedef int64_t LimitReader(const char *folder, bool unified);

static int64_t read_memory(const char *folder, bool unified)
{
    return read_number(folder, unified ? "memory.max" : "memory.limit_in_bytes", 0);
}

static int64_t read_cores(const char *folder, bool unified)
{
    const int64_t quota = read_number(folder, unified ? "cpu.max" : "cpu.cfs_quota_us", 0);
    const int64_t period = read_number(folder, unified ? "cpu.max" : "cpu.cfs_period_us", unified);
    return quota > 0 && period > 0 ? divide_up(quota, period) : 0;
}

/* A container may see its own group at the top, and none of the folders on the way down to it. */
static int64_t least_above(const char *top, const char *group, bool unified, LimitReader *read)
{
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%s%s", top, group) >= (int)sizeof folder)
        return INT64_MAX;
    int64_t least = INT64_MAX;
    for (char *end = folder + strlen(folder); end; end = strrchr(folder + strlen(top), '/')) {
        *end = '\0';
        const int64_t limit = read(folder, unified);
        least = limit > 0 ? min_i64(least, limit) : least;
    }
    return least;
}

static bool lists(char *controllers, const char *wanted)
{
    while (controllers)
        if (strcmp(strsep(&controllers, ","), wanted) == 0)
            return true;
    return false;
}

/* Each line of /proc/self/cgroup is NUMBER:CONTROLLERS:GROUP, with no controllers in version 2. */
static int64_t least_limit(const char *root, const char *controller, LimitReader *read)
{
    char path[PATH_MAX], line[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/proc/self/cgroup", root);
    FILE *file = fopen(path, "re");
    if (!file)
        return INT64_MAX;
    int64_t least = INT64_MAX;
    while (fgets(line, sizeof line, file)) {
        char *group = line;
        line[strcspn(line, "\n")] = '\0';
        (void)strsep(&group, ":");
        char *controllers = strsep(&group, ":");
        const bool unified = group && !*controllers;
        if (!group || (!unified && !lists(controllers, controller)))
            continue;
        (void)snprintf(path, sizeof path, "%s/sys/fs/cgroup/%s", root, unified ? "." : controller);
        least = min_i64(least, least_above(path, group, unified, read));
    }
    (void)fclose(file);
    return least;
}

int64_t cgroup_memory(const char *root) { return least_limit(root, "memory", read_memory); }
int64_t cgroup_cores(const char *root) { return least_limit(root, "cpu", read_cores); }

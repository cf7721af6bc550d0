#include "base/pages.h"

#include "base/cgroup.h"
#include "base/error.h"
#include "base/util.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE = 4096, HUGE_PAGE = 2 << 20, SURELY_THERE = 256 << 20 };

int64_t host_memory(void)
{
    const int64_t physical = times_capped(sysconf(_SC_PHYS_PAGES), sysconf(_SC_PAGESIZE));
    return min_i64(physical, cgroup_memory(""));
}

bool host_has_room(size_t bytes) { return bytes < SURELY_THERE || bytes < (uint64_t)host_memory(); }

shoal_code pages_allocate(size_t bytes, void **memory)
{
    const size_t page = bytes < 4 * (size_t)HUGE_PAGE ? PAGE : HUGE_PAGE, size = (bytes / page + 1) * page;
    *memory = host_has_room(bytes) ? aligned_alloc(page, size) : NULL;
    if (!*memory)
        return FAIL(SHOAL_ERROR_MEMORY, "the host has no room for %.3g GB", 1e-9 * (double)bytes);
    if (page == HUGE_PAGE)
        (void)madvise(*memory, size, MADV_HUGEPAGE);
    return SHOAL_OK;
}

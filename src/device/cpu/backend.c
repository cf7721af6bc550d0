/* The CPU back end: kernels are shared objects, and a launch is a call on each of the pool's threads. */
#include "base/cgroup.h"
#include "base/error.h"
#include "base/pages.h"
#include "base/util.h"
#include "device/cpu/pool.h"
#include "device/device.h"

#include <dlfcn.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A kernel that needs more stack than this does not run on the caller's. */
enum { CALLER_STACK_BYTES = 64 << 10 };

typedef struct Cpu {
    Device device;
    Pool pool;
    int32_t cancelled;
    double started;
} Cpu;

static void cpu_close(Device *device)
{
    pool_close(&((Cpu *)device)->pool);
    free(device);
}

static shoal_code cpu_begin(Device *device)
{
    ((Cpu *)device)->cancelled = 0;
    device->kernel_seconds = device->compile_seconds = 0;
    return SHOAL_OK;
}

static void cpu_end(Device *device) { (void)device; }

static shoal_code cpu_bind(Device *device)
{
    (void)device;
    return SHOAL_OK;
}

static shoal_code cpu_load(Device *device, const Recipe *recipe, Text *notices, Module **module)
{
    (void)device;
    void *library = NULL;
    TRY(compile_for_host(recipe, notices, &library));
    *module = library;
    return SHOAL_OK;
}

static void cpu_unload(Device *device, Module *module)
{
    (void)device;
    dlclose(module);
}

static shoal_code cpu_find(Device *device, Module *module, const char *name, Kernel *kernel)
{
    (void)device;
    kernel->entry = dlsym(module, name);
    return kernel->entry ? SHOAL_OK : FAIL(SHOAL_ERROR_SYSTEM, "the compiled kernel lacks %s", name);
}

static int64_t cpu_resident(Device *device, const Kernel *kernel, Grid grid)
{
    (void)kernel, (void)grid;
    return device->description.units;
}

static shoal_code cpu_allocate(Device *device, size_t bytes, void **memory)
{
    (void)device;
    return pages_allocate(bytes, memory);
}

static void cpu_release(Device *device, void *memory)
{
    (void)device;
    free(memory);
}

static bool cpu_pin(Device *device, void *host, size_t bytes)
{
    (void)device, (void)host, (void)bytes;
    return false;
}

static void cpu_unpin(Device *device, void *host) { (void)device, (void)host; }

static shoal_code cpu_copy(Device *device, int queue, void *to, const void *from, size_t bytes)
{
    (void)device, (void)queue;
    if (to != from && bytes > 0)
        memcpy(to, from, bytes);
    return SHOAL_OK;
}

static shoal_code cpu_fill(Device *device, int queue, void *to, uint8_t byte, size_t bytes)
{
    (void)device, (void)queue;
    if (bytes > 0)
        memset(to, byte, bytes);
    return SHOAL_OK;
}

static shoal_code cpu_wait(Device *device, int queue)
{
    (void)queue;
    Cpu *cpu = (Cpu *)device;
    if (!cpu->cancelled && device->tick && device->tick(device->tick_context))
        __atomic_store_n(&cpu->cancelled, 1, __ATOMIC_RELAXED);
    return cpu->cancelled ? FAIL(SHOAL_CANCELLED, "the run was cancelled") : SHOAL_OK;
}

static shoal_code cpu_launch(Device *device, int queue, const Kernel *kernel, Grid grid,
                             const void *arguments)
{
    Pool *pool = &((Cpu *)device)->pool;
    Entry entry = NULL;
    memcpy((void *)&entry, (const void *)&kernel->entry, sizeof entry);
    const int workers = (int)max_i64(1, min_i64(grid.workers, pool->size));
    TRY(pool_start(pool, entry, arguments, workers,
                   !device->tick && kernel->local_bytes <= CALLER_STACK_BYTES));
    while (!pool_wait(pool))
        (void)cpu_wait(device, queue);
    return cpu_wait(device, queue);
}

static shoal_code cpu_time(Device *device, int queue, bool starting)
{
    (void)queue;
    Cpu *cpu = (Cpu *)device;
    if (starting)
        cpu->started = seconds_now();
    else
        device->kernel_seconds += seconds_now() - cpu->started;
    return SHOAL_OK;
}

static const DeviceOps cpu_ops = {
    .close = cpu_close,
    .begin = cpu_begin,
    .end = cpu_end,
    .unbind = cpu_end,
    .bind = cpu_bind,
    .load = cpu_load,
    .unload = cpu_unload,
    .find = cpu_find,
    .resident = cpu_resident,
    .allocate = cpu_allocate,
    .release = cpu_release,
    .pin = cpu_pin,
    .unpin = cpu_unpin,
    .upload = cpu_copy,
    .download = cpu_copy,
    .fill = cpu_fill,
    .launch = cpu_launch,
    .time = cpu_time,
    .wait = cpu_wait,
};

/* The cores that the scheduler, and the quota of a container or a job, let this process use. */
static int usable_cores(void)
{
    cpu_set_t set;
    const int64_t cores =
        sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : sysconf(_SC_NPROCESSORS_ONLN);
    return (int)max_i64(1, min_i64(cores, cgroup_cores("")));
}

void cpu_describe(shoal_device *description)
{
    *description =
        (shoal_device){.backend = SHOAL_CPU, .name = "CPU", .units = usable_cores(), .memory = host_memory()};
    FILE *file = fopen("/proc/cpuinfo", "re");
    char line[256];
    while (file && fgets(line, sizeof line, file) &&
           sscanf(line, "model name : %127[^\n]", description->name) != 1) {
    }
    if (file)
        (void)fclose(file);
}

shoal_code cpu_open(int threads, Device **device)
{
    Cpu *cpu = calloc(1, sizeof *cpu);
    if (!cpu)
        return FAIL_MEMORY();
    cpu->device.ops = &cpu_ops;
    cpu->device.cancel = &cpu->cancelled;
    cpu_describe(&cpu->device.description);
    if (threads > 0)
        cpu->device.description.units = threads;
    const shoal_code code = pool_open(&cpu->pool, cpu->device.description.units);
    if (code != SHOAL_OK)
        free(cpu);
    else
        *device = &cpu->device;
    return code;
}

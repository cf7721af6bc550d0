/* The CUDA back end: kernels are cubins, and a queue is a stream. */
#include "base/error.h"
#include "base/util.h"
#include "device/cuda/local_memory.h"
#include "device/device.h"

#include <math.h>
#include <stdlib.h>

enum { DEFAULT_BLOCK = 256, STACK_ALIGNMENT = 256 };

typedef struct Queue {
    Handle stream, started, stopped;
    bool timed;
    Buffer arguments; /* of a kernel that takes them by pointer */
} Queue;

typedef struct Gpu {
    Device device;
    Handle context;
    StackClaim stack;
    Queue queues[QUEUES];
    Handle control; /* the stream that sets the cancel word while the others are busy */
    Handle origin;  /* the event from which a run's kernel times are measured */
    bool has_origin, cancelled;
    double busy_until; /* seconds from the origin */
    void *cancel_word;
} Gpu;

static Gpu *gpu_of(Device *device) { return (Gpu *)device; }
static Handle stream_of_queue(Device *device, int queue) { return gpu_of(device)->queues[queue].stream; }

/* The context stays: making one takes a quarter of a second, and the next solver will want it too. */
static void gpu_close(Device *device)
{
    Gpu *gpu = gpu_of(device);
    (void)stack_claim(&gpu->stack, 0);
    if (gpu->context && cuda.context_push(gpu->context) == 0) {
        for (Queue *queue = gpu->queues; queue < gpu->queues + QUEUES && queue->stopped; queue++) {
            buffer_release(device, &queue->arguments);
            cuda.stream_destroy(queue->stream);
            cuda.event_destroy(queue->started);
            cuda.event_destroy(queue->stopped);
        }
        if (gpu->cancel_word) {
            cuda.stream_destroy(gpu->control);
            cuda.event_destroy(gpu->origin);
            cuda.release(gpu->cancel_word);
        }
        cuda_pop_context();
    }
    free(gpu);
}

static shoal_code set_cancel_word(Gpu *gpu, int32_t value)
{
    gpu->cancelled = value;
    TRY(cuda_check(cuda.upload(gpu->cancel_word, &value, sizeof value, gpu->control), "take a flag"));
    return cuda_check(cuda.stream_wait(gpu->control), "take a flag");
}

static shoal_code gpu_bind(Device *device)
{
    return cuda_check(cuda.context_push(gpu_of(device)->context), "be selected");
}

static void gpu_unbind(Device *device)
{
    (void)device;
    cuda_pop_context();
}

static shoal_code gpu_begin(Device *device)
{
    Gpu *gpu = gpu_of(device);
    device->kernel_seconds = device->compile_seconds = gpu->busy_until = 0;
    gpu->has_origin = false;
    return gpu_bind(device);
}

/* Work that is still queued here has been given up, so it is told to stop. */
static void gpu_end(Device *device)
{
    Gpu *gpu = gpu_of(device);
    for (Queue *queue = gpu->queues; queue < gpu->queues + QUEUES; queue++) {
        if (cuda.stream_query(queue->stream) == CUDA_NOT_READY) {
            (void)set_cancel_word(gpu, 1);
            cuda.stream_wait(queue->stream);
        }
        queue->timed = false;
    }
    if (gpu->cancelled)
        (void)set_cancel_word(gpu, 0);
    cuda_pop_context();
}

static shoal_code gpu_load(Device *device, const Recipe *recipe, Text *notices, Module **module)
{
    Text cubin = {0};
    Handle loaded = NULL;
    shoal_code code = compile_for_gpu(recipe, device->description.capability, notices, &cubin);
    if (code == SHOAL_OK)
        code = cuda_check(cuda.module_load(&loaded, cubin.data), "load a kernel");
    text_free(&cubin);
    *module = loaded;
    return code;
}

static void gpu_unload(Device *device, Module *module)
{
    (void)device;
    cuda.module_unload(module);
}

static shoal_code gpu_find(Device *device, Module *module, const char *name, Kernel *kernel)
{
    const char *action = "find a kernel";
    int fixed_shared = 0;
    TRY(cuda_check(cuda.module_function(&kernel->entry, module, name), action));
    TRY(cuda_check(cuda.function_get(&kernel->registers, FUNCTION_REGISTERS, kernel->entry), action));
    TRY(cuda_check(cuda.function_get(&kernel->local_bytes, FUNCTION_LOCAL_BYTES, kernel->entry), action));
    TRY(cuda_check(cuda.function_get(&kernel->max_block, FUNCTION_MAX_BLOCK, kernel->entry), action));
    TRY(cuda_check(cuda.function_get(&fixed_shared, FUNCTION_STATIC_SHARED, kernel->entry), action));
    return cuda_check(
        cuda.function_set(kernel->entry, FUNCTION_MAX_DYNAMIC_SHARED, (int)device->max_shared - fixed_shared),
        action);
}

static shoal_code gpu_share(Device *device, const Kernel *kernel, const void *values, size_t bytes)
{
    const char *action = "take the model's constants";
    void *address = NULL;
    size_t room = 0;
    TRY(cuda_check(cuda.module_global(&address, &room, kernel->module, "shoal_shared"), action));
    TRY(cuda_check(cuda.upload(address, values, bytes, gpu_of(device)->control), action));
    return cuda_check(cuda.stream_wait(gpu_of(device)->control), action);
}

static int block_of(Grid grid) { return grid.block ? grid.block : DEFAULT_BLOCK; }

static int64_t gpu_resident(Device *device, const Kernel *kernel, Grid grid)
{
    int blocks = 0;
    cuda.occupancy(&blocks, kernel->entry, block_of(grid), grid.shared);
    return (int64_t)blocks * block_of(grid) * device->description.units;
}

static shoal_code gpu_reserve_local(Device *device, int64_t *reserved)
{
    StackClaim *stack = &gpu_of(device)->stack;
    const int64_t bytes = round_up(device->local_bytes, STACK_ALIGNMENT);
    *reserved = bytes * stack->threads;
    return stack_claim(stack, (size_t)bytes);
}

static shoal_code gpu_allocate(Device *device, size_t bytes, void **memory)
{
    (void)device;
    *memory = NULL;
    const int result = cuda.allocate(memory, bytes ? bytes : 1);
    if (result == CUDA_OUT_OF_MEMORY)
        return FAIL(SHOAL_ERROR_MEMORY, "the GPU has no room for %.3g GB; it has %.3g GB free",
                    1e-9 * (double)bytes, 1e-9 * (double)cuda_free_memory());
    return cuda_check(result, "allocate memory");
}

static void gpu_release(Device *device, void *memory)
{
    (void)device;
    cuda.release(memory);
}

static bool gpu_pin(Device *device, void *host, size_t bytes)
{
    (void)device;
    return cuda.pin(host, bytes, 0) == 0;
}

static void gpu_unpin(Device *device, void *host)
{
    (void)device;
    cuda.unpin(host);
}

static shoal_code gpu_upload(Device *device, int queue, void *to, const void *host, size_t bytes)
{
    return cuda_check(bytes ? cuda.upload(to, host, bytes, stream_of_queue(device, queue)) : 0,
                      "take inputs");
}

static shoal_code gpu_download(Device *device, int queue, void *host, const void *from, size_t bytes)
{
    return cuda_check(bytes ? cuda.download(host, from, bytes, stream_of_queue(device, queue)) : 0,
                      "return results");
}

static shoal_code gpu_fill(Device *device, int queue, void *to, uint8_t byte, size_t bytes)
{
    return cuda_check(bytes ? cuda.fill(to, byte, bytes, stream_of_queue(device, queue)) : 0, "clear memory");
}

static shoal_code gpu_launch(Device *device, int queue, const Kernel *kernel, Grid grid,
                             const void *arguments)
{
    Buffer *copy = &gpu_of(device)->queues[queue].arguments;
    void *parameters[] = {kernel->indirect_bytes > 0 ? (void *)&copy->memory : (void *)arguments};
    TRY(buffer_reserve(device, copy, kernel->indirect_bytes));
    TRY(gpu_upload(device, queue, copy->memory, arguments, kernel->indirect_bytes));
    const int64_t blocks = max_i64(1, min_i64(divide_up(grid.workers, block_of(grid)), INT32_MAX));
    if (grid.together)
        return cuda_check(cuda.launch_together(kernel->entry, (unsigned)blocks, 1, 1,
                                               (unsigned)block_of(grid), 1, 1, (unsigned)grid.shared,
                                               stream_of_queue(device, queue), parameters),
                          "start a kernel");
    return cuda_check(cuda.launch(kernel->entry, (unsigned)blocks, 1, 1, (unsigned)block_of(grid), 1, 1,
                                  (unsigned)grid.shared, stream_of_queue(device, queue), parameters, NULL),
                      "start a kernel");
}

static shoal_code gpu_time(Device *device, int index, bool starting)
{
    Gpu *gpu = gpu_of(device);
    Queue *queue = &gpu->queues[index];
    if (!gpu->has_origin)
        TRY(cuda_check(cuda.event_record(gpu->origin, queue->stream), "keep time"));
    gpu->has_origin = true;
    queue->timed = !starting;
    return cuda_check(cuda.event_record(starting ? queue->started : queue->stopped, queue->stream),
                      "keep time");
}

/* Queues overlap, so time that another has already counted is left out. */
static void count_time(Gpu *gpu, Queue *queue)
{
    float from = 0, length = 0;
    if (queue->timed && !cuda.event_elapsed(&from, gpu->origin, queue->started) &&
        !cuda.event_elapsed(&length, queue->started, queue->stopped)) {
        const double until = 1e-3 * ((double)from + length);
        gpu->device.kernel_seconds += fmax(0, until - fmax(1e-3 * from, gpu->busy_until));
        gpu->busy_until = fmax(gpu->busy_until, until);
    }
    queue->timed = false;
}

/* Spins at first, since most waits are short; then sleeps for a small part of the time waited so far. */
static shoal_code gpu_wait(Device *device, int index)
{
    Gpu *gpu = gpu_of(device);
    const double start = seconds_now();
    int result = CUDA_NOT_READY;
    while (result == CUDA_NOT_READY) {
        if (device->tick && device->tick(device->tick_context)) {
            TRY(set_cancel_word(gpu, 1));
            return FAIL(SHOAL_CANCELLED, "the run was cancelled");
        }
        result = cuda.stream_query(gpu->queues[index].stream);
        const double waited = seconds_now() - start;
        if (result == CUDA_NOT_READY && waited > 0.01)
            nanosleep(&(struct timespec){0, (long)(1e9 * fmin(waited / 200, 0.01))}, NULL);
    }
    count_time(gpu, &gpu->queues[index]);
    return cuda_check(result, "finish a kernel");
}

static const DeviceOps gpu_ops = {
    .close = gpu_close,
    .begin = gpu_begin,
    .end = gpu_end,
    .unbind = gpu_unbind,
    .bind = gpu_bind,
    .load = gpu_load,
    .unload = gpu_unload,
    .find = gpu_find,
    .share = gpu_share,
    .resident = gpu_resident,
    .reserve_local = gpu_reserve_local,
    .allocate = gpu_allocate,
    .release = gpu_release,
    .pin = gpu_pin,
    .unpin = gpu_unpin,
    .upload = gpu_upload,
    .download = gpu_download,
    .fill = gpu_fill,
    .launch = gpu_launch,
    .time = gpu_time,
    .wait = gpu_wait,
};

static shoal_code create_queues(Gpu *gpu)
{
    const char *action = "create a stream";
    for (Queue *queue = gpu->queues; queue < gpu->queues + QUEUES; queue++) {
        TRY(cuda_check(cuda.stream_create(&queue->stream, STREAM_NON_BLOCKING), action));
        TRY(cuda_check(cuda.event_create(&queue->started, 0), action));
        TRY(cuda_check(cuda.event_create(&queue->stopped, 0), action));
    }
    TRY(cuda_check(cuda.stream_create(&gpu->control, STREAM_NON_BLOCKING), action));
    TRY(cuda_check(cuda.event_create(&gpu->origin, 0), action));
    TRY(gpu_allocate(&gpu->device, sizeof(int32_t), &gpu->cancel_word));
    gpu->device.cancel = gpu->cancel_word;
    return set_cancel_word(gpu, 0);
}

static shoal_code connect_gpu(Gpu *gpu, int index)
{
    int handle = 0, shared = 0, threads = 0, watchdog = 0;
    TRY(cuda_describe(index, &gpu->device.description));
    compile_gpu_for_driver(cuda_driver_version());
    TRY(compile_gpu_ready(gpu->device.description.capability));
    TRY(cuda_check(cuda.device_get(&handle, index), "be opened"));
    TRY(cuda_check(cuda.device_attribute(&shared, DEVICE_MAX_SHARED, handle), "be opened"));
    TRY(cuda_check(cuda.device_attribute(&threads, DEVICE_THREADS_PER_MULTIPROCESSOR, handle), "be opened"));
    TRY(cuda_check(cuda.device_attribute(&gpu->device.cache_bytes, DEVICE_L2_BYTES, handle), "be opened"));
    TRY(cuda_check(cuda.device_attribute(&watchdog, DEVICE_KERNEL_TIMEOUT, handle), "be opened"));
    TRY(cuda_check(cuda.context_retain(&gpu->context, handle), "be opened"));
    TRY(gpu_begin(&gpu->device));
    gpu->stack =
        (StackClaim){.context = gpu->context, .threads = (int64_t)threads * gpu->device.description.units};
    gpu->device.argument_limit = compile_gpu_argument_limit(gpu->device.description.capability);
    gpu->device.watchdog = watchdog != 0;
    gpu->device.max_shared = (size_t)shared;
    const shoal_code code = create_queues(gpu);
    cuda_pop_context();
    return code;
}

shoal_code cuda_open(int index, Device **device)
{
    Gpu *gpu = calloc(1, sizeof *gpu);
    if (!gpu)
        return FAIL_MEMORY();
    gpu->device.ops = &gpu_ops;
    const shoal_code code = connect_gpu(gpu, index);
    if (code != SHOAL_OK)
        gpu_close(&gpu->device);
    else
        *device = &gpu->device;
    return code;
}

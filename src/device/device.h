/* The one interface behind which the CUDA and CPU back ends stand.
 *
 * Work goes to a queue, in which it runs in order; separate queues may overlap. The CPU does each piece of
 * work before it returns. Memory from `allocate` is for kernels, and only the CPU lets the host touch it. */
#ifndef SHOAL_DEVICE_DEVICE_H
#define SHOAL_DEVICE_DEVICE_H

#include "compile/compile.h"

enum { QUEUES = 3 };

typedef struct Device Device;
typedef struct Module Module;

/* An entry point that KERNEL() defined; see integrators/abi/target.h. */
typedef struct Kernel {
    Module *module;
    void *entry;
    int registers, local_bytes, max_block; /* 0 on the CPU */
    size_t indirect_bytes; /* if not 0, a GPU kernel takes a pointer to so many bytes of arguments */
} Kernel;

/* A GPU starts `workers` threads, rounded up to whole blocks. The CPU starts at most that many of its
 * threads. */
typedef struct Grid {
    int64_t workers;
    int block;     /* threads per block; 0 means 256 */
    size_t shared; /* bytes of dynamic shared memory per block */
    bool together; /* the blocks wait for each other, so all must be resident at once */
} Grid;

typedef struct DeviceOps {
    void (*close)(Device *device);
    shoal_code (*begin)(
        Device *device);         /* binds the calling thread, and resets the cancel flag and the timer */
    void (*end)(Device *device); /* drains the queues, even after a failure */
    /* Between `begin` and `end`, these bracket the caller's own code, which may choose another GPU. */
    void (*unbind)(Device *device);
    shoal_code (*bind)(Device *device);

    shoal_code (*load)(Device *device, const Recipe *recipe, Text *notices, Module **module);
    void (*unload)(Device *device, Module *module);
    shoal_code (*find)(Device *device, Module *module, const char *name, Kernel *kernel);
    /* Fills shoal_shared[] in a GPU kernel's constant memory, while no queue is busy. */
    shoal_code (*share)(Device *device, const Kernel *kernel, const void *values, size_t bytes);
    int64_t (*resident)(Device *device, const Kernel *kernel, Grid grid); /* workers that can run at once */

    /* Holds a GPU's local memory for Device.local_bytes, until the next call or `close`. Tells how much that
     * is, even if it does not fit. */
    shoal_code (*reserve_local)(Device *device, int64_t *reserved);
    shoal_code (*allocate)(Device *device, size_t bytes, void **memory);
    void (*release)(Device *device, void *memory);
    bool (*pin)(Device *device, void *host, size_t bytes); /* makes copies faster, if it can */
    void (*unpin)(Device *device, void *host);

    /* Unpinned memory that `upload` reads can be reused as soon as it returns. */
    shoal_code (*upload)(Device *device, int queue, void *to, const void *host, size_t bytes);
    shoal_code (*download)(Device *device, int queue, void *host, const void *from, size_t bytes);
    shoal_code (*fill)(Device *device, int queue, void *to, uint8_t byte, size_t bytes);
    shoal_code (*launch)(Device *device, int queue, const Kernel *kernel, Grid grid, const void *arguments);

    /* Brackets work that counts as kernel time. */
    shoal_code (*time)(Device *device, int queue, bool starting);
    /* Returns when the queue is empty, or with SHOAL_CANCELLED. */
    shoal_code (*wait)(Device *device, int queue);
} DeviceOps;

enum { LOADED_MODULES = 12 };

typedef struct Loaded {
    Text recipe;
    Module *module;
    uint64_t last_use;
} Loaded;

struct Device {
    const DeviceOps *ops;
    shoal_device description;
    size_t max_shared;     /* bytes of shared memory that one block can have */
    size_t argument_limit; /* bytes that a GPU kernel can take by value */
    bool watchdog;         /* the GPU drives a display, and kills a kernel that runs for some seconds */
    int cache_bytes;       /* of a GPU's L2 cache */
    int local_bytes;       /* the most among the kernels found since it was last set to 0 */

    /* A back end calls `tick` while the host waits. If it returns true, the back end sets the word at
     * `cancel`, which long kernels poll, and the waiting call returns SHOAL_CANCELLED. */
    bool (*tick)(void *context);
    void *tick_context;
    const volatile int32_t *cancel;

    double kernel_seconds, compile_seconds; /* since `begin` */
    Text *notices;
    Loaded loaded[LOADED_MODULES];
    uint64_t uses;
};

void cpu_describe(shoal_device *description);
shoal_code cuda_describe(int index, shoal_device *description);

/* For the CPU, 0 threads means one for each core that this process may use. */
shoal_code cpu_open(int threads, Device **device);
shoal_code cuda_open(int index, Device **device);
void device_close(Device *device);

/* Compiles a recipe, unless the device still has it, and finds an entry point. */
shoal_code device_kernel(Device *device, const Recipe *recipe, const char *name, Kernel *kernel);

static inline bool device_is_gpu(const Device *device) { return device->description.backend == SHOAL_GPU; }

/* Device memory that is kept between runs. Starts zeroed. Growing it loses its content. */
typedef struct Buffer {
    void *memory;
    size_t bytes;
} Buffer;

shoal_code buffer_reserve(Device *device, Buffer *buffer, size_t bytes);
void buffer_release(Device *device, Buffer *buffer);

#endif

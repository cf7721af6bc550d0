#include "device/cuda/driver.h"

#include "base/error.h"
#include "device/device.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

Driver cuda;

static int gpus;
static pid_t process;     /* that loaded the driver */
static char absence[256]; /* why there is no GPU */

static const char *describe_result(int result)
{
    const char *text = NULL;
    return cuda.error_string(result, &text) == 0 && text ? text : "unknown error";
}

static bool find_symbol(void *library, const char *name, void *member)
{
    void *symbol = dlsym(library, name);
    memcpy(member, (const void *)&symbol, sizeof symbol);
    if (!symbol)
        (void)snprintf(absence, sizeof absence, "the NVIDIA driver is too old: it lacks %s", name);
    return symbol != NULL;
}

static void load_driver(void)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        (void)snprintf(absence, sizeof absence, "no NVIDIA driver is installed (libcuda.so.1 was not found)");
        return;
    }
    bool whole = true;
#define FIND(member, symbol, ...) whole &= find_symbol(library, #symbol, (void *)&cuda.member);
    DRIVER_FUNCTIONS(FIND)
#undef FIND
    if (!whole)
        return;
    process = getpid();
    int result = cuda.init(0);
    if (result == 0)
        result = cuda.device_count(&gpus);
    (void)snprintf(absence, sizeof absence, "the NVIDIA driver offers no GPU: %s",
                   result ? describe_result(result) : "it lists none");
}

shoal_code cuda_check(int result, const char *action)
{
    if (result == 0)
        return SHOAL_OK;
    if (result == CUDA_LAUNCH_TIMEOUT)
        return FAIL(
            SHOAL_ERROR_DEVICE,
            "the GPU drives a display, and has killed a kernel that ran for too long: use a GPU without "
            "a display, --backend cpu, a smaller --batch, or shorter spans with --continue");
    return FAIL(result == CUDA_OUT_OF_MEMORY ? SHOAL_ERROR_MEMORY : SHOAL_ERROR_DEVICE,
                "the GPU cannot %s: %s", action, describe_result(result));
}

int cuda_driver_version(void)
{
    int version = 0;
    cuda.version(&version);
    return version;
}

int64_t cuda_free_memory(void)
{
    size_t free_bytes = 0, total = 0;
    cuda.memory_info(&free_bytes, &total);
    return (int64_t)free_bytes;
}

void cuda_pop_context(void)
{
    Handle popped = NULL;
    cuda.context_pop(&popped);
}

shoal_code shoal_gpu_count(int *count)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_driver);
    const bool forked = gpus > 0 && process != getpid();
    if (count)
        *count = forked ? 0 : gpus;
    if (forked)
        return FAIL(SHOAL_ERROR_DEVICE,
                    "CUDA does not work in a process that was forked after its parent used it");
    return gpus > 0 ? SHOAL_OK : FAIL(SHOAL_ERROR_DEVICE, "%s", absence);
}

shoal_code cuda_describe(int index, shoal_device *description)
{
    TRY(shoal_gpu_count(NULL));
    if (index < 0 || index >= gpus)
        return FAIL(SHOAL_ERROR_DEVICE, "there is no GPU %d; this machine has %d, counted from 0", index,
                    gpus);
    *description = (shoal_device){.backend = SHOAL_GPU, .index = index};
    int device = 0, major = 0, minor = 0;
    size_t memory = 0;
    const char *action = "describe itself";
    TRY(cuda_check(cuda.device_get(&device, index), action));
    TRY(cuda_check(cuda.device_name(description->name, sizeof description->name, device), action));
    TRY(cuda_check(cuda.device_attribute(&description->units, DEVICE_MULTIPROCESSORS, device), action));
    TRY(cuda_check(cuda.device_attribute(&major, DEVICE_CAPABILITY_MAJOR, device), action));
    TRY(cuda_check(cuda.device_attribute(&minor, DEVICE_CAPABILITY_MINOR, device), action));
    TRY(cuda_check(cuda.device_memory(&memory, device), action));
    description->capability = 10 * major + minor;
    description->memory = (int64_t)memory;
    return SHOAL_OK;
}

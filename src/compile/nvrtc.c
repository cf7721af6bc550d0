#include "compile/nvrtc.h"

#include "base/error.h"
#include "base/util.h"
#include "compile/compile.h"

#include <dlfcn.h>
#include <glob.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Kernels take their arguments as __grid_constant__. */
enum { OLDEST_CAPABILITY = 70 };

/* The user's own choice of place comes before the newest version. Version 13 dropped the GPUs before compute
 * capability 7.5, and needs driver 580. */
typedef enum Place { CUDA_HOME, CUDA_PATH, LOADER, USUAL_FOLDERS, CONDA, VIRTUAL_ENV, PLACES } Place;
enum { NEWEST = 13, OLDEST = 12 };

static struct {
    bool sought, found;
    Nvrtc nvrtc;
} candidates[PLACES][NEWEST - OLDEST + 1];

static _Atomic int driver_version; /* 0 without a driver, where kernels are only compiled */

void compile_gpu_for_driver(int version) { driver_version = version; }

static int newest_usable(void) { return driver_version > 0 ? driver_version / 1000 : NEWEST; }

static void *open_matching(const char *pattern)
{
    glob_t matches = {0};
    void *library = NULL;
    if (glob(pattern, GLOB_BRACE, NULL, &matches) == 0)
        for (size_t i = matches.gl_pathc; i > 0 && !library; i--)
            library = dlopen(matches.gl_pathv[i - 1], RTLD_NOW | RTLD_LOCAL);
    globfree(&matches);
    return library;
}

static void *open_under(const char *root, const char *name)
{
    if (!root)
        return NULL;
    return open_matching(
        path_of("%s/{lib,lib64,lib/python3*/site-packages/nvidia/*/lib}/%s", root, name).text);
}

static void *open_library(Place place, int major)
{
    static const char *const variables[PLACES] = {[CUDA_HOME] = "CUDA_HOME",
                                                  [CUDA_PATH] = "CUDA_PATH",
                                                  [CONDA] = "CONDA_PREFIX",
                                                  [VIRTUAL_ENV] = "VIRTUAL_ENV"};
    const Path name = path_of("libnvrtc.so.%d", major);
    if (place == LOADER)
        return dlopen(name.text, RTLD_NOW | RTLD_LOCAL);
    return open_under(place == USUAL_FOLDERS ? "{/opt/cuda,/usr/local/cuda-*,/usr/local/cuda}"
                                             : environment(variables[place]),
                      name.text);
}

static bool bind_functions(void *library, Nvrtc *nvrtc)
{
    const struct {
        const char *name;
        void *pointer;
    } functions[] = {{"nvrtcVersion", &nvrtc->version},
                     {"nvrtcGetNumSupportedArchs", &nvrtc->count_architectures},
                     {"nvrtcGetSupportedArchs", &nvrtc->list_architectures},
                     {"nvrtcCreateProgram", &nvrtc->create},
                     {"nvrtcDestroyProgram", &nvrtc->destroy},
                     {"nvrtcCompileProgram", &nvrtc->compile},
                     {"nvrtcGetProgramLogSize", &nvrtc->log_size},
                     {"nvrtcGetProgramLog", &nvrtc->log},
                     {"nvrtcGetCUBINSize", &nvrtc->cubin_size},
                     {"nvrtcGetCUBIN", &nvrtc->cubin},
                     {"nvrtcGetErrorString", &nvrtc->error_text}};
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        void *address = dlsym(library, functions[i].name);
        if (!address)
            return false;
        memcpy(functions[i].pointer, &address, sizeof address);
    }
    return nvrtc->version(&nvrtc->major, &nvrtc->minor) == 0;
}

/* The places are those of NVIDIA's toolkit, of Python wheels, and of Debian's packages. The header includes
 * <nv/target>, which cuRAND's wheel lacks. */
static Path find_curand(const char *library_folder)
{
    static const char *const places[] = {"../include", "../../curand/include", "../../include"};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const Path folder = path_of("%s/%s", library_folder, places[i]);
        if (access(path_of("%s/curand_philox4x32_x.h", folder.text).text, R_OK) == 0 &&
            access(path_of("%s/nv/target", folder.text).text, R_OK) == 0)
            return folder;
    }
    return (Path){""};
}

static bool load(Place place, int major, Nvrtc *nvrtc)
{
    void *library = open_library(place, major);
    struct link_map *map = NULL;
    if (!library || !bind_functions(library, nvrtc) || dlinfo(library, RTLD_DI_LINKMAP, &map) != 0 ||
        !realpath(map->l_name, nvrtc->file.text))
        return false;
    const Path folder =
        path_of("%.*s", (int)(strrchr(nvrtc->file.text, '/') - nvrtc->file.text), nvrtc->file.text);
    nvrtc->curand = find_curand(folder.text);
    /* NVRTC opens this by its bare name, which fails outside the loader's path unless it is loaded already.
     */
    (void)dlopen(path_of("%s/libnvrtc-builtins.so.%d.%d", folder.text, nvrtc->major, nvrtc->minor).text,
                 RTLD_LAZY);
    return true;
}

static bool supports(const Nvrtc *nvrtc, int capability)
{
    int count = 0, capabilities[128];
    if (nvrtc->count_architectures(&count) != 0 || count > (int)COUNT_OF(capabilities) ||
        nvrtc->list_architectures(capabilities) != 0)
        return false;
    for (int i = 0; i < count; i++)
        if (capabilities[i] == capability)
            return true;
    return false;
}

/* NULL if the place has no such version. */
static const Nvrtc *nvrtc_at(Place place, int major)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    __auto_type candidate = &candidates[place][major - OLDEST];
    pthread_mutex_lock(&lock);
    if (!candidate->sought)
        candidate->found = load(place, major, &candidate->nvrtc);
    candidate->sought = true;
    pthread_mutex_unlock(&lock);
    return candidate->found ? &candidate->nvrtc : NULL;
}

static shoal_code explain_unfit(const Nvrtc *unfit, int capability)
{
    if (!unfit)
        return FAIL(SHOAL_ERROR_DEVICE,
                    "cannot find NVRTC (libnvrtc.so.13 or .12): install the CUDA toolkit, or set CUDA_HOME");
    if (unfit->major > newest_usable())
        return FAIL(SHOAL_ERROR_DEVICE,
                    "NVRTC %d.%d needs a newer driver than this one, which runs CUDA %d: %s", unfit->major,
                    unfit->minor, newest_usable(),
                    newest_usable() < OLDEST ? "update the driver" : "install CUDA 12, or update the driver");
    return FAIL(SHOAL_ERROR_DEVICE, "NVRTC %d.%d cannot build for compute capability %d.%d: install %s",
                unfit->major, unfit->minor, capability / 10, capability % 10,
                capability < 75 ? "CUDA 12" : "a newer CUDA toolkit");
}

shoal_code nvrtc_find(int capability, const Nvrtc **nvrtc)
{
    if (capability < OLDEST_CAPABILITY)
        return FAIL(SHOAL_ERROR_DEVICE, "a GPU of compute capability %d.%d is too old: Shoal needs 7.0",
                    capability / 10, capability % 10);
    const Nvrtc *unfit = NULL;
    for (Place place = 0; place < PLACES; place++) {
        for (int major = NEWEST; major >= OLDEST; major--) {
            *nvrtc = nvrtc_at(place, major);
            if (*nvrtc && major <= newest_usable() && supports(*nvrtc, capability))
                return SHOAL_OK;
            unfit = unfit ? unfit : *nvrtc;
        }
    }
    return explain_unfit(unfit, capability);
}

/* CUDA 12.1 raised the limit. */
size_t compile_gpu_argument_limit(int capability)
{
    const Nvrtc *nvrtc = NULL;
    const bool raised = nvrtc_find(capability, &nvrtc) == SHOAL_OK &&
                        1000 * nvrtc->major + 10 * nvrtc->minor >= 12010 &&
                        (driver_version == 0 || driver_version >= 12010);
    return raised ? 32764 : 4096;
}

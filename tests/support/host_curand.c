#include "host_curand.h"
#include "support.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

static void *library;

void curand_require(void)
{
    const char *const roots[] = {getenv("CUDA_HOME"), getenv("CUDA_PATH"), "/usr/local/cuda"};
    library = dlopen("libcurand.so.10", RTLD_NOW);
    for (int i = 0; i < COUNT(roots) && !library; i++) {
        char path[4096];
        if (roots[i] && snprintf(path, sizeof path, "%s/lib64/libcurand.so.10", roots[i]) > 0)
            library = dlopen(path, RTLD_NOW);
    }
    if (!library) {
        printf("skipped: cuRAND is not installed\n");
        exit(77);
    }
}

static void *find(const char *name)
{
    void *symbol = dlsym(library, name);
    assert_non_null(symbol);
    return symbol;
}

#define CALL(name, types, ...) assert_int_equal(((int(*) types)find(name))(__VA_ARGS__), 0)

static void generate(const char *function, int kind, uint64_t seed, uint64_t offset, void *out, size_t count)
{
    void *generator = NULL;
    CALL("curandCreateGeneratorHost", (void **, int), &generator, kind);
    CALL("curandSetPseudoRandomGeneratorSeed", (void *, unsigned long long), generator, seed);
    CALL("curandSetGeneratorOffset", (void *, unsigned long long), generator, offset);
    CALL(function, (void *, void *, size_t), generator, out, count);
    CALL("curandDestroyGenerator", (void *), generator);
}

void curand_words(int generator, uint64_t seed, uint64_t offset, uint32_t *words, size_t count)
{
    generate("curandGenerate", generator, seed, offset, words, count);
}

void curand_uniforms(int generator, uint64_t seed, double *uniforms, size_t count)
{
    generate("curandGenerateUniformDouble", generator, seed, 0, uniforms, count);
}

/* cuRAND's host generator, loaded at run time. It needs the toolkit's library, but no GPU. */
#ifndef SHOAL_TESTS_HOST_CURAND_H
#define SHOAL_TESTS_HOST_CURAND_H

#include <stddef.h>
#include <stdint.h>

enum { CURAND_XORWOW = 101, CURAND_PHILOX = 161 };

/* Exits with 77, "skipped", if the library is absent. */
void curand_require(void);

void curand_words(int generator, uint64_t seed, uint64_t offset, uint32_t *words, size_t count);
void curand_uniforms(int generator, uint64_t seed, double *uniforms, size_t count);

#endif

#include "io/archive/digest.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t digest_bytes(const void *bytes, int64_t count, uint64_t seed)
{
    return count > 0 ? XXH3_64bits_withSeed(bytes, (size_t)count, seed) : seed;
}

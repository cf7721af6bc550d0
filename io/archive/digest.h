/* The hash behind fingerprints and checkpoints: XXH3, whose values are stable from xxHash 0.8.0. */
#ifndef SHOAL_ARCHIVE_DIGEST_H
#define SHOAL_ARCHIVE_DIGEST_H

#include <stdint.h>

uint64_t digest_bytes(const void *bytes, int64_t count, uint64_t seed);

#endif

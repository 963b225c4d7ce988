#ifndef NMT_SRC_UTIL_H
#define NMT_SRC_UTIL_H

#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NO_INLINE __attribute__((noinline))

enum { KB = 1024, MB = 1024 * KB, GB = 1024 * MB };

static inline size_t larger(size_t a, size_t b) { return a > b ? a : b; }
static inline size_t smaller(size_t a, size_t b) { return a < b ? a : b; }
static inline int compare_sizes(size_t a, size_t b) { return (a > b) - (a < b); }

/* `alignment` is a power of two. Wraps to 0 if the result does not fit. */
static inline size_t align_up(size_t value, size_t alignment) {
  return (value + alignment - 1) & ~(alignment - 1);
}

/* To the nearest unit, a half going up. */
static inline uint64_t in_units(uint64_t bytes, size_t unit_bytes) {
  return bytes / unit_bytes + (bytes % unit_bytes * 2 >= unit_bytes);
}

#endif

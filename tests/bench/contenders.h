/* The workloads, and libnmt, HotSpot and glibc each running them. */
#ifndef BENCH_CONTENDERS_H
#define BENCH_CONTENDERS_H

#include "hotspot.h"

enum { LIVE_BLOCKS = 256, MOST_THREADS = 2 };

/* What one thread of one contender keeps between rounds. */
struct heap_load {
  _Alignas(128) void *blocks[LIVE_BLOCKS];
  uint64_t random_state;
};

struct contender {
  /* Each step frees the oldest block and allocates one of 16 to 271 bytes. */
  void (*churn)(struct heap_load *load, size_t steps);
  void (*reserve)(uintptr_t base, size_t bytes);
  void (*commit)(uintptr_t base, size_t bytes);
  void (*uncommit)(uintptr_t base, size_t bytes);
  size_t (*committed_bytes)(void);
};

/* Each may be started once in a process. */
struct contender start_libnmt(const nmt_profile *profile, nmt_level level, bool with_statuses);
struct contender start_hotspot(const char *jdk, nmt_level level);
struct contender start_glibc(void);

static inline uint32_t next_random(uint64_t *state) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)(*state >> 32);
}

#endif

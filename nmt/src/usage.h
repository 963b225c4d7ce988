/* The counters that are kept alike for the total, for each tag and for each site. */
#ifndef NMT_SRC_USAGE_H
#define NMT_SRC_USAGE_H

#include "util.h"

/* Side by side, bytes and count would be loaded as one vector, which stalls after two stores. */
struct counter {
  size_t bytes, peak_bytes;
  size_t count, peak_count; /* the count when the bytes peaked */
};

struct usage {
  /* Under the tracker's counter lock. Chunks are in `malloc` whole, arena bytes included. */
  struct counter malloc, arena;
  /* Under its map lock. */
  size_t reserved, committed, committed_peak, in_files;
};

static inline void counter_add(struct counter *counter, size_t bytes, size_t count) {
  counter->bytes += bytes;
  counter->count += count;
  if (counter->bytes > counter->peak_bytes) {
    counter->peak_bytes = counter->bytes;
    counter->peak_count = counter->count;
  }
}

static inline void counter_remove(struct counter *counter, size_t bytes, size_t count) {
  counter->bytes -= bytes;
  counter->count -= count;
}

static inline size_t usage_committed(const struct usage *usage) {
  return usage->committed + usage->in_files;
}

/* As in HotSpot, memory in files lifts the peak only while it is there. */
static inline size_t usage_committed_peak(const struct usage *usage) {
  return larger(usage->committed_peak, usage_committed(usage));
}

#endif

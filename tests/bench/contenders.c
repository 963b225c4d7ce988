#include "contenders.h"

#include <err.h>
#include <stdlib.h>

static nmt_tracker *tracker;
static struct hotspot hotspot;
static const uintptr_t
    no_stack[NMT_STACK_DEPTH + 1]; /* JDK 8 and 11 keep a hash after the frames */

/* Inlined into each contender, so that none pays for a call that its users would not make. */
static inline __attribute__((always_inline)) void churn(struct heap_load *load, size_t steps,
                                                        bool (*replace)(void **, size_t)) {
  uint64_t random_state = load->random_state;
  for (size_t step = 0; step < steps; step++)
    if (!replace(&load->blocks[step % LIVE_BLOCKS], 16 + next_random(&random_state) % 256))
      errx(2, "an allocation failed");
  load->random_state = random_state;
}

static inline bool glibc_replace(void **block, size_t bytes) {
  free(*block);
  *block = malloc(bytes);
  return *block != NULL;
}

static void glibc_churn(struct heap_load *load, size_t steps) { churn(load, steps, glibc_replace); }

struct contender start_glibc(void) {
  return (struct contender){.churn = glibc_churn};
}

static inline bool libnmt_replace(void **block, size_t bytes) {
  nmt_fast_free(tracker, *block);
  *block = nmt_fast_malloc(tracker, bytes, NMT_TAG_GC);
  return *block != NULL;
}

static void libnmt_churn(struct heap_load *load, size_t steps) {
  churn(load, steps, libnmt_replace);
}

static inline bool libnmt_replace_with_statuses(void **block, size_t bytes) {
  return nmt_free(tracker, *block) == NMT_OK &&
         nmt_malloc(tracker, bytes, NMT_TAG_GC, block) == NMT_OK;
}

static void libnmt_churn_with_statuses(struct heap_load *load, size_t steps) {
  churn(load, steps, libnmt_replace_with_statuses);
}

static void libnmt_reserve(uintptr_t base, size_t bytes) {
  nmt_record_reserve(tracker, base, bytes, NMT_TAG_GC);
}

static void libnmt_commit(uintptr_t base, size_t bytes) { nmt_record_commit(tracker, base, bytes); }

static void libnmt_uncommit(uintptr_t base, size_t bytes) {
  nmt_record_uncommit(tracker, base, bytes);
}

static size_t libnmt_committed_bytes(void) {
  return nmt_tag_figure(tracker, NMT_TAG_GC, NMT_MMAP_COMMITTED);
}

struct contender start_libnmt(const nmt_profile *profile, nmt_level level, bool with_statuses) {
  nmt_options options = NMT_OPTIONS_INIT(level);
  options.profile = profile;
  nmt_status status = nmt_tracker_create(&options, &tracker);
  if (status != NMT_OK) errx(2, "%s", nmt_status_meaning(status));
  return (struct contender){with_statuses ? libnmt_churn_with_statuses : libnmt_churn,
                            libnmt_reserve, libnmt_commit, libnmt_uncommit, libnmt_committed_bytes};
}

static inline bool hotspot_replace(void **block, size_t bytes) {
  hotspot.free(*block);
  *block = hotspot.malloc(bytes, hotspot.tag);
  return *block != NULL;
}

static void hotspot_churn(struct heap_load *load, size_t steps) {
  churn(load, steps, hotspot_replace);
}

static void hotspot_commit(uintptr_t base, size_t bytes) { hotspot.commit(base, bytes, no_stack); }

static size_t hotspot_committed_bytes(void) { return *hotspot.committed_bytes; }

struct contender start_hotspot(const char *jdk, nmt_level level) {
  hotspot = hotspot_start(jdk, level);
  return (struct contender){hotspot_churn, hotspot_reserve, hotspot_commit, hotspot.uncommit,
                            hotspot_committed_bytes};
}

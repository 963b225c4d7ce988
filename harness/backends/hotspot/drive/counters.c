/* The real tracker's figures, read from a snapshot that it takes itself. */
#include "backends/hotspot/drive/drive.h"

#include <stdatomic.h>

static void *empty_baseline;
static word *snapshot;
static atomic_bool snapshot_is_current;
static size_t short_counts[2], short_count_count; /* indexes of the words that lose a block */
static _Atomic word stacks_counted_as_blocks;

static size_t count_of_blocks(size_t number) {
  return block_counter(loaded.counter_words, number) + COUNTER_COUNT;
}

void counters_may_change(void) {
  atomic_store_explicit(&snapshot_is_current, false, memory_order_relaxed);
}

/* Other threads may be counting meanwhile. */
static void add_to_live_word(size_t index, int change) {
  _Atomic word *live = bound_symbol(BIND_MALLOC_COUNTERS)->address;
  atomic_fetch_add(&live[index], (word)change);
}

void count_stack_as_block(int change) {
  add_to_live_word(count_of_blocks(tag_number(NMT_TAG_THREAD_STACK)), change);
  stacks_counted_as_blocks += (word)change;
}

static _Thread_local bool has_added_block;

void add_lost_block(void) {
  has_added_block = true;
  for (size_t i = 0; i < short_count_count; i++) add_to_live_word(short_counts[i], 1);
}

void remove_lost_block(void) {
  if (!has_added_block) return;
  has_added_block = false;
  for (size_t i = 0; i < short_count_count; i++) add_to_live_word(short_counts[i], -1);
}

/* With tracking off, a baseline would walk a map that was never made. */
static const word *copy_live_counters(void) {
  const struct symbol *blocks = bound_symbol(BIND_MALLOC_COUNTERS);
  const struct symbol *regions = bound_symbol(BIND_MMAP_COUNTERS);
  memcpy(mempcpy(snapshot, blocks->address, blocks->bytes), regions->address, regions->bytes);
  return snapshot;
}

static const word *current_snapshot(void) {
  if (!is_tracking()) return copy_live_counters();
  if (snapshot_is_current) return snapshot;
  memcpy(snapshot, empty_baseline, bound_symbol(BIND_BASELINE)->bytes);
  add_lost_block();
  CALL(BIND_TAKE_BASELINE, (word)snapshot, true);
  remove_lost_block();
  snapshot_is_current = true;
  return snapshot;
}

/* Taking the arenas' bytes off the chunks also takes one block off two counts. */
static void find_short_counts(void) {
  size_t suspects[] = {count_of_blocks(tag_number(NMT_TAG_CHUNK)),
                       count_of_blocks(loaded.tag_count)};
  /* Each starts at one, since a debug build asserts that no count goes below zero. */
  for (size_t i = 0; i < G_N_ELEMENTS(suspects); i++) add_to_live_word(suspects[i], 1);
  const word *probe = current_snapshot();
  for (size_t i = 0; i < G_N_ELEMENTS(suspects); i++) {
    add_to_live_word(suspects[i], -1);
    if (probe[suspects[i]] == 0) short_counts[short_count_count++] = suspects[i];
  }
  counters_may_change();
}

void counters_start(void) {
  const struct symbol *live = bound_symbol(BIND_MALLOC_COUNTERS);
  const struct symbol *baseline = bound_symbol(BIND_BASELINE);
  empty_baseline = g_memdup2(baseline->address, baseline->bytes);
  snapshot = g_malloc(baseline->bytes);
  memset(live->address, 0, live->bytes); /* what loading allocated */
  if (is_tracking() && !driver.scenario->raw_counts) find_short_counts();
}

uint64_t read_counter(int tag, nmt_figure figure) {
  uint64_t value = 0;
  build_figure(&loaded, current_snapshot(),
               tag == NMT_TAG_TOTAL ? NULL : &loaded.tags[tag_number(tag)], figure, &value);
  bool has_stacks =
      figure == NMT_MALLOC_COUNT && (tag == NMT_TAG_THREAD_STACK || tag == NMT_TAG_TOTAL);
  return value - (has_stacks ? stacks_counted_as_blocks : 0);
}

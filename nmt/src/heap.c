#include "heap.h"

#include "block.h"
#include "fault.h"
#include "limit.h"

#include <stdlib.h>

static unsigned heap_mode(const nmt_tracker *tracker) {
  return atomic_load_explicit(&tracker->heap_mode, memory_order_relaxed);
}

/* Both need the counter lock. `site` is NULL below detail level. */
static ALWAYS_INLINE void count_block(nmt_tracker *tracker, size_t bytes, nmt_tag tag,
                                      struct site *site) {
  counter_add(&tracker->counters.total.malloc, bytes, 1);
  counter_add(&tracker->counters.tags[tag].malloc, bytes, 1);
  if (site) counter_add(&site->usage.malloc, bytes, 1);
}

static ALWAYS_INLINE void uncount_block(nmt_tracker *tracker, const struct block_header *header) {
  size_t bytes = header_bytes(header);
  struct site *site = site_by_number(&tracker->sites, header->site_number);
  counter_remove(&tracker->counters.total.malloc, bytes, 1);
  counter_remove(&tracker->counters.tags[header_tag(header)].malloc, bytes, 1);
  if (site) counter_remove(&site->usage.malloc, bytes, 1);
}

static ALWAYS_INLINE nmt_status allocate_tracked(nmt_tracker *tracker, unsigned mode, size_t bytes,
                                                 nmt_tag tag, const nmt_stack *stack,
                                                 void **block) {
  if (UNLIKELY(!tracker_has_tag(tracker, tag))) return NMT_ERR_UNKNOWN_TAG;
  if (UNLIKELY(block_size_overflows(bytes))) return NMT_ERR_SIZE_OVERFLOW;
  nmt_status status = mode & HEAP_LIMITED ? nmti_limit_admit(tracker, bytes, tag) : NMT_OK;
  if (status != NMT_OK) return status;
  struct block_header *header = allocate(&tracker->heap, block_gross_bytes(bytes));
  if (UNLIKELY(!header)) return NMT_ERR_OUT_OF_MEMORY;

  struct site *site = NULL;
  spin_lock(&tracker->counter_lock);
  if (mode & HEAP_SITES) {
    site = nmti_site_intern(&tracker->sites, &tracker->bookkeeping, stack, tag);
    if (UNLIKELY(!site)) {
      spin_unlock(&tracker->counter_lock);
      release(&tracker->heap, header);
      return NMT_ERR_OUT_OF_MEMORY;
    }
  }
  count_block(tracker, bytes, tag, site);
  spin_unlock(&tracker->counter_lock);

  block_mark_live(header + 1, bytes, tag, site ? site->number : NO_SITE);
  *block = header + 1;
  return NMT_OK;
}

static nmt_status deliver(void *memory, void **block) {
  if (UNLIKELY(!memory)) return NMT_ERR_OUT_OF_MEMORY;
  *block = memory;
  return NMT_OK;
}

nmt_status nmti_heap_allocate(nmt_tracker *tracker, size_t bytes, nmt_tag tag,
                              const nmt_stack *stack, void **block) {
  unsigned mode = heap_mode(tracker);
  bytes = larger(bytes, 1);
  nmt_status status = mode & HEAP_TRACKED
                          ? allocate_tracked(tracker, mode, bytes, tag, stack, block)
                          : deliver(allocate(&tracker->heap, bytes), block);
  if (status == NMT_OK && mode & HEAP_ZERO_FILL) memset(*block, 0, bytes);
  return status;
}

/* Kept out of nmt_malloc, which would otherwise set up this frame with tracking off too. */
static NO_INLINE nmt_status allocate_for(nmt_tracker *tracker, size_t bytes, nmt_tag tag,
                                         void **block, uintptr_t caller) {
  if (heap_mode(tracker) == HEAP_TRACKED)
    return allocate_tracked(tracker, HEAP_TRACKED, larger(bytes, 1), tag, NULL, block);
  nmt_stack stack = capture_stack(tracker, caller);
  return nmti_heap_allocate(tracker, bytes, tag, &stack, block);
}

nmt_status nmt_malloc(nmt_tracker *tracker, size_t bytes, nmt_tag tag, void **block) {
  if (LIKELY(heap_mode(tracker) == 0)) return deliver(malloc(bytes), block);
  return allocate_for(tracker, bytes, tag, block, CALLER);
}

static nmt_status reallocate_tracked(nmt_tracker *tracker, size_t bytes, nmt_tag tag,
                                     const nmt_stack *stack, void **block) {
  if (!block_is_intact(*block)) return nmti_report_damage(tracker, (uintptr_t)*block);
  struct block_header *header = header_of(*block);
  const struct block_header old = *header;
  size_t old_bytes = header_bytes(&old);
  if (!tracker->profile->rules.realloc_counts_zero_bytes) bytes = larger(bytes, 1);
  if (tag != header_tag(&old)) return NMT_ERR_WRONG_TAG;
  if (block_size_overflows(bytes)) return NMT_ERR_SIZE_OVERFLOW;
  nmt_status status =
      bytes > old_bytes ? nmti_limit_admit(tracker, bytes - old_bytes, tag) : NMT_OK;
  if (status != NMT_OK) return status;
  struct site *site = NULL;
  if (tracker->level == NMT_LEVEL_DETAIL) {
    site = nmti_tracker_site(tracker, stack, tag);
    if (!site) return NMT_ERR_OUT_OF_MEMORY;
  }

  /* If the block moves, what it leaves behind must not look alive. */
  header->canary = HEADER_DEAD;
  struct block_header *moved =
      tracker->heap.reallocate(tracker->heap.context, header, block_gross_bytes(bytes));
  if (!moved) {
    header->canary = HEADER_LIVE;
    return NMT_ERR_OUT_OF_MEMORY;
  }

  spin_lock(&tracker->counter_lock);
  uncount_block(tracker, &old);
  count_block(tracker, bytes, tag, site);
  spin_unlock(&tracker->counter_lock);
  block_mark_live(moved + 1, bytes, tag, site ? site->number : NO_SITE);
  *block = moved + 1;
  return NMT_OK;
}

nmt_status nmt_realloc(nmt_tracker *tracker, size_t bytes, nmt_tag tag, void **block) {
  nmt_stack stack = capture_stack(tracker, CALLER);
  if (!*block) return nmti_heap_allocate(tracker, bytes, tag, &stack, block);
  if (heap_mode(tracker) & HEAP_TRACKED)
    return reallocate_tracked(tracker, bytes, tag, &stack, block);
  return deliver(tracker->heap.reallocate(tracker->heap.context, *block, larger(bytes, 1)), block);
}

static NO_INLINE nmt_status free_in_mode(nmt_tracker *tracker, void *block) {
  if (block && heap_mode(tracker) & HEAP_TRACKED) {
    if (UNLIKELY(!block_is_intact(block))) return nmti_report_damage(tracker, (uintptr_t)block);
    spin_lock(&tracker->counter_lock);
    uncount_block(tracker, header_of(block));
    spin_unlock(&tracker->counter_lock);
    block_mark_dead(block);
    block = header_of(block);
  }
  release(&tracker->heap, block);
  return NMT_OK;
}

nmt_status nmt_free(nmt_tracker *tracker, void *block) {
  if (UNLIKELY(heap_mode(tracker) != 0)) return free_in_mode(tracker, block);
  free(block);
  return NMT_OK;
}

void nmt_set_zero_fill(nmt_tracker *tracker, bool on) {
  if (on)
    tracker->heap_mode |= HEAP_ZERO_FILL;
  else
    tracker->heap_mode &= ~(unsigned)HEAP_ZERO_FILL;
}

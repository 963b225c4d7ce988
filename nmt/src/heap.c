#include "heap.h"

#include "block.h"
#include "fault.h"
#include "limit.h"
#include "native_stack.h"

#include <stdlib.h>

enum { PLAIN_DETAIL = HEAP_TRACKED | HEAP_SITES | HEAP_NATIVE_STACKS };

static unsigned heap_mode(const nmt_tracker *tracker) {
  return atomic_load_explicit(&tracker->heap_mode, memory_order_relaxed);
}

/* Functions that take the mode are inlined, so that plain summary level, which is the constant
 * HEAP_TRACKED, tests for nothing else. */
static ALWAYS_INLINE void *allocate_raw(const nmt_tracker *tracker, unsigned mode, size_t bytes) {
  return mode & HEAP_OWN_ALLOCATOR ? allocate(&tracker->heap, bytes) : malloc(bytes);
}

static ALWAYS_INLINE void release_raw(const nmt_tracker *tracker, unsigned mode, void *memory) {
  atomic_signal_fence(memory_order_seq_cst); /* or stores just before free() would be dropped */
  if (mode & HEAP_OWN_ALLOCATOR)
    release(&tracker->heap, memory);
  else
    free(memory);
}

/* Both need the counter lock. `site` is NULL below detail level. */
static ALWAYS_INLINE void count_block(nmt_tracker *tracker, size_t bytes, nmt_tag tag,
                                      struct site *site) {
  counter_add(&tracker->counters.total.malloc, bytes, 1);
  counter_add(&tracker->counters.tags[tag].malloc, bytes, 1);
  if (site) counter_add(&site->usage.malloc, bytes, 1);
}

static ALWAYS_INLINE void uncount_block(nmt_tracker *tracker, unsigned mode,
                                        const struct block_header *header) {
  size_t bytes = header_bytes(header);
  struct site *site =
      mode & HEAP_SITES ? site_by_number(&tracker->sites, header_site(header)) : NULL;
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
  struct block_header *header = allocate_raw(tracker, mode, block_gross_bytes(bytes));
  if (UNLIKELY(!header)) return NMT_ERR_OUT_OF_MEMORY;

  struct site *site = NULL;
  spin_lock(&tracker->counter_lock);
  if (mode & HEAP_SITES) {
    site = nmti_site_intern(&tracker->sites, &tracker->bookkeeping, stack, tag);
    if (UNLIKELY(!site)) {
      spin_unlock(&tracker->counter_lock);
      release_raw(tracker, mode, header);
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
                          : deliver(allocate_raw(tracker, mode, bytes), block);
  if (status == NMT_OK && mode & HEAP_ZERO_FILL) memset(*block, 0, bytes);
  return status;
}

static ALWAYS_INLINE nmt_status allocate_from(nmt_tracker *tracker, size_t bytes, nmt_tag tag,
                                              void **block, uintptr_t caller) {
  nmt_stack stack = {{0}};
  if (heap_mode(tracker) == PLAIN_DETAIL && walk_native_stack(1, caller, &stack))
    return allocate_tracked(tracker, PLAIN_DETAIL, larger(bytes, 1), tag, &stack, block);
  stack = capture_stack(tracker, caller);
  return nmti_heap_allocate(tracker, bytes, tag, &stack, block);
}

/* Each way has its own function, so that none sets up the stack frame of a slower one. */
static NO_INLINE nmt_status allocate_for_summary(nmt_tracker *tracker, size_t bytes, nmt_tag tag,
                                                 void **block) {
  return allocate_tracked(tracker, HEAP_TRACKED, larger(bytes, 1), tag, NULL, block);
}

static NO_INLINE nmt_status allocate_in_any_mode(nmt_tracker *tracker, size_t bytes, nmt_tag tag,
                                                 void **block, uintptr_t caller) {
  return allocate_from(tracker, bytes, tag, block, caller);
}

nmt_status nmt_malloc(nmt_tracker *tracker, size_t bytes, nmt_tag tag, void **block) {
  unsigned mode = heap_mode(tracker);
  if (LIKELY(mode == 0)) return deliver(malloc(bytes), block);
  if (mode == HEAP_TRACKED) return allocate_for_summary(tracker, bytes, tag, block);
  return allocate_in_any_mode(tracker, bytes, tag, block, CALLER);
}

static NO_INLINE void *block_for_summary(nmt_tracker *tracker, size_t bytes, nmt_tag tag) {
  void *block = NULL;
  allocate_tracked(tracker, HEAP_TRACKED, larger(bytes, 1), tag, NULL, &block);
  return block;
}

static NO_INLINE void *block_in_any_mode(nmt_tracker *tracker, size_t bytes, nmt_tag tag,
                                         uintptr_t caller) {
  void *block = NULL;
  allocate_from(tracker, bytes, tag, &block, caller);
  return block;
}

void *nmt_fast_malloc(nmt_tracker *tracker, size_t bytes, nmt_tag tag) {
  unsigned mode = heap_mode(tracker);
  if (LIKELY(mode == 0)) return malloc(bytes);
  if (mode == HEAP_TRACKED) return block_for_summary(tracker, bytes, tag);
  return block_in_any_mode(tracker, bytes, tag, CALLER);
}

static nmt_status reallocate_tracked(nmt_tracker *tracker, size_t bytes, nmt_tag tag,
                                     const nmt_stack *stack, void **block) {
  if (!block_is_intact(tracker, *block)) return nmti_report_damage(tracker, (uintptr_t)*block);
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
  uncount_block(tracker, heap_mode(tracker), &old);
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

static ALWAYS_INLINE nmt_status free_in_mode(nmt_tracker *tracker, unsigned mode, void *block) {
  if (!block || !(mode & HEAP_TRACKED)) {
    release_raw(tracker, mode, block);
    return NMT_OK;
  }
  if (UNLIKELY(!block_is_intact(tracker, block)))
    return nmti_report_damage(tracker, (uintptr_t)block);
  const struct block_header header = *header_of(block);
  block_mark_dead(block, header);
  release_raw(tracker, mode, header_of(block));
  /* Last, so that the allocator's work does not wait for the locked instruction. */
  spin_lock(&tracker->counter_lock);
  uncount_block(tracker, mode, &header);
  spin_unlock(&tracker->counter_lock);
  return NMT_OK;
}

static NO_INLINE nmt_status free_for_summary(nmt_tracker *tracker, void *block) {
  return free_in_mode(tracker, HEAP_TRACKED, block);
}

static NO_INLINE nmt_status free_in_any_mode(nmt_tracker *tracker, void *block) {
  return free_in_mode(tracker, heap_mode(tracker), block);
}

nmt_status nmt_free(nmt_tracker *tracker, void *block) {
  unsigned mode = heap_mode(tracker);
  if (LIKELY(mode == 0)) return free_in_mode(tracker, 0, block);
  return mode == HEAP_TRACKED ? free_for_summary(tracker, block) : free_in_any_mode(tracker, block);
}

void nmt_fast_free(nmt_tracker *tracker, void *block) {
  unsigned mode = heap_mode(tracker);
  if (LIKELY(mode == 0))
    free(block);
  else if (mode == HEAP_TRACKED)
    free_for_summary(tracker, block);
  else
    free_in_any_mode(tracker, block);
}

void nmt_set_zero_fill(nmt_tracker *tracker, bool on) {
  if (on)
    tracker->heap_mode |= HEAP_ZERO_FILL;
  else
    tracker->heap_mode &= ~(unsigned)HEAP_ZERO_FILL;
}

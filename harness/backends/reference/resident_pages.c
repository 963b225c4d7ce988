/* The pages of thread stacks that a scenario has touched. HotSpot asks the kernel for them whenever
 * it takes a snapshot, and records them as committed, with an empty call stack. */
#include "backends/reference/reference_calls.h"

static void note_stack_range(void *stacks, const nmt_range_info *range) {
  if (range->tag == NMT_TAG_THREAD_STACK)
    page_table_set(stacks, range->base, range->base + range->bytes,
                   range->committed ? PAGES_COMMITTED : PAGES_RESERVED);
}

static struct page_table *stack_pages(nmt_tracker *tracker) {
  struct page_table *stacks = page_table_new();
  if (nmt_visit_ranges(tracker, note_stack_range, stacks) != NMT_OK) g_error("out of memory");
  return stacks;
}

nmt_status touch_pages(struct reference *self, const struct step *step) {
  if (self->backend.scenario->level == NMT_LEVEL_OFF) return NMT_OK;
  g_autoptr(page_table_t) stacks = stack_pages(self->tracker);
  uintptr_t end = step->address + step->bytes;
  if (end < step->address || page_states_in(stacks, step->address, end) & PAGES_UNMAPPED)
    return NMT_ERR_NOT_A_STACK;
  spans_add(self->touched, (struct span){step->address, end});
  return NMT_OK;
}

void forget_released_pages(struct reference *self, const struct step *step) {
  enum verb verb = step->op->verb;
  if (verb != VERB_THREAD_END && verb != VERB_RELEASE && verb != VERB_UNCOMMIT) return;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
  spans_remove(self->touched, span_of(step->address, step->bytes));
}

void commit_resident_pages(struct reference *self) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);
  if (self->touched->len == 0) return;
  g_autoptr(page_table_t) stacks = stack_pages(self->tracker);
  set_running_call(&(struct call){.reference = self, .site = &(nmt_stack){{0}}});
  for (uintptr_t at = 0, end = 0; at != UINTPTR_MAX; at = end) {
    end = MIN(spans_next_edge(self->touched, at), page_run_end(stacks, at));
    if (!spans_hold(self->touched, at) || page_state_at(stacks, at) != PAGES_RESERVED) continue;
    end = MIN(end, at + nmt_region_bytes_from(self->tracker, at)); /* stacks may adjoin */
    if (nmt_record_commit(self->tracker, at, end - at) != NMT_OK) g_error("out of memory");
  }
  set_running_call(NULL);
}

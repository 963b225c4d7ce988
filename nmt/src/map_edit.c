/* Changes to the map that cannot fail. A counter always drops before it rises, so that no peak
 * records a state that never was. */
#include "map.h"

static void add_mapped(nmt_tracker *tracker, struct site *site, size_t reserved, size_t committed) {
  struct usage *usages[] = USAGES_OF(tracker, site);
  for (size_t i = 0; i < USAGES_PER_SITE; i++) {
    usages[i]->reserved += reserved;
    usages[i]->committed += committed;
    usages[i]->committed_peak = larger(usages[i]->committed_peak, usages[i]->committed);
  }
}

static void remove_mapped(nmt_tracker *tracker, struct site *site, size_t reserved,
                          size_t committed) {
  struct usage *usages[] = USAGES_OF(tracker, site);
  for (size_t i = 0; i < USAGES_PER_SITE; i++) {
    usages[i]->reserved -= reserved;
    usages[i]->committed -= committed;
  }
}

size_t nmti_map_committed_in(const nmt_tracker *tracker, uintptr_t start, uintptr_t end) {
  size_t bytes = 0;
  RANGE_FOREACH_IN (commit, &tracker->commits, start, end)
    bytes += range_bytes_in(commit, start, end);
  return bytes;
}

static void uncommit(nmt_tracker *tracker, struct range *region, uintptr_t start, uintptr_t end) {
  size_t bytes = nmti_map_committed_in(tracker, start, end);
  if (bytes == 0) return;
  remove_mapped(tracker, region->site, 0, bytes);
  nmti_range_erase(&tracker->commits, &tracker->range_pool, start, end);
  region->starts_committed = false;
}

void nmti_map_uncommit(nmt_tracker *tracker, const struct map_plan *plan) {
  uncommit(tracker, plan->region, plan->start, plan->end);
}

void nmti_map_commit(nmt_tracker *tracker, const struct map_plan *plan) {
  struct range *region = plan->region;
  uncommit(tracker, region, plan->start, plan->end);
  struct range *commit = nmti_range_insert(&tracker->commits, &tracker->range_pool, plan->start,
                                           plan->end, plan->site);
  nmti_range_merge(&tracker->commits, &tracker->range_pool, commit, region->start, region->end);
  add_mapped(tracker, region->site, 0, plan->end - plan->start);
}

/* The range lies in the region, which is gone afterwards if it was all of it. */
static void release_part(nmt_tracker *tracker, struct range *region, uintptr_t start,
                         uintptr_t end) {
  uncommit(tracker, region, start, end);
  remove_mapped(tracker, region->site, end - start, 0);
  nmti_range_erase(&tracker->regions, &tracker->range_pool, start, end);
}

void nmti_map_release(nmt_tracker *tracker, const struct map_plan *plan) {
  struct range *region = NULL;
  for (uintptr_t from = plan->start;
       from < plan->end && (region = nmti_range_first_in(&tracker->regions, from, plan->end));) {
    uintptr_t start = larger(region->start, from), end = smaller(region->end, plan->end);
    bool is_archive_section = tracker->profile->rules.shared_sections_stay_reserved &&
                              region->site->tag == NMT_TAG_CLASS_SHARED &&
                              !range_is(region, start, end);
    if (is_archive_section)
      uncommit(tracker, region, start, end);
    else
      release_part(tracker, region, start, end);
    from = end;
  }
}

void nmti_map_reserve(nmt_tracker *tracker, const struct map_plan *plan) {
  /* Whatever the plan let stand in the way is the stack of a thread that left without a word. */
  for (struct range *stack = NULL;
       (stack = nmti_range_first_in(&tracker->regions, plan->start, plan->end));)
    release_part(tracker, stack, stack->start, stack->end);

  struct range *region = nmti_range_insert(&tracker->regions, &tracker->range_pool, plan->start,
                                           plan->end, plan->site);
  add_mapped(tracker, plan->site, range_bytes(region), 0);
  if (plan->thread_change > 0 && tracker->profile->rules.stacks_start_committed) {
    nmti_range_insert(&tracker->commits, &tracker->range_pool, plan->start, plan->end, plan->site);
    add_mapped(tracker, plan->site, 0, range_bytes(region));
    region->starts_committed = true;
  }
}

void nmti_map_change_site(nmt_tracker *tracker, const struct map_plan *plan) {
  struct range *region = plan->region;
  size_t committed = nmti_map_committed_in(tracker, region->start, region->end);
  remove_mapped(tracker, region->site, range_bytes(region), committed);
  region->site = plan->site;
  add_mapped(tracker, region->site, range_bytes(region), committed);
}

/* The plan's range is the upper part. */
void nmti_map_split(nmt_tracker *tracker, const struct map_plan *plan) {
  release_part(tracker, plan->region, plan->start, plan->end);
  nmti_map_change_site(tracker, plan);
  nmti_map_reserve(
      tracker, &(struct map_plan){.start = plan->start, .end = plan->end, .site = plan->high_site});
}

void nmti_map_apply(nmt_tracker *tracker, const struct map_plan *plan) {
  if (plan->apply) plan->apply(tracker, plan);
  tracker->counters.threads += (size_t)plan->thread_change;
}

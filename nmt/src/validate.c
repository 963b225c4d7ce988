/* The invariants of each structure. A check returns the rule that is broken, or NULL. */
#include "chunk_pool.h"

static const char *check_order(const struct range *previous, const struct range *range) {
  bool holds = range->start < range->end && (!previous || previous->end <= range->start);
  return holds ? NULL : "ranges must be sorted, disjoint and not empty";
}

static const char *check_range_set(const struct range_set *set) {
  const struct range *previous = NULL;
  RANGE_FOREACH (range, set) {
    const char *broken = check_order(previous, range);
    if (broken) return broken;
    previous = range;
  }
  return NULL;
}

/* One walk does all of it, as there may be millions and each step misses the cache. */
static const char *check_and_sum_commits(const nmt_tracker *tracker, struct usage *sums) {
  const struct range *previous = NULL;
  RANGE_FOREACH (commit, &tracker->commits) {
    const char *broken = check_order(previous, commit);
    if (broken) return broken;
    const struct range *region = nmti_range_first_in(&tracker->regions, commit->start, commit->end);
    if (!region || !range_holds(region, commit->start, commit->end))
      return "a committed range must lie inside one region";
    if (previous && previous->end == commit->start && previous->site == commit->site &&
        region->start < commit->start)
      return "touching commits of one site must be merged";
    sums[region->site->tag].committed += range_bytes(commit);
    previous = commit;
  }
  return NULL;
}

static const char *check_map(const nmt_tracker *tracker) {
  struct usage sums[NMT_TAG_COUNT] = {0};
  const char *broken = check_range_set(&tracker->regions);
  if (!broken) broken = check_and_sum_commits(tracker, sums);
  RANGE_FOREACH (region, &tracker->regions) sums[region->site->tag].reserved += range_bytes(region);
  for (const nmt_memory_file *file = tracker->files; file && !broken; file = file->next) {
    broken = check_range_set(&file->ranges);
    RANGE_FOREACH (range, &file->ranges) sums[range->site->tag].in_files += range_bytes(range);
  }
  for (nmt_tag tag = 0; tag < NMT_TAG_COUNT && !broken; tag++) {
    const struct usage *usage = &tracker->counters.tags[tag], *sum = &sums[tag];
    if (usage->reserved != sum->reserved || usage->committed != sum->committed ||
        usage->in_files != sum->in_files)
      broken = "a tag's mapped bytes must be the sum of its ranges";
  }
  return broken;
}

static bool peaks_hold(const struct usage *usage) {
  return usage->malloc.peak_bytes >= usage->malloc.bytes &&
         usage->arena.peak_bytes >= usage->arena.bytes && usage->committed_peak >= usage->committed;
}

static void add_usage(struct usage *sum, const struct usage *part) {
  counter_add(&sum->malloc, part->malloc.bytes, part->malloc.count);
  counter_add(&sum->arena, part->arena.bytes, part->arena.count);
  sum->reserved += part->reserved;
  sum->committed += part->committed;
  sum->in_files += part->in_files;
}

static bool same_amounts(const struct usage *a, const struct usage *b) {
  return a->malloc.bytes == b->malloc.bytes && a->malloc.count == b->malloc.count &&
         a->arena.bytes == b->arena.bytes && a->arena.count == b->arena.count &&
         a->reserved == b->reserved && a->committed == b->committed && a->in_files == b->in_files;
}

static const char *check_counters(const nmt_tracker *tracker) {
  const struct counters *counters = &tracker->counters;
  struct usage of_sites[NMT_TAG_COUNT] = {0}, of_tags = {0};
  bool peaks = peaks_hold(&counters->total);
  const struct site *site = NULL;
  for (uint32_t number = 1; (site = site_by_number(&tracker->sites, number)); number++) {
    add_usage(&of_sites[site->tag], &site->usage);
    peaks = peaks && peaks_hold(&site->usage);
  }
  for (nmt_tag tag = 0; tag < NMT_TAG_COUNT; tag++) {
    const struct usage *usage = &counters->tags[tag];
    if (tracker->level != NMT_LEVEL_DETAIL) of_sites[tag].malloc = usage->malloc;
    if (!same_amounts(usage, &of_sites[tag])) return "a tag must be the sum of its sites";
    add_usage(&of_tags, usage);
    peaks = peaks && peaks_hold(usage);
  }
  if (!same_amounts(&counters->total, &of_tags)) return "the total must be the sum of the tags";
  return peaks ? NULL : "a peak must be at least the present value";
}

static const char *check_chunks(const nmt_tracker *tracker) {
  size_t payload_bytes = tracker->counters.total.arena.bytes;
  for (size_t i = 0; i < CHUNK_CLASS_COUNT; i++)
    for (const struct chunk *chunk = tracker->pooled_chunks[i]; chunk; chunk = chunk->next)
      payload_bytes += chunk->payload_bytes;
  bool holds = tracker->level == NMT_LEVEL_OFF ||
               payload_bytes <= tracker->counters.tags[NMT_TAG_CHUNK].malloc.bytes;
  return holds ? NULL : "arenas and the pool must hold no more bytes than there are in chunks";
}

nmt_status nmt_tracker_validate(nmt_tracker *tracker, const char **broken_rule) {
  mutex_lock(&tracker->map_lock);
  *broken_rule = check_map(tracker);
  spin_lock(&tracker->counter_lock);
  if (!*broken_rule) *broken_rule = check_counters(tracker);
  if (!*broken_rule) *broken_rule = check_chunks(tracker);
  unlock_all(tracker);
  return *broken_rule ? NMT_ERR_INCONSISTENT : NMT_OK;
}

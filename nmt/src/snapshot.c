#include "snapshot.h"

#include "map.h"

struct copier {
  const nmt_tracker *tracker;
  struct snapshot *snapshot;
  bool failed;
};

static void append(struct copier *copier, struct array *array, const void *item,
                   size_t item_bytes) {
  void *slot = nmti_array_push(array, &copier->tracker->bookkeeping, item_bytes);
  if (slot)
    memcpy(slot, item, item_bytes);
  else
    copier->failed = true;
}

static void copy_shown_range(void *context, const struct shown_range *shown) {
  struct copier *copier = context;
  struct range_copy copy = {shown->range.start, shown->range.end, shown->range.site,
                            .is_inner = shown->is_commit,
                            .starts_committed = shown->starts_committed};
  append(copier, &copier->snapshot->map, &copy, sizeof copy);
}

static void copy_file_range(struct copier *copier, struct range range, nmt_tag tag) {
  struct range_copy copy = {range.start, range.end, range.site, .tag_in_file = tag,
                            .is_inner = true};
  append(copier, &copier->snapshot->files, &copy, sizeof copy);
}

static void copy_file(struct copier *copier, const nmt_memory_file *file) {
  append(copier, &copier->snapshot->files, &(struct range_copy){.file_title = file->title},
         sizeof(struct range_copy));
  RANGE_FOREACH (range, &file->ranges) {
    if (copier->tracker->profile->format.files_show_first_stack) {
      RANGE_FOREACH_IN (first, &file->first_stacks, range->start, range->end)
        copy_file_range(copier, range_within(first, range->start, range->end), range->site->tag);
    } else {
      copy_file_range(copier, *range, range->site->tag);
    }
  }
}

static void copy_ranges(struct copier *copier) {
  nmti_map_show(copier->tracker, (struct map_visitor){copy_shown_range, copier});
  for (const nmt_memory_file *file = copier->tracker->files; file; file = file->next)
    copy_file(copier, file);
}

static void copy_malloc_sites(struct copier *copier) {
  const nmt_profile *profile = copier->tracker->profile;
  const struct site *site = NULL;
  for (uint32_t number = 1; (site = site_by_number(&copier->tracker->sites, number)); number++) {
    if (site->usage.malloc.bytes < profile->format.smallest_detail_bytes) continue;
    struct site_copy copy = {site, nmti_profile_tag_position(profile, site->tag),
                             .malloc = site->usage.malloc};
    append(copier, &copier->snapshot->malloc_sites, &copy, sizeof copy);
  }
}

/* HotSpot compares their bytes. This is its order on a little-endian machine, on every machine. */
static int compare_stacks(const struct site *a, const struct site *b) {
  for (size_t i = 0; i < NMT_STACK_DEPTH; i++) {
    uint64_t left = a->stack.frames[i], right = b->stack.frames[i];
    if (left != right) return __builtin_bswap64(left) < __builtin_bswap64(right) ? -1 : 1;
  }
  return 0;
}

int nmti_compare_sites(const void *left, const void *right) {
  const struct site_copy *a = left, *b = right;
  int order = compare_stacks(a->site, b->site);
  return order ? order : a->tag_position - b->tag_position;
}

/* A region on its way to being added to its site. */
struct region_sum {
  struct site_copy sum;
  uintptr_t place_in_map;
};

static int by_stack_then_place(const void *left, const void *right) {
  const struct region_sum *a = left, *b = right;
  int order = compare_stacks(a->sum.site, b->sum.site);
  return order ? order : compare_sizes(a->place_in_map, b->place_in_map);
}

static struct array sum_each_region(struct copier *copier) {
  const struct profile_format *format = &copier->tracker->profile->format;
  const struct range_copy *map = copier->snapshot->map.items;
  struct array sums = {0};
  for (size_t i = 0, count = copier->snapshot->map.count; i < count;) {
    const struct range_copy *region = &map[i];
    struct region_sum entry = {{region->site, .reserved = region->end - region->start},
                               format->map_descends ? ~region->start : region->start};
    for (i++; i < count && map[i].is_inner; i++) entry.sum.committed += map[i].end - map[i].start;
    if (entry.sum.reserved >= format->smallest_detail_bytes)
      append(copier, &sums, &entry, sizeof entry);
  }
  return sums;
}

/* As in HotSpot, all regions of one stack make one site, under the tag of the first in the map. */
static void gather_mmap_sites(struct copier *copier) {
  struct array sums = sum_each_region(copier);
  nmti_array_sort(&sums, sizeof(struct region_sum), by_stack_then_place);
  const struct region_sum *regions = sums.items;
  for (size_t i = 0; i < sums.count;) {
    struct site_copy site = regions[i].sum;
    for (i++; i < sums.count && compare_stacks(regions[i].sum.site, site.site) == 0; i++) {
      site.reserved += regions[i].sum.reserved;
      site.committed += regions[i].sum.committed;
    }
    append(copier, &copier->snapshot->mmap_sites, &site, sizeof site);
  }
  release(&copier->tracker->bookkeeping, sums.items);
}

struct snapshot *nmti_snapshot_take(nmt_tracker *tracker, bool with_details) {
  struct snapshot *snapshot = nmti_allocate_zeroed(&tracker->bookkeeping, sizeof *snapshot);
  if (!snapshot) return NULL;
  struct copier copier = {tracker, snapshot, false};

  /* The map is the long part, and is copied while mallocs go on. */
  mutex_lock(&tracker->map_lock);
  if (with_details) copy_ranges(&copier);
  spin_lock(&tracker->counter_lock);
  snapshot->counters = tracker->counters;
  if (with_details) copy_malloc_sites(&copier);
  unlock_all(tracker);

  snapshot->counters.tags[NMT_TAG_CHUNK].malloc.bytes -= arena_bytes_in_chunks(&snapshot->counters);
  nmti_array_sort(&snapshot->malloc_sites, sizeof(struct site_copy), nmti_compare_sites);
  gather_mmap_sites(&copier);
  if (!copier.failed) return snapshot;
  nmti_snapshot_destroy(snapshot, &tracker->bookkeeping);
  return NULL;
}

void nmti_snapshot_destroy(struct snapshot *snapshot, const nmt_allocator *allocator) {
  if (!snapshot) return;
  release(allocator, snapshot->map.items);
  release(allocator, snapshot->files.items);
  release(allocator, snapshot->malloc_sites.items);
  release(allocator, snapshot->mmap_sites.items);
  release(allocator, snapshot);
}

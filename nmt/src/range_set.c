#include "range_set.h"

static int compare_starts(const struct range *a, const struct range *b) {
  return compare_sizes(a->start, b->start);
}

RB_GENERATE_INTERNAL(range_set, range, links, compare_starts, __attribute__((unused)) static)

bool nmti_range_pool_fill(struct range_pool *pool) {
  while (pool->count < RANGES_PER_OPERATION) {
    struct range *spare = allocate(pool->allocator, sizeof *spare);
    if (!spare) return false;
    pool->spares[pool->count++] = spare;
  }
  return true;
}

void nmti_range_pool_clear(struct range_pool *pool) {
  while (pool->count > 0) release(pool->allocator, pool->spares[--pool->count]);
}

struct range *nmti_range_first_in(const struct range_set *set, uintptr_t start, uintptr_t end) {
  struct range *first = NULL;
  for (struct range *node = RB_ROOT(set); node;) {
    if (node->end > start) {
      first = node;
      node = RB_LEFT(node, links);
    } else {
      node = RB_RIGHT(node, links);
    }
  }
  return first && first->start < end ? first : NULL;
}

struct range *nmti_range_next_before(struct range *range, uintptr_t end) {
  struct range *next = RB_NEXT(range_set, NULL, range);
  return next && next->start < end ? next : NULL;
}

struct range *nmti_range_insert(struct range_set *set, struct range_pool *pool, uintptr_t start,
                                uintptr_t end, struct site *site) {
  struct range *range = pool->spares[--pool->count];
  *range = (struct range){.start = start, .end = end, .site = site};
  RB_INSERT(range_set, set, range);
  return range;
}

static void remove_range(struct range_set *set, struct range_pool *pool, struct range *range) {
  RB_REMOVE(range_set, set, range);
  if (pool->count < RANGES_PER_OPERATION)
    pool->spares[pool->count++] = range;
  else
    release(pool->allocator, range);
}

void nmti_range_merge(struct range_set *set, struct range_pool *pool, struct range *range,
                      uintptr_t low, uintptr_t high) {
  struct range *below = range->start > low ? RB_PREV(range_set, set, range) : NULL;
  if (below && below->end == range->start && below->site == range->site) {
    range->start = below->start;
    remove_range(set, pool, below);
  }
  struct range *above = nmti_range_next_before(range, high);
  if (above && above->start == range->end && above->site == range->site) {
    range->end = above->end;
    remove_range(set, pool, above);
  }
}

void nmti_range_erase(struct range_set *set, struct range_pool *pool, uintptr_t start,
                      uintptr_t end) {
  struct range *next = NULL;
  for (struct range *range = nmti_range_first_in(set, start, end); range; range = next) {
    next = nmti_range_next_before(range, end);
    if (range->start < start) {
      uintptr_t old_end = range->end;
      range->end = start;
      if (old_end > end) nmti_range_insert(set, pool, end, old_end, range->site);
    } else if (range->end > end) {
      range->start = end;
    } else {
      remove_range(set, pool, range);
    }
  }
}

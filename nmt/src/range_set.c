#include "range_set.h"

static int compare_starts(const struct range *a, const struct range *b) {
  return compare_sizes(a->start, b->start);
}

RB_GENERATE_INTERNAL(range_set, range, links, compare_starts, __attribute__((unused)) static)

enum { MOST_RANGES_PER_SLAB = 1024 };

struct range_slab {
  struct range_slab *older;
  size_t count;
  struct range ranges[];
};

static void add_spare(struct range_pool *pool, struct range *range) {
  RB_LEFT(range, links) = pool->spares;
  pool->spares = range;
  pool->spare_count++;
}

static struct range *take_spare(struct range_pool *pool) {
  struct range *range = pool->spares;
  pool->spares = RB_LEFT(range, links);
  pool->spare_count--;
  return range;
}

bool nmti_range_pool_fill(struct range_pool *pool) {
  if (pool->spare_count >= RANGES_PER_OPERATION) return true;
  size_t count = pool->newest_slab ? smaller(pool->newest_slab->count * 2, MOST_RANGES_PER_SLAB)
                                   : RANGES_PER_OPERATION;
  struct range_slab *slab = allocate(pool->allocator, sizeof *slab + count * sizeof(struct range));
  if (!slab) return false;
  *slab = (struct range_slab){pool->newest_slab, count};
  pool->newest_slab = slab;
  while (count > 0) add_spare(pool, &slab->ranges[--count]);
  return true;
}

void nmti_range_pool_clear(struct range_pool *pool) {
  while (pool->newest_slab) {
    struct range_slab *slab = pool->newest_slab;
    pool->newest_slab = slab->older;
    release(pool->allocator, slab);
  }
}

struct range *nmti_range_first_in(const struct range_set *set, uintptr_t start, uintptr_t end) {
  struct range *first = NULL;
  for (struct range *node = RB_ROOT(set); node;) {
    __builtin_prefetch(RB_LEFT(node, links));
    __builtin_prefetch(RB_RIGHT(node, links));
    if (node->end > start) {
      first = node;
      node = RB_LEFT(node, links);
    } else {
      node = RB_RIGHT(node, links);
    }
  }
  return first && first->start < end ? first : NULL;
}

/* A walk comes back for the right subtrees that it passes, so they are fetched meanwhile. */
static struct range *lowest_under(struct range *node) {
  for (; RB_LEFT(node, links); node = RB_LEFT(node, links))
    __builtin_prefetch(RB_RIGHT(node, links));
  return node;
}

struct range *nmti_range_next_before(struct range *range, uintptr_t end) {
  struct range *right = RB_RIGHT(range, links);
  struct range *next = right ? lowest_under(right) : RB_NEXT(range_set, NULL, range);
  return next && next->start < end ? next : NULL;
}

struct range *nmti_range_insert(struct range_set *set, struct range_pool *pool, uintptr_t start,
                                uintptr_t end, struct site *site) {
  struct range *range = take_spare(pool);
  *range = (struct range){.start = start, .end = end, .site = site};
  RB_INSERT(range_set, set, range);
  return range;
}

static void remove_range(struct range_set *set, struct range_pool *pool, struct range *range) {
  RB_REMOVE(range_set, set, range);
  add_spare(pool, range);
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

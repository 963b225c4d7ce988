/* Disjoint ranges in a red-black tree. Regions, commits and memory files are each such a set.
 *
 * No change can fail halfway: the caller first fills a pool with the nodes that it may need. */
#ifndef NMT_SRC_RANGE_SET_H
#define NMT_SRC_RANGE_SET_H

#include "site_table.h"

#include <bsd/sys/tree.h>

struct range {
  uintptr_t start, end; /* beside the children, so that a search reads one cache line a node */
  RB_ENTRY(range) links;
  struct site *site;
  bool starts_committed; /* a thread stack that was recorded as committed from the start */
};

RB_HEAD(range_set, range);

/* One operation cuts at most one range of each of two sets, or cuts one and adds one. */
enum { RANGES_PER_OPERATION = 2 };

/* Owns the nodes of all sets, in slabs that last as long as it does. */
struct range_pool {
  const nmt_allocator *allocator;
  struct range_slab *newest_slab;
  struct range *spares; /* linked by their left children */
  size_t spare_count;
};

/* Gets the nodes for one operation. False if memory ran out. */
bool nmti_range_pool_fill(struct range_pool *pool);
/* Frees every node, so no set may be used afterwards. */
void nmti_range_pool_clear(struct range_pool *pool);

static inline size_t range_bytes(const struct range *range) { return range->end - range->start; }

/* How much of a range that overlaps [start, end) lies inside it. */
static inline size_t range_bytes_in(const struct range *range, uintptr_t start, uintptr_t end) {
  return smaller(range->end, end) - larger(range->start, start);
}

static inline bool range_is(const struct range *range, uintptr_t start, uintptr_t end) {
  return range->start == start && range->end == end;
}

static inline bool range_holds(const struct range *range, uintptr_t start, uintptr_t end) {
  return range->start <= start && end <= range->end;
}

/* The lowest range that overlaps [start, end), or NULL. */
struct range *nmti_range_first_in(const struct range_set *set, uintptr_t start, uintptr_t end);
/* The next range if it starts below `end`, or NULL. */
struct range *nmti_range_next_before(struct range *range, uintptr_t end);

#define RANGE_FOREACH_IN(item, set, start, end)                                                    \
  for (struct range * (item) = nmti_range_first_in(set, start, end); (item);                       \
       (item) = nmti_range_next_before(item, end))
#define RANGE_FOREACH(item, set) RANGE_FOREACH_IN (item, set, 0, UINTPTR_MAX)

/* [start, end) must be free. */
struct range *nmti_range_insert(struct range_set *set, struct range_pool *pool, uintptr_t start,
                                uintptr_t end, struct site *site);
/* Joins the range to neighbours that touch it, have its site and lie within [low, high). */
void nmti_range_merge(struct range_set *set, struct range_pool *pool, struct range *range,
                      uintptr_t low, uintptr_t high);
/* Frees [start, end), trimming or cutting ranges that reach outside it. */
void nmti_range_erase(struct range_set *set, struct range_pool *pool, uintptr_t start,
                      uintptr_t end);

#endif

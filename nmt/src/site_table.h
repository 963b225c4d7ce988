/* Call sites: one record for each pair of a stack and a tag. Under the tracker's counter lock.
 *
 * A site never moves or goes away, and its number, stack and tag never change, so those can be
 * read with no lock. */
#ifndef NMT_SRC_SITE_TABLE_H
#define NMT_SRC_SITE_TABLE_H

#include "allocator.h"
#include "usage.h"

#include <stdatomic.h>
#include <string.h>

struct site {
  nmt_stack stack;
  nmt_tag tag;
  uint32_t number; /* from 1; a block's header holds it */
  struct usage usage;
};

enum { NO_SITE = 0, SITE_SEGMENT_COUNT = 32 };

struct site_table {
  struct site *segments[SITE_SEGMENT_COUNT]; /* segment k holds the numbers from 2^k to 2^(k+1)-1 */
  _Atomic uint32_t count;
  struct site **slots; /* open addressing, at most half full */
  size_t slot_count;
};

static inline bool same_stack(const nmt_stack *a, const nmt_stack *b) {
  return memcmp(a, b, sizeof *a) == 0;
}

/* NULL for NO_SITE and for a number that was never given out. */
static inline struct site *site_by_number(const struct site_table *table, uint32_t number) {
  if (number == NO_SITE || number > atomic_load_explicit(&table->count, memory_order_acquire))
    return NULL;
  int segment = 31 - __builtin_clz(number);
  return &table->segments[segment][number - (1U << segment)];
}

struct site *nmti_site_find(const struct site_table *table, const nmt_stack *stack, nmt_tag tag);
/* Adds the site if it is new. NULL if memory ran out. */
struct site *nmti_site_intern(struct site_table *table, const nmt_allocator *allocator,
                              const nmt_stack *stack, nmt_tag tag);
void nmti_site_table_clear(struct site_table *table, const nmt_allocator *allocator);

#endif

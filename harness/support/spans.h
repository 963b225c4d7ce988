/* Sets of addresses, as sorted spans that neither overlap nor touch. */
#ifndef SCN_SUPPORT_SPANS_H
#define SCN_SUPPORT_SPANS_H

#include "support/cli.h"

struct span {
  uint64_t start, end;
};

static inline struct span span_of(uint64_t start, uint64_t bytes) {
  return (struct span){start, start + bytes};
}
static inline uint64_t span_bytes(struct span span) { return span.end - span.start; }
static inline bool spans_meet(struct span a, struct span b) {
  return a.start < b.end && b.start < a.end;
}
static inline bool span_holds(struct span span, uint64_t address) {
  return span.start <= address && address < span.end;
}

typedef GArray spans_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(spans_t, g_array_unref)

spans_t *spans_new(void);
static inline struct span spans_at(const spans_t *set, size_t index) {
  return g_array_index(set, struct span, index);
}

void spans_add(spans_t *set, struct span span);
void spans_add_all(spans_t *set, const spans_t *others);
void spans_remove(spans_t *set, struct span span);
void spans_remove_all(spans_t *set, const spans_t *others);
void spans_keep_only(spans_t *set, const spans_t *others);

bool spans_hold(const spans_t *set, uint64_t address);
/* The next address above `address` at which a span starts or ends, or UINT64_MAX. */
uint64_t spans_next_edge(const spans_t *set, uint64_t address);
/* The lowest address that only one of the two holds, or UINT64_MAX. */
uint64_t spans_first_difference(const spans_t *a, const spans_t *b);

/* The part of the set that lies in `span`, as a new set. */
spans_t *spans_within(const spans_t *set, struct span span);
uint64_t spans_bytes(const spans_t *set);
uint64_t spans_bytes_within(const spans_t *set, struct span span);

#endif

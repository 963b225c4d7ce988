#include "support/spans.h"

spans_t *spans_new(void) { return g_array_new(FALSE, FALSE, sizeof(struct span)); }

/* The index of the first span that ends at `address` or above. */
static guint first_reaching(const spans_t *set, uint64_t address) {
  guint low = 0, high = set->len;
  while (low < high) {
    guint middle = low + (high - low) / 2;
    if (spans_at(set, middle).end < address)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

/* Takes out the spans that meet or touch `span`, and widens it by them. Returns their place. */
static guint take_neighbours(spans_t *set, struct span *span) {
  guint first = first_reaching(set, span->start), end = first;
  while (end < set->len && spans_at(set, end).start <= span->end) end++;
  if (end == first) return first;
  span->start = MIN(span->start, spans_at(set, first).start);
  span->end = MAX(span->end, spans_at(set, end - 1).end);
  g_array_remove_range(set, first, end - first);
  return first;
}

static void insert_unless_empty(spans_t *set, guint index, struct span span) {
  if (span.start < span.end) g_array_insert_val(set, index, span);
}

void spans_add(spans_t *set, struct span span) {
  guint index = take_neighbours(set, &span);
  insert_unless_empty(set, index, span);
}

void spans_add_all(spans_t *set, const spans_t *others) {
  for (size_t i = 0; i < others->len; i++) spans_add(set, spans_at(others, i));
}

void spans_remove(spans_t *set, struct span span) {
  if (span.start >= span.end) return;
  struct span taken = span;
  guint index = take_neighbours(set, &taken);
  insert_unless_empty(set, index, (struct span){span.end, taken.end});
  insert_unless_empty(set, index, (struct span){taken.start, span.start});
}

void spans_remove_all(spans_t *set, const spans_t *others) {
  for (size_t i = 0; i < others->len; i++) spans_remove(set, spans_at(others, i));
}

void spans_keep_only(spans_t *set, const spans_t *others) {
  g_autoptr(spans_t) unwanted = g_array_copy(set);
  spans_remove_all(unwanted, others);
  spans_remove_all(set, unwanted);
}

bool spans_hold(const spans_t *set, uint64_t address) {
  guint index = first_reaching(set, address);
  return index < set->len && span_holds(spans_at(set, index), address);
}

uint64_t spans_next_edge(const spans_t *set, uint64_t address) {
  guint index = address == UINT64_MAX ? set->len : first_reaching(set, address + 1);
  if (index == set->len) return UINT64_MAX;
  struct span next = spans_at(set, index);
  return next.start > address ? next.start : next.end;
}

uint64_t spans_first_difference(const spans_t *a, const spans_t *b) {
  uint64_t address = 0;
  while (address != UINT64_MAX && spans_hold(a, address) == spans_hold(b, address))
    address = MIN(spans_next_edge(a, address), spans_next_edge(b, address));
  return address;
}

spans_t *spans_within(const spans_t *set, struct span span) {
  spans_t *part = spans_new();
  for (guint i = first_reaching(set, span.start); i < set->len; i++) {
    struct span next = spans_at(set, i);
    if (next.start >= span.end) break;
    insert_unless_empty(part, part->len,
                        (struct span){MAX(next.start, span.start), MIN(next.end, span.end)});
  }
  return part;
}

uint64_t spans_bytes(const spans_t *set) {
  uint64_t bytes = 0;
  for (size_t i = 0; i < set->len; i++) bytes += span_bytes(spans_at(set, i));
  return bytes;
}

uint64_t spans_bytes_within(const spans_t *set, struct span span) {
  g_autoptr(spans_t) part = spans_within(set, span);
  return spans_bytes(part);
}

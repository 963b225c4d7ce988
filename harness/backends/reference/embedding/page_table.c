#include "backends/reference/embedding/page_table.h"

struct page_table *page_table_new(void) {
  struct page_table *table = g_new(struct page_table, 1);
  *table = (struct page_table){spans_new(), spans_new()};
  return table;
}

void page_table_free(struct page_table *table) {
  g_array_unref(table->mapped);
  g_array_unref(table->committed);
  g_free(table);
}

enum page_state page_state_at(const struct page_table *table, uintptr_t address) {
  if (spans_hold(table->committed, address)) return PAGES_COMMITTED;
  return spans_hold(table->mapped, address) ? PAGES_RESERVED : PAGES_UNMAPPED;
}

uintptr_t page_run_end(const struct page_table *table, uintptr_t address) {
  uint64_t mapped = spans_next_edge(table->mapped, address);
  uint64_t committed = spans_next_edge(table->committed, address);
  return MIN(mapped, committed);
}

unsigned page_states_in(const struct page_table *table, uintptr_t start, uintptr_t end) {
  unsigned states = 0;
  for (; start < end; start = page_run_end(table, start)) states |= page_state_at(table, start);
  return states;
}

void page_table_set(struct page_table *table, uintptr_t start, uintptr_t end,
                    enum page_state state) {
  (state == PAGES_UNMAPPED ? spans_remove : spans_add)(table->mapped, (struct span){start, end});
  (state == PAGES_COMMITTED ? spans_add : spans_remove)(table->committed,
                                                        (struct span){start, end});
}

bool page_tables_differ(const struct page_table *a, const struct page_table *b,
                        uintptr_t *address) {
  *address = MIN(spans_first_difference(a->mapped, b->mapped),
                 spans_first_difference(a->committed, b->committed));
  return *address != UINTPTR_MAX;
}

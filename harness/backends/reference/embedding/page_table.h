/* The state of each page of an address space. Not thread-safe. */
#ifndef SCN_REFERENCE_EMBEDDING_PAGE_TABLE_H
#define SCN_REFERENCE_EMBEDDING_PAGE_TABLE_H

#include "support/spans.h"

enum page_state { PAGES_UNMAPPED = 1 << 0, PAGES_RESERVED = 1 << 1, PAGES_COMMITTED = 1 << 2 };
enum { PAGES_MAPPED = PAGES_RESERVED | PAGES_COMMITTED, PAGES_ANY = PAGES_MAPPED | PAGES_UNMAPPED };

struct page_table {
  spans_t *mapped, *committed;
};

struct page_table *page_table_new(void);
void page_table_free(struct page_table *table);
typedef struct page_table page_table_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(page_table_t, page_table_free)

enum page_state page_state_at(const struct page_table *table, uintptr_t address);
/* The bits of all states that occur in [start, end). */
unsigned page_states_in(const struct page_table *table, uintptr_t start, uintptr_t end);
/* Where the state next changes above `address`, or UINTPTR_MAX. */
uintptr_t page_run_end(const struct page_table *table, uintptr_t address);
void page_table_set(struct page_table *table, uintptr_t start, uintptr_t end,
                    enum page_state state);
/* Finds the lowest address at which the two differ. */
bool page_tables_differ(const struct page_table *a, const struct page_table *b, uintptr_t *address);

#endif

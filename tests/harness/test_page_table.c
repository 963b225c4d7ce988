/* The table against one state for each address. */
#include "backends/reference/embedding/page_table.h"
#include "scenario_text.h"

enum { ADDRESSES = 24, ROUNDS = 2000 };

TEST(it_agrees_with_a_plain_array) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(page_table_t) table = page_table_new();
  enum page_state plain[ADDRESSES];
  for (size_t i = 0; i < ADDRESSES; i++) plain[i] = PAGES_UNMAPPED;
  for (int round = 0; round < ROUNDS; round++) {
    uintptr_t start = g_rand_int(random) % ADDRESSES;
    uintptr_t end = start + 1 + g_rand_int(random) % (ADDRESSES - start);
    enum page_state next = 1U << g_rand_int(random) % 3;
    g_autoptr(page_table_t) before = page_table_new();
    for (uintptr_t i = 0; i < ADDRESSES; i++) page_table_set(before, i, i + 1, plain[i]);

    unsigned states = 0;
    uintptr_t first_change = ADDRESSES, found = 0;
    for (uintptr_t i = start; i < end; i++) {
      states |= plain[i];
      if (plain[i] != next) first_change = MIN(first_change, i);
      plain[i] = next;
    }
    assert_int_equal(page_states_in(table, start, end), states);
    page_table_set(table, start, end, next);
    for (uintptr_t i = 0; i < ADDRESSES; i++) assert_int_equal(page_state_at(table, i), plain[i]);
    assert_int_equal(page_tables_differ(table, before, &found) ? found : ADDRESSES, first_change);
  }
}

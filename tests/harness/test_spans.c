/* Sets of spans against one bit for each address. */
#include "scenario_text.h"
#include "support/spans.h"

enum { ADDRESSES = 32, ROUNDS = 5000 };

static uint64_t bits_of_span(struct span span) {
  return (UINT64_C(1) << span.end) - (UINT64_C(1) << span.start);
}

static uint64_t bits_of(const spans_t *set) {
  uint64_t bits = 0;
  for (size_t i = 0; i < set->len; i++) {
    assert_true(span_bytes(spans_at(set, i)) > 0);
    assert_true(i == 0 || spans_at(set, i - 1).end < spans_at(set, i).start);
    bits |= bits_of_span(spans_at(set, i));
  }
  return bits;
}

static struct span random_span(GRand *random) {
  uint64_t start = g_rand_int(random) % ADDRESSES;
  return span_of(start, g_rand_int(random) % 8);
}

TEST(they_agree_with_bits) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  g_autoptr(spans_t) set = spans_new();
  uint64_t bits = 0;
  for (int round = 0; round < ROUNDS; round++) {
    struct span span = random_span(random), window = random_span(random);
    bool adds = g_rand_boolean(random);
    (adds ? spans_add : spans_remove)(set, span);
    bits = adds ? bits | bits_of_span(span) : bits & ~bits_of_span(span);
    assert_int_equal(bits_of(set), bits);
    assert_int_equal(spans_bytes(set), __builtin_popcountll(bits));

    g_autoptr(spans_t) part = spans_within(set, window);
    assert_int_equal(bits_of(part), bits & bits_of_span(window));
    g_autoptr(spans_t) others = spans_new();
    spans_add(others, span);
    spans_add(others, window);
    uint64_t common = bits_of(others) & bits;
    spans_keep_only(others, set);
    assert_int_equal(bits_of(others), common);
  }
}

#include "fixture.h"

static nmt_status try_malloc(size_t bytes, nmt_tag tag) {
  void *block = NULL;
  return nmt_malloc(nmt, bytes, tag, &block);
}

TEST(a_tags_limit_can_be_reached_but_not_passed) {
  start(NMT_LEVEL_SUMMARY);
  assert_ok(nmt_set_malloc_limit(nmt, NMT_TAG_TEST, 100, NMT_LIMIT_FAILS));
  assert_unchanged(try_malloc(101, NMT_TAG_TEST), NMT_ERR_LIMIT);
  new_block(60, NMT_TAG_TEST);
  assert_unchanged(try_malloc(41, NMT_TAG_TEST), NMT_ERR_LIMIT);
  assert_unchanged(try_malloc(SIZE_MAX - 30, NMT_TAG_TEST), NMT_ERR_LIMIT);
  assert_ok(try_malloc(40, NMT_TAG_TEST));
  assert_ok(try_malloc(1000, NMT_TAG_GC));
  assert_int_equal(fixture.fault_count, 0);
}

TEST(a_free_gives_room_back) {
  start(NMT_LEVEL_DETAIL);
  assert_ok(nmt_set_malloc_limit(nmt, NMT_TAG_TEST, 100, NMT_LIMIT_FAILS));
  assert_ok(nmt_free(nmt, new_block(100, NMT_TAG_TEST)));
  assert_ok(try_malloc(100, NMT_TAG_TEST));
}

TEST(the_total_limit_counts_all_tags_and_their_headers) {
  start(NMT_LEVEL_SUMMARY);
  assert_ok(nmt_set_malloc_limit(nmt, NMT_TAG_TOTAL, 1000, NMT_LIMIT_FAILS));
  new_block(300, NMT_TAG_GC);
  new_block(300, NMT_TAG_CODE);
  assert_unchanged(try_malloc(400 - 2 * 18 + 1, NMT_TAG_TEST), NMT_ERR_LIMIT);
  assert_ok(try_malloc(400 - 2 * 18, NMT_TAG_TEST));
}

TEST(realloc_is_charged_its_growth) {
  start(NMT_LEVEL_SUMMARY);
  assert_ok(nmt_set_malloc_limit(nmt, NMT_TAG_TEST, 100, NMT_LIMIT_FAILS));
  void *block = new_block(90, NMT_TAG_TEST);
  assert_unchanged(nmt_realloc(nmt, 101, NMT_TAG_TEST, &block), NMT_ERR_LIMIT);
  assert_ok(nmt_realloc(nmt, 100, NMT_TAG_TEST, &block));
  assert_ok(nmt_set_malloc_limit(nmt, NMT_TAG_TEST, 10, NMT_LIMIT_FAILS));
  assert_ok(nmt_realloc(nmt, 50, NMT_TAG_TEST, &block));
}

TEST(a_fatal_limit_goes_to_the_fault_handler) {
  start(NMT_LEVEL_SUMMARY);
  assert_ok(nmt_set_malloc_limit(nmt, NMT_TAG_GC, 100, NMT_LIMIT_FATAL));
  new_block(70, NMT_TAG_GC);
  assert_unchanged(try_malloc(31, NMT_TAG_GC), NMT_ERR_FATAL_LIMIT);
  assert_int_equal(fixture.fault_count, 1);
  assert_status(fixture.fault.status, NMT_ERR_FATAL_LIMIT);
  assert_string_equal(
      fixture.fault.text,
      "NMT: fatal-limit: mtGC holds 70 bytes, and 31 more would pass its limit of 100\n");
}

TEST(arenas_count_towards_their_tags_limit) {
  start(NMT_LEVEL_SUMMARY);
  nmt_arena *arena = NULL;
  void *memory = NULL;
  assert_ok(nmt_set_malloc_limit(nmt, NMT_TAG_TEST, 40000, NMT_LIMIT_FAILS));
  assert_ok(nmt_arena_create(nmt, NMT_TAG_TEST, 1000, NULL, &arena));
  assert_unchanged(try_malloc(39001, NMT_TAG_TEST), NMT_ERR_LIMIT);
  assert_unchanged(nmt_arena_allocate(arena, 39008, &memory), NMT_ERR_LIMIT);
  assert_ok(nmt_arena_allocate(arena, 39000, &memory));
  nmt_arena_destroy(arena);
}

TEST(zero_lifts_a_limit) {
  start(NMT_LEVEL_SUMMARY);
  assert_ok(nmt_set_malloc_limit(nmt, NMT_TAG_TEST, 1, NMT_LIMIT_FATAL));
  assert_ok(nmt_set_malloc_limit(nmt, NMT_TAG_TEST, 0, NMT_LIMIT_FATAL));
  assert_ok(try_malloc(1000, NMT_TAG_TEST));
}

TEST(a_limit_needs_tracking) {
  start(NMT_LEVEL_OFF);
  assert_ok(nmt_set_malloc_limit(nmt, NMT_TAG_TOTAL, 1, NMT_LIMIT_FATAL));
  assert_ok(try_malloc(1000, NMT_TAG_TEST));
}

TEST(a_bad_limit_is_refused_and_not_set) {
  start(NMT_LEVEL_SUMMARY);
  assert_status(nmt_set_malloc_limit(nmt, NMT_TAG_COUNT, 1, NMT_LIMIT_FAILS), NMT_ERR_UNKNOWN_TAG);
  assert_status(nmt_set_malloc_limit(nmt, NMT_TAG_GC, 1, (nmt_limit_mode)2), NMT_ERR_BAD_ARGUMENT);
  assert_ok(try_malloc(1000, NMT_TAG_GC));
}

/* Fails the Nth allocation of a run that uses every operation, for every N. */
#include "fixture.h"

static size_t failure_count;

/* Each call either works or has changed nothing, and then works when it is made again. */
#define STEP(call)                                                                                 \
  for (const char *before = state_if_failure_is_near(); needs_retry(call, before);) {              \
  }

static const char *state_if_failure_is_near(void) {
  enum { MOST_ALLOCATIONS_OF_A_CALL = 40 };
  bool near = fixture.calls_until_failure - 1 < MOST_ALLOCATIONS_OF_A_CALL;
  return near ? state_text() : "no failure was due";
}

static bool needs_retry(nmt_status status, const char *state_before) {
  if (status == NMT_OK) return false;
  assert_status(status, NMT_ERR_OUT_OF_MEMORY);
  assert_string_equal(state_text(), state_before);
  assert_int_equal(++failure_count, 1);
  return true;
}

/* Always a new site, so that each operation has one to add. */
static void from_new_site(void) { from_site(fixture.site.frames[0] + 0x1000); }

static void use_the_heap(void) {
  void *block = NULL, *memory = NULL;
  nmt_arena *arena = NULL;
  STEP(nmt_malloc(nmt, 2000, NMT_TAG_TEST, &block))
  from_new_site();
  STEP(nmt_realloc(nmt, 3000, NMT_TAG_TEST, &block))
  assert_ok(nmt_check_block(nmt, block));
  from_new_site();
  STEP(nmt_arena_create(nmt, NMT_TAG_GC, 984, NULL, &arena))
  from_new_site();
  STEP(nmt_arena_allocate(arena, 50000, &memory))
  nmt_arena_destroy(arena);
}

static void use_the_map(void) {
  STEP(reserve(0, 1000, NMT_TAG_NONE))
  STEP(nmt_record_split(nmt, KB_RANGE(0, 1000), 500 * K, NMT_TAG_GC, NMT_TAG_CODE))
  STEP(commit(0, 400))
  for (size_t from = 10; from < 100; from += 20) {
    from_new_site();
    STEP(commit(from, from + 10))
  }
  STEP(uncommit(200, 210))
  STEP(unreserve(300, 310))
  STEP(nmt_record_retag(nmt, KB_RANGE(0, 10), NMT_TAG_OTHER))
  STEP(nmt_record_thread_start(nmt, KB_RANGE(2000, 2100)))
  STEP(nmt_record_thread_end(nmt, KB_RANGE(2000, 2100)))
}

static void use_a_file(void) {
  nmt_memory_file *file = NULL;
  STEP(nmt_memory_file_create(nmt, "file", &file))
  STEP(nmt_memory_file_allocate(file, 0, 100 * K, NMT_TAG_JAVA_HEAP))
  STEP(nmt_memory_file_allocate(file, 10 * K, 10 * K, NMT_TAG_GC))
  STEP(nmt_memory_file_free(file, 50 * K, 10 * K))
}

static nmt_status print_all_or_nothing(nmt_report_kind kind) {
  nmt_status status = nmt_print_report(nmt, kind, NULL, text_sink());
  assert_int_equal(*sunk_text() != '\0', status == NMT_OK);
  return status;
}

static void count_range(void *count, const nmt_range_info *range) {
  *(size_t *)count += range->bytes > 0;
}

/* Returns the allocations that were left before the failure. */
static size_t run(nmt_level level, size_t failing_allocation, char **final_state) {
  nmt_options options = fixture_options(level);
  fixture.calls_until_failure = failing_allocation;
  failure_count = 0;
  if (nmt_tracker_create(&options, &nmt) == NMT_ERR_OUT_OF_MEMORY) {
    failure_count++;
    assert_null(nmt);
    assert_ok(nmt_tracker_create(&options, &nmt));
  }
  use_the_heap();
  STEP(nmt_baseline(nmt))
  use_the_map();
  STEP(nmt_baseline(nmt))
  use_a_file();
  STEP(print_all_or_nothing(level == NMT_LEVEL_DETAIL ? NMT_REPORT_DETAIL : NMT_REPORT_SUMMARY))
  STEP(print_all_or_nothing(level == NMT_LEVEL_DETAIL ? NMT_REPORT_DETAIL_DIFF
                                                      : NMT_REPORT_SUMMARY_DIFF))
  size_t range_count = 0;
  STEP(nmt_visit_ranges(nmt, count_range, &range_count))
  assert_int_equal(range_count, level == NMT_LEVEL_DETAIL ? 16 : 6);
  *final_state = strdup(state_text());
  return fixture.calls_until_failure;
}

static void fail_each_allocation(nmt_level level) {
  char *expected = NULL, *actual = NULL;
  size_t allocation_count = SIZE_MAX - run(level, SIZE_MAX, &expected);
  assert_in_range(allocation_count, 30, 1000);
  for (size_t n = 1; n <= allocation_count; n++) {
    run(level, n, &actual);
    assert_int_equal(failure_count, 1);
    assert_string_equal(actual, expected);
    free(actual);
  }
  free(expected);
}

TEST(at_summary_level) { fail_each_allocation(NMT_LEVEL_SUMMARY); }

TEST(at_detail_level) { fail_each_allocation(NMT_LEVEL_DETAIL); }

/* Only some new sites need memory, and the run above may give none of those to this operation. */
static void fail_at_each_new_site(nmt_status (*operation)(size_t round)) {
  start(NMT_LEVEL_DETAIL);
  for (size_t round = 0; round < 20; round++) {
    from_new_site();
    nmt_status status = NMT_ERR_OUT_OF_MEMORY;
    for (size_t n = 1; status != NMT_OK; n++) {
      const char *before = state_text();
      fixture.calls_until_failure = n;
      status = operation(round);
      failure_count = 0;
      needs_retry(status, before);
    }
    fixture.calls_until_failure = 0;
  }
}

static nmt_status reserve_real_memory(size_t round) {
  void *base = NULL;
  return nmt_os_reserve(nmt, (round + 1) * 64 * K, 0, NMT_TAG_GC, &base);
}

static nmt_status allocate_in_a_file(size_t round) {
  static nmt_memory_file *file;
  if (round == 0 && !file) return nmt_memory_file_create(nmt, "file", &file);
  return nmt_memory_file_allocate(file, round * K, K, NMT_TAG_GC);
}

TEST(while_reserving_real_memory) { fail_at_each_new_site(reserve_real_memory); }

TEST(while_allocating_in_a_file) { fail_at_each_new_site(allocate_in_a_file); }

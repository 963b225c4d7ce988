/* What libnmt's unit tests share: one tracker whose allocators, stacks and faults are
 * the test's to control. After each test the tracker must be valid and must leak no record. */
#ifndef NMT_TESTS_FIXTURE_H
#define NMT_TESTS_FIXTURE_H

#include "fake_allocator.h"
#include "test.h"

#include <nmt/nmt.h>
#include <stdlib.h>
#include <string.h>

#define K ((size_t)1024)
#define M (K * K)
#define G (K * M)

struct fixture {
  struct fake_allocator heap, bookkeeping;
  size_t calls_until_failure; /* of both allocators together; 0: never */
  nmt_stack site;             /* what the next capture gives */
  size_t capture_count, naming_count;
  size_t fault_count;
  nmt_fault fault; /* the last one */
};

extern struct fixture fixture;
extern nmt_tracker *nmt;

/* Each ends the tracker before it. Frames from 0x1000 up are named "fADDRESS+0x8 in libtest.so". */
void start(nmt_level level);
void start_as(const char *profile, nmt_level level);
/* With another heap; NULL is the default one. */
void start_on(const nmt_allocator *heap, nmt_level level);
/* For a test that creates the tracker itself. */
nmt_options fixture_options(nmt_level level);
/* Later operations come from this one-frame stack, or with 0 from the empty one. */
void from_site(uintptr_t frame);

/* Texts stay valid until the tracker ends. */
nmt_sink text_sink(void);
const char *sunk_text(void);
const char *report_text(nmt_report_kind kind, const char *scale);
/* Everything that can be observed of the tracker. */
const char *state_text(void);
/* Runs the action in a child process, and gives its wait status and standard error. */
const char *error_text_of(void (*action)(void), int *wait_status);

void *new_block(size_t bytes, nmt_tag tag);
size_t site_figure(uintptr_t frame, nmt_tag tag, nmt_figure figure);

/* Region operations on [from, to), in KB above MAP_BASE. */
#define MAP_BASE ((uintptr_t)0x10000000)
#define KB_RANGE(from, to) (MAP_BASE + (from)*K), (((to) - (from)) * K)
nmt_status reserve(size_t from, size_t to, nmt_tag tag);
nmt_status commit(size_t from, size_t to);
nmt_status uncommit(size_t from, size_t to);
nmt_status unreserve(size_t from, size_t to);
/* Such as "0-64:mtGC +0-16@20": a region, and a commit in it from site 0x20. */
const char *map_text(void);

bool contains(const char *text, const char *part, bool wanted);

#define assert_status(call, status)                                                                \
  assert_string_equal(nmt_status_name(call), nmt_status_name(status))
#define assert_ok(call) assert_status(call, NMT_OK)
#define assert_has(text, part) assert_true(contains(text, part, true))
#define assert_lacks(text, part) assert_false(contains(text, part, false))
#define assert_map(expected) assert_string_equal(map_text(), expected)
#define assert_figure(tag, figure, value) assert_int_equal(nmt_tag_figure(nmt, tag, figure), value)

#define assert_malloc(tag, size, count, peak, peak_count)                                          \
  (assert_figure(tag, NMT_MALLOC_SIZE, size), assert_figure(tag, NMT_MALLOC_COUNT, count),         \
   assert_figure(tag, NMT_MALLOC_PEAK, peak),                                                      \
   assert_figure(tag, NMT_MALLOC_PEAK_COUNT, peak_count))
#define assert_arena(tag, size, count, peak)                                                       \
  (assert_figure(tag, NMT_ARENA_SIZE, size), assert_figure(tag, NMT_ARENA_COUNT, count),           \
   assert_figure(tag, NMT_ARENA_PEAK, peak))
#define assert_mmap(tag, reserved, committed, peak)                                                \
  (assert_figure(tag, NMT_MMAP_RESERVED, reserved),                                                \
   assert_figure(tag, NMT_MMAP_COMMITTED, committed), assert_figure(tag, NMT_MMAP_PEAK, peak))

/* The call must return the status and leave the tracker exactly as it was. */
#define assert_unchanged(call, status)                                                             \
  do {                                                                                             \
    const char *state_before = state_text();                                                       \
    assert_status(call, status);                                                                   \
    assert_string_equal(state_text(), state_before);                                               \
  } while (0)

#endif

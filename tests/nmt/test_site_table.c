#include "fixture.h"
#include "tracker.h"

static struct site *intern(nmt_stack stack, nmt_tag tag) {
  return nmti_site_intern(&nmt->sites, &nmt->bookkeeping, &stack, tag);
}

TEST(every_frame_and_the_tag_tell_sites_apart) {
  start(NMT_LEVEL_DETAIL);
  const nmt_stack stack = {{1, 2, 3, 4}};
  struct site *first = intern(stack, NMT_TAG_GC);
  for (uint32_t i = 0; i < NMT_STACK_DEPTH; i++) {
    nmt_stack other = stack;
    other.frames[i] = 9;
    assert_int_equal(intern(other, NMT_TAG_GC)->number, i + 2);
  }
  assert_int_equal(intern(stack, NMT_TAG_CODE)->number, 6);
  assert_ptr_equal(intern(stack, NMT_TAG_GC), first);
}

TEST(sites_keep_their_place_and_number_while_the_table_grows) {
  enum { SITES = 5000 };
  static struct site *sites[SITES];
  start(NMT_LEVEL_DETAIL);
  for (uint32_t i = 0; i < SITES; i++)
    sites[i] = intern((nmt_stack){{7, i / NMT_TAG_COUNT}}, (nmt_tag)(i % NMT_TAG_COUNT));
  for (uint32_t i = 0; i < SITES; i++) {
    assert_ptr_equal(site_by_number(&nmt->sites, i + 1), sites[i]);
    assert_ptr_equal(nmti_site_find(&nmt->sites, &(nmt_stack){{7, i / NMT_TAG_COUNT}},
                                    (nmt_tag)(i % NMT_TAG_COUNT)),
                     sites[i]);
  }
  assert_null(site_by_number(&nmt->sites, NO_SITE));
  assert_null(site_by_number(&nmt->sites, SITES + 1));
}

TEST(an_empty_table_finds_nothing) {
  start(NMT_LEVEL_DETAIL);
  assert_null(nmti_site_find(&nmt->sites, &(nmt_stack){{1}}, NMT_TAG_GC));
}

#include "fixture.h"

static void start_with_archive_and_class_space(const char *profile) {
  start_as(profile, NMT_LEVEL_SUMMARY);
  assert_ok(reserve(0, 100, NMT_TAG_NONE));
  assert_ok(nmt_record_split(nmt, KB_RANGE(0, 100), 16 * K, NMT_TAG_CLASS_SHARED, NMT_TAG_CLASS));
}

static const char *map_after_trimming(const char *profile, nmt_tag tag) {
  start_as(profile, NMT_LEVEL_SUMMARY);
  assert_ok(reserve(0, 1088, tag));
  assert_ok(unreserve(0, 16));
  assert_ok(unreserve(1040, 1088));
  assert_ok(nmt_record_retag(nmt, KB_RANGE(16, 1040), NMT_TAG_CLASS_SHARED));
  return map_text();
}

TEST(trimming_a_shared_region_is_ignored_except_in_jdk8) {
  assert_string_equal(map_after_trimming("jdk25", NMT_TAG_CLASS_SHARED), "0-1088:mtClassShared");
  assert_string_equal(map_after_trimming("jdk11", NMT_TAG_CLASS_SHARED), "0-1088:mtClassShared");
  assert_string_equal(map_after_trimming("jdk8", NMT_TAG_CLASS_SHARED), "16-1040:mtClassShared");
}

TEST(trimming_before_tagging_records_the_right_base) {
  assert_string_equal(map_after_trimming("jdk25", NMT_TAG_NONE), "16-1040:mtClassShared");
}

TEST(releasing_a_section_only_uncommits_it) {
  start(NMT_LEVEL_SUMMARY);
  assert_ok(reserve(0, 64, NMT_TAG_CLASS_SHARED));
  assert_ok(commit(0, 32));
  assert_ok(unreserve(0, 16));
  assert_map("0-64:mtClassShared +16-32");
  assert_ok(unreserve(0, 64));
  assert_mmap(NMT_TAG_CLASS_SHARED, 0, 0, 32 * K);
}

TEST(in_jdk8_a_released_section_is_not_subtracted_twice) {
  start_as("jdk8", NMT_LEVEL_SUMMARY);
  assert_ok(reserve(0, 64, NMT_TAG_CLASS_SHARED));
  assert_ok(unreserve(0, 16));
  assert_ok(unreserve(48, 64));
  assert_ok(unreserve(0, 64));
  assert_mmap(NMT_TAG_CLASS_SHARED, 0, 0, 0);
}

TEST(sections_are_mapped_into_shared_space_and_the_heap_unrecorded) {
  start(NMT_LEVEL_DETAIL);
  assert_ok(reserve(0, 64, NMT_TAG_CLASS_SHARED));
  assert_ok(reserve(100, 200, NMT_TAG_JAVA_HEAP));
  assert_unchanged(reserve(16, 32, NMT_TAG_CLASS_SHARED), NMT_OK);
  assert_unchanged(reserve(150, 200, NMT_TAG_CLASS_SHARED), NMT_OK);
  assert_unchanged(reserve(32, 65, NMT_TAG_CLASS_SHARED), NMT_ERR_OVERLAP);
}

TEST(one_release_takes_the_archive_and_the_class_space) {
  start_with_archive_and_class_space("jdk25");
  assert_ok(commit(16, 20));
  assert_ok(unreserve(0, 100));
  assert_map("");
  assert_mmap(NMT_TAG_CLASS, 0, 0, 4 * K);
}

TEST(a_release_that_ends_in_the_class_space_takes_all_of_it_since_jdk17) {
  start_with_archive_and_class_space("jdk17");
  assert_ok(unreserve(0, 20));
  assert_map("");
  start_with_archive_and_class_space("jdk11");
  assert_ok(unreserve(0, 20));
  assert_map("20-100:mtClass");
}

TEST(a_release_past_the_archive_needs_the_class_space_right_after_it) {
  start_with_archive_and_class_space("jdk25");
  assert_unchanged(unreserve(4, 100), NMT_ERR_NO_CLASS_SPACE);
  assert_unchanged(unreserve(0, 101), NMT_ERR_NO_CLASS_SPACE);
  assert_ok(unreserve(16, 20));
  assert_unchanged(unreserve(0, 100), NMT_ERR_NO_CLASS_SPACE);
  assert_unchanged(unreserve(0, 18), NMT_ERR_NO_CLASS_SPACE);
  assert_ok(reserve(16, 20, NMT_TAG_GC));
  assert_unchanged(unreserve(0, 20), NMT_ERR_NO_CLASS_SPACE);
}

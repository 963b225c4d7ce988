#include "fixture.h"

TEST(profiles_are_listed_oldest_first_and_found_in_any_case) {
  static const unsigned older[] = {8, 11, 17, 21};
  size_t count = 0;
  for (const nmt_profile *profile = NULL; (profile = nmt_profile_at(count)); count++) {
    size_t release = count < 4 ? older[count] : 25 + (count - 4); /* then each release has one */
    char name[32];
    snprintf(name, sizeof name, "jdk%zu", release);
    assert_string_equal(nmt_profile_name(profile), name);
    assert_ptr_equal(nmt_profile_find(name), profile);
    assert_int_equal(strtol(nmt_profile_build(profile), NULL, 10), release);
    assert_int_equal(nmt_profile_release(profile), release);
  }
  assert_true(count >= 8);
  assert_null(nmt_profile_find("jdk2"));
  assert_ptr_equal(nmt_profile_find("JDK25"), nmt_profile_default());
}

TEST(releases_differ_in_their_tags_and_titles) {
  const nmt_profile *jdk11 = nmt_profile_find("jdk11"), *jdk25 = nmt_profile_find("jdk25");
  for (nmt_tag tag = 0; tag < NMT_TAG_COUNT; tag++) {
    assert_int_equal(nmt_profile_has_tag(jdk25, tag), tag != NMT_TAG_JNI);
    assert_true(nmt_profile_has_tag(nmt_profile_find("jdk26"), tag));
    assert_int_equal(nmt_profile_has_tag(nmt_profile_find("jdk27"), tag), tag != NMT_TAG_JVMCI);
  }
  assert_false(nmt_profile_has_tag(jdk25, NMT_TAG_TOTAL));
  assert_false(nmt_profile_has_tag(jdk11, NMT_TAG_METASPACE));
  assert_string_equal(nmt_profile_tag_title(jdk11, NMT_TAG_SYNCHRONIZER), "Synchronizer");
  assert_string_equal(nmt_profile_tag_title(jdk25, NMT_TAG_SYNCHRONIZER), "Synchronization");
  assert_null(nmt_profile_tag_title(jdk25, NMT_TAG_COUNT));
  assert_false(nmt_profile_has_mmap_peak(jdk11));
  assert_true(nmt_profile_has_mmap_peak(jdk25));
  assert_int_equal(nmt_profile_first_chunk_bytes(jdk25), 984);
}

TEST(each_feature_has_its_releases) {
  const struct {
    unsigned first, last;
  } releases[NMT_FEATURE_COUNT] = {
      [NMT_FEATURE_RESIDENT_STACKS] = {11, 99}, [NMT_FEATURE_ARRAY_CLASSES] = {11, 99},
      [NMT_FEATURE_METASPACE] = {11, 99},       [NMT_FEATURE_METASPACE_FREE] = {11, 11},
      [NMT_FEATURE_SPLIT] = {17, 99},           [NMT_FEATURE_CANARIES] = {17, 99},
      [NMT_FEATURE_MALLOC_PEAKS] = {17, 99},    [NMT_FEATURE_MMAP_PEAKS] = {21, 99},
      [NMT_FEATURE_POINTER_LOOKUP] = {21, 99},  [NMT_FEATURE_MALLOC_LIMITS] = {21, 99},
      [NMT_FEATURE_ZERO_FILL] = {21, 99},       [NMT_FEATURE_MEMORY_FILES] = {25, 99},
      [NMT_FEATURE_TREE_MAP] = {26, 99},
  };
  const nmt_profile *profile = NULL;
  for (size_t i = 0; (profile = nmt_profile_at(i)); i++) {
    unsigned release = nmt_profile_release(profile);
    for (nmt_feature feature = 0; feature < NMT_FEATURE_COUNT; feature++)
      assert_int_equal(nmt_profile_has(profile, feature),
                       releases[feature].first <= release && release <= releases[feature].last);
    assert_false(nmt_profile_has(profile, NMT_FEATURE_COUNT));
  }
}

TEST(jdk8_accepts_fewer_scales) {
  const struct {
    const char *scale;
    size_t in_jdk8, in_jdk25;
  } cases[] = {{"KB", K, K}, {"mb", M, M}, {"GB", G, G}, {"Kb", 0, K}, {"g", 0, G},
               {"1", 0, 1},  {"b", 0, 1},  {"TB", 0, 0}, {"", 0, 0}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    assert_int_equal(nmt_profile_scale_bytes(nmt_profile_find("jdk8"), cases[i].scale),
                     cases[i].in_jdk8);
    assert_int_equal(nmt_profile_scale_bytes(nmt_profile_find("jdk25"), cases[i].scale),
                     cases[i].in_jdk25);
  }
}

#include "hotspot/table.h"
#include "test.h"

TEST(every_binding_has_a_row_of_whole_names) {
  for (enum binding binding = 0; binding < BINDING_COUNT; binding++) {
    const struct binding_row *row = &binding_rows[binding];
    assert_non_null(row->what);
    assert_non_null(row->alternatives[0].name);
    assert_null(row->alternatives[MOST_ALTERNATIVES].name);
    for (const struct alternative *it = row->alternatives; it->name; it++)
      assert_true(g_regex_match_simple("^\\w+$", it->name, 0, 0));
  }
}

TEST(a_profiled_build_needs_its_features) {
  const nmt_profile *profile = NULL;
  for (size_t i = 0; (profile = nmt_profile_at(i)); i++) {
    for (nmt_feature feature = 0; feature < NMT_FEATURE_COUNT; feature++) {
      struct need need = {.follows_feature = true, .feature = feature};
      assert_int_equal(is_needed(&need, nmt_profile_build(profile)),
                       nmt_profile_has(profile, feature));
    }
  }
}

TEST(another_build_needs_what_both_its_neighbours_have) {
  struct need lookup = {.follows_feature = true, .feature = NMT_FEATURE_POINTER_LOOKUP};
  assert_false(is_needed(&lookup, "20.0.2"));
  assert_true(is_needed(&lookup, "21.0.11"));
  assert_true(is_needed(&lookup, "23"));
  assert_true(is_needed(&lookup, "99-ea+1"));
  struct need free_bytes = {.follows_feature = true, .feature = NMT_FEATURE_METASPACE_FREE};
  assert_true(is_needed(&free_bytes, "11.0.99"));
  assert_false(is_needed(&free_bytes, "16"));
}

TEST(versions_compare_as_numbers) {
  struct need need = {.since = "11.0.15", .before = "25"};
  assert_false(is_needed(&need, "8.0.472"));
  assert_false(is_needed(&need, "11.0.2"));
  assert_true(is_needed(&need, "11.0.15"));
  assert_true(is_needed(&need, "24.0.2"));
  assert_false(is_needed(&need, "25-ea+1"));
}

static void assert_renamed(const char *pairs, const char *symbol, const char *expected) {
  g_autoptr(GHashTable) renames = renames_parse(pairs, NULL);
  g_autofree char *renamed = renames_apply(renames, symbol);
  assert_string_equal(renamed, expected);
}

TEST(an_identifier_is_renamed_wherever_it_stands_whole) {
  assert_renamed("Arena=Zone,MemTag=Tag", "_ZN5ArenaC1E6MemTagNS_3TagEm",
                 "_ZN4ZoneC1E3TagNS_3TagEm");
  assert_renamed("MemTag=Kind", "_ZN1A1fEPmS3_6MemTag", "_ZN1A1fEPmS3_4Kind");
  assert_renamed("report=print", "_ZN10MemTracker12final_reportEv",
                 "_ZN10MemTracker12final_reportEv");
  assert_renamed(" tty=console\r\n", "tty", "console");
  assert_renamed("_Z1fv=_Z1fi", "_Z1fv", "_Z1fi");
  assert_renamed(NULL, "_Z1fv", "_Z1fv");
}

#include "backends/reference/reference.h"
#include "golden/verdict.h"
#include "scenario_text.h"

static void assert_kind(const char *expected, const char *actual, const char *kind) {
  g_autoptr(GString) old_text = g_string_new(expected), new_text = g_string_new(actual);
  g_autoptr(outcome_t) old = outcome_parse(old_text), new = outcome_parse(new_text);
  g_autofree char *found = mismatch_kind(&(struct mismatch){.expected = old, .actual = new});
  assert_string_equal(found, kind);
}

TEST(a_kind_has_the_sort_of_line_and_no_figures) {
  assert_kind("=== report summary\nTotal: 1\n", "=== report summary\nTotal: 22\n",
              "report expects Total and has Total");
  assert_kind("=== report detail.diff\n-  GC (1)\n", "=== report detail.diff\n[0x10] f\n",
              "diff expects category and has frame");
  assert_kind("=== pp a\n\t[0x1 - 0x2] committed 1\n", "=== pp a\n\n",
              "pp expects committed and has other");
}

TEST(a_kind_does_not_depend_on_what_follows_an_extra_line) {
  assert_kind("=== report detail\n[0x20] g\n", "=== report detail\n[0x10] f\n[0x20] g\n",
              "report expects other and has frame");
}

TEST(only_the_first_reports_that_differ_are_shown) {
  g_autoptr(scenario_t) scenario = scenario_of("repeat 13\nreport\nend");
  g_autoptr(outcome_t) result = replay_on_reference(scenario, nmt_profile_default(), NULL);
  g_autoptr(GString) golden = outcome_print(result, TRANSCRIPT), text = g_string_new(NULL);
  g_string_replace(golden, "Total", "Sum", 0);
  g_autoptr(outcome_t) parsed = outcome_parse(golden);
  append_mismatch(text, scenario, &(struct mismatch){"old", "new", parsed, result, TRANSCRIPT});
  assert_int_equal(g_string_replace(text, "\n-Sum", "", 0), 10);
  assert_has(text->str, "and 3 more of its reports differ");
}

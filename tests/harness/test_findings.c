/* The fuzzer must notice a disagreement with the model. The model here is given one wrong rule. */
#include "backends/reference/reference.h"
#include "fuzz/findings.h"
#include "test.h"

#include <glib/gstdio.h>

/* Runs cases until some fail, and returns the text of the one finding that they come to. */
static char *first_finding(const struct release *release) {
  g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
  g_auto(findings_t) findings;
  findings_init(&findings, folder);
  struct case_settings settings = {.seed = 1, .release = release};
  for (size_t failures = 0; failures < 2 && settings.number++ < 40;) {
    struct trial_setup setup = {.release = release};
    g_autoptr(GString) text = generate_case(&settings, &setup.page_bytes);
    g_auto(trial_t) trial = run_trial(&setup, text->str);
    failures += trial.kind && findings_add(&findings, &settings, &setup, text->str, &trial, NULL);
  }
  g_autoptr(GDir) directory = g_dir_open(folder, 0, NULL);
  const char *name = g_dir_read_name(directory);
  g_autofree char *path = name ? g_build_filename(folder, name, NULL) : NULL;
  char *text = NULL;
  if (path) {
    g_file_get_contents(path, &text, NULL, NULL);
    g_remove(path);
  }
  assert_int_equal(g_rmdir(folder), 0);
  return text;
}

TEST(the_right_rules_find_nothing) {
  for (size_t i = 0; nmt_profile_at(i); i++) {
    struct release release = release_of(nmt_profile_at(i));
    assert_null(first_finding(&release));
  }
}

TEST(a_wrong_figure_is_shrunk_to_a_scenario_that_fails_without_the_model) {
  struct release wrong_release = release_of(nmt_profile_find("jdk21"));
  wrong_release.chunk_header = 24;
  g_autofree char *text = first_finding(&wrong_release);
  assert_non_null(text);
  assert_true(g_regex_match_simple("^# Found by scn fuzz with seed 1, .*\n#.*\nprofiles jdk21\n"
                                   "arena \\w+ tag=mtTest\nexpect mtChunk.malloc.size == 24\n$",
                                   text, 0, 0));
  g_autoptr(scenario_t) scenario = scenario_parse("finding", g_string_new(text), NULL);
  g_autoptr(outcome_t) result = replay_on_reference(scenario, nmt_profile_find("jdk21"), NULL);
  assert_int_equal(result->failures->len, 1);
  assert_string_equal(g_array_index(result->failures, struct failure, 0).message,
                      "expected 24, found 16");
}

TEST(a_wrong_site_in_the_trees_map_is_found) {
  struct release wrong_release = release_of(nmt_profile_find("jdk28"));
  wrong_release.commits_show_reserving_site = true;
  g_autofree char *text = first_finding(&wrong_release);
  assert_non_null(text);
  assert_non_null(strstr(text, "the model disagree: reference: map"));
}

/* The known defect that the lines come near, or "none". */
static const char *defect_near(const char *profile, const char *lines) {
  struct release release = release_of(nmt_profile_find(profile));
  struct trial_setup setup = {&release, .page_bytes = PAGE_BYTES};
  g_auto(trial_t) trial = run_trial(&setup, lines);
  assert_null(trial.trouble);
  assert_null(trial.kind);
  return trial.risked ? defect_name(trial.risked) : "none";
}

TEST(a_site_that_only_changes_its_tag_is_not_avoided) {
  assert_string_equal(defect_near("jdk28", "malloc a 4K tag=test site=s\nbaseline\nfree a\n"
                                           "malloc b 2K tag=gc site=s\nreport detail.diff\n"),
                      "none");
  assert_string_equal(defect_near("jdk28", "malloc a 4K tag=test site=s\nbaseline\n"
                                           "malloc b 2K tag=gc site=s\nreport detail.diff\n"),
                      "diff-site-with-two-tags");
}

TEST(a_total_limit_is_avoided_only_where_arenas_decide) {
  assert_string_equal(
      defect_near("jdk28", "limit total 1M\narena a tag=gc size=400K\nmalloc b 100K tag=gc\n"),
      "none");
  assert_string_equal(
      defect_near("jdk28", "limit total 1M\narena a tag=gc size=400K\nmalloc b 300K tag=gc\n"),
      "total-limit-counts-arenas-twice");
}

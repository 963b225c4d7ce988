#include "fuzz/findings.h"

#include "fuzz/shrinker.h"
#include "golden/golden.h"
#include "support/output_file.h"

/* Shrinking can get stuck, so more cases of a kind are tried until one comes out short. */
enum { CASES_PER_KIND = 8, SHORT_ENOUGH = 7 };

struct kept_case {
  char *kind, *path, *summary;
  uint64_t operations;
  size_t cases;
};

static bool is_settled(const struct kept_case *finding) {
  return finding->cases >= CASES_PER_KIND || finding->operations <= SHORT_ENOUGH;
}

static void free_finding(void *item) {
  struct kept_case *finding = item;
  g_free(finding->kind);
  g_free(finding->path);
  g_free(finding->summary);
  g_free(finding);
}

void findings_init(struct findings *findings, const char *folder) {
  *findings =
      (struct findings){.folder = folder, .list = g_ptr_array_new_with_free_func(free_finding)};
}

void findings_clear(struct findings *findings) { g_ptr_array_unref(findings->list); }

struct same_trial {
  const struct trial_setup *setup;
  const struct trial *original;
};

/* A case near a known defect may fail in any way but a hang, and must not drift toward
 * another defect. Any other case must keep its kind of failure. */
static bool still_fails(void *context, const char *text) {
  const struct same_trial *goal = context;
  g_auto(trial_t) trial = run_trial(goal->setup, text);
  bool names_profile = g_str_has_prefix(text, "profiles ");
  if (!names_profile || !trial.kind || (trial.risked & ~goal->original->risked)) return false;
  return goal->original->risked ? !g_str_equal(trial.kind, HANG_KIND)
                                : g_str_equal(trial.kind, goal->original->kind);
}

static struct kept_case *find(const struct findings *findings, const char *kind) {
  for (size_t i = 0; i < findings->list->len; i++) {
    struct kept_case *finding = g_ptr_array_index(findings->list, i);
    if (g_str_equal(finding->kind, kind)) return finding;
  }
  return NULL;
}

/* A name that no file has yet, so that an earlier run's finding is not lost. */
static char *free_path(const char *folder, const char *kind, const struct case_settings *settings) {
  g_autofree char *stem = g_strcanon(g_strdup(kind), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '-');
  for (unsigned copy = 1;; copy++) {
    g_autofree char *suffix = copy > 1 ? g_strdup_printf("-%u", copy) : g_strdup("");
    g_autofree char *name =
        g_strdup_printf("%s-%s-seed%u%s" SCENARIO_SUFFIX, stem,
                        nmt_profile_name(settings->release->profile), settings->seed, suffix);
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) return g_steal_pointer(&path);
  }
}

static GString *finding_text(const struct case_settings *settings, const struct trial_setup *setup,
                             const char *shrunk, const struct trial *trial) {
  GString *text = g_string_new(NULL);
  bool blames_library = setup->jvm && !g_str_has_prefix(trial->kind, "reference");
  g_string_printf(text, "# Found by scn fuzz with seed %u, in case %u.\n", settings->seed,
                  settings->number);
  g_string_append_printf(text, "# The reference and %s disagree: %s.\n",
                         blames_library ? jvm_label(setup->jvm) : "the model",
                         trial->risked ? defect_name(trial->risked) : trial->kind);
  g_string_append(text, shrunk);
  if (trial->expect_line)
    g_string_append_printf(text, "%s\n", trial->expect_line);
  else if (!strstr(shrunk, "\nreport") && !strstr(shrunk, "\npp"))
    g_string_append(text, "report detail\n");
  return text;
}

/* A finding that cannot be written is still shown. */
static bool save(const struct findings *findings, struct kept_case *finding,
                 const struct trial_setup *setup, const GString *text, GError **error) {
  bool is_saved = make_folder(findings->folder, error) &&
                  write_output_file(finding->path, text->str, text->len, error);
  GString *summary = g_string_new(NULL);
  g_string_printf(summary, "%sfinding%s %s\n%s", colour(COLOUR_RED), colour(COLOUR_PLAIN),
                  is_saved ? finding->path : "(not saved)", text->str);
  if (is_saved) {
    g_string_append(summary, "\nTo rerun:");
    append_shell_word(summary, program_path());
    g_string_append(summary, setup->jvm ? " run --jvm" : " run");
    if (setup->jvm) append_shell_word(summary, jvm_path(setup->jvm));
    append_shell_word(summary, finding->path);
    g_string_append_c(summary, '\n');
  }
  g_free(finding->summary);
  finding->summary = g_string_free(summary, FALSE);
  return is_saved;
}

bool findings_add(struct findings *findings, const struct case_settings *settings,
                  const struct trial_setup *setup, const char *text, const struct trial *trial,
                  GError **error) {
  /* Each step in shrinking a hang waits out the time limit. A known defect has cheaper cases. */
  if (trial->risked && g_str_equal(trial->kind, HANG_KIND)) return true;
  struct kept_case *finding = trial->risked ? NULL : find(findings, trial->kind);
  if (finding && is_settled(finding)) return true;
  g_autofree char *shrunk =
      shrink_text(text, still_fails, &(struct same_trial){setup, trial}, NULL);
  g_auto(trial_t) again = run_trial(setup, shrunk);
  const struct trial *last = again.kind ? &again : trial; /* a hang may not come back */

  const char *kind = last->risked ? defect_name(last->risked) : last->kind;
  finding = find(findings, kind);
  if (!finding) {
    finding = g_new(struct kept_case, 1);
    *finding = (struct kept_case){g_strdup(kind), free_path(findings->folder, kind, settings),
                                  .operations = UINT64_MAX};
    g_ptr_array_add(findings->list, finding);
  }
  bool is_shorter = last->operations < finding->operations;
  finding->operations = MIN(finding->operations, last->operations);
  finding->cases++;
  if (last->risked && is_settled(finding)) findings->seen_enough |= defect_in_turn(last->risked, 0);
  if (!is_shorter) return true;
  g_autoptr(GString) saved = finding_text(settings, setup, again.kind ? shrunk : text, last);
  return save(findings, finding, setup, saved, error);
}

void findings_print(const struct findings *findings) {
  for (size_t i = 0; i < findings->list->len; i++)
    printf("%s\n", ((const struct kept_case *)g_ptr_array_index(findings->list, i))->summary);
}

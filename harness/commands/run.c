#include "commands/commands.h"
#include "commands/libraries.h"
#include "golden/verdict.h"
#include "support/output_file.h"

/* Past the first number of mismatches, only the second number of them get their diffs. */
enum { MOST_DIFFS = 10, SAMPLE_DIFFS = 2 };
enum { MOST_SKIPS_EXPLAINED = 10, MOST_JOBS = 256 };

struct run {
  char **paths;
  const nmt_profile *profile; /* or NULL for each scenario's own */
  struct libraries *libraries;
  GArray *verdicts;
  int jobs;
  gboolean verbose;
};

static void plan_scenario(struct run *run, const struct scenario *scenario) {
  for (size_t i = 0; i < run->libraries->jvms->len; i++) {
    struct jvm *jvm = g_ptr_array_index(run->libraries->jvms, i);
    struct verdict verdict = {.scenario = scenario,
                              .profile = jvm_profile(jvm),
                              .jvm = jvm,
                              .baseline = run->libraries->baseline};
    g_array_append_val(run->verdicts, verdict);
  }
  for (size_t i = 0; run->libraries->jvms->len == 0 && nmt_profile_at(i); i++) {
    struct verdict verdict = {.scenario = scenario, .profile = nmt_profile_at(i)};
    if (run->profile ? verdict.profile == run->profile : (scenario->profiles >> i & 1))
      g_array_append_val(run->verdicts, verdict);
  }
}

static void judge(void *verdict, void *unused) {
  (void)unused;
  verdict_reach(verdict);
}

static void judge_all(GArray *verdicts, int jobs) {
  GThreadPool *pool = jobs > 1 ? g_thread_pool_new(judge, NULL, jobs, TRUE, NULL) : NULL;
  for (size_t i = 0; i < verdicts->len; i++) {
    struct verdict *verdict = &g_array_index(verdicts, struct verdict, i);
    if (pool)
      g_thread_pool_push(pool, verdict, NULL);
    else
      verdict_reach(verdict);
  }
  if (pool) g_thread_pool_free(pool, FALSE, TRUE);
}

static bool has_diff(const struct verdict *verdict) {
  return verdict->judgement == FAILED && verdict->unmet;
}

/* `scn compare` cannot show these. */
static bool is_of_stored_outcome(const struct verdict *verdict) {
  return verdict->unmet == OF_PIN || verdict->unmet == OF_BASELINE;
}

static void append_command(GString *text, const char *purpose, const char *command,
                           const struct verdict *verdict) {
  bool is_of_golden = g_str_equal(command, "bless") && verdict->blessable == OF_GOLDEN;
  g_string_append(text, purpose);
  append_shell_word(text, program_path());
  append_shell_word(text, command);
  if (!is_of_golden) {
    g_string_append(text, verdict->jvm ? " --jvm" : " --profile");
    append_shell_word(text,
                      verdict->jvm ? jvm_path(verdict->jvm) : nmt_profile_name(verdict->profile));
  }
  if (verdict->baseline) {
    g_string_append(text, " --baseline");
    append_shell_word(text, baseline_folder(verdict->baseline));
  }
  append_shell_word(text, verdict->scenario->path);
  g_string_append_c(text, '\n');
}

static void append_commands(GString *text, const struct verdict *verdict) {
  append_command(text, "To rerun:", "run", verdict);
  if (verdict->blessable) append_command(text, "To bless:", "bless", verdict);
  g_string_append_c(text, '\n');
}

static void print_verdict(const struct verdict *verdict, bool with_diffs) {
  static const char *const words[] = {"pass ", "FAIL ", "skip ", "xfail", "crash"};
  static const enum colour inks[] = {COLOUR_GREEN, COLOUR_RED, COLOUR_YELLOW, COLOUR_YELLOW,
                                     COLOUR_YELLOW};
  const char *reason = verdict->reason                    ? verdict->reason
                       : has_diff(verdict) && !with_diffs ? "its output differs"
                                                          : NULL;
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(text, "%s%s%s %s [%s]%s%s\n", colour(inks[verdict->judgement]),
                  words[verdict->judgement], colour(COLOUR_PLAIN), verdict->scenario->path,
                  verdict_side(verdict), reason ? ": " : "", reason ? reason : "");
  if (verdict->judgement == XFAILED && verdict->blessable) {
    g_string_append(text, "It has no pin, so it would cover any failure. Now it covers this:\n");
    append_verdict_details(text, verdict, true);
    append_command(text, "To pin:", "bless", verdict);
    g_string_append_c(text, '\n');
  } else if (verdict->judgement == FAILED) {
    append_verdict_details(text, verdict, with_diffs);
    if (with_diffs || !has_diff(verdict)) append_commands(text, verdict);
  }
  fputs(text->str, stdout);
}

/* One command for each side that has mismatches. */
static void point_to_compare(const struct run *run, size_t diff_count) {
  printf("\n%zu outputs differ. To see each kind of change once:\n", diff_count);
  g_autoptr(GHashTable) printed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (size_t i = 0; i < run->verdicts->len; i++) {
    const struct verdict *verdict = &g_array_index(run->verdicts, struct verdict, i);
    if (!has_diff(verdict) || is_of_stored_outcome(verdict)) continue;
    const char *profile = nmt_profile_name(verdict->profile);
    bool is_of_golden = verdict->unmet == OF_GOLDEN;
    g_autoptr(GString) command = g_string_new(" ");
    append_shell_word(command, program_path());
    g_string_append_printf(command, " compare --from %s --to", is_of_golden ? "golden" : profile);
    append_shell_word(command, is_of_golden ? profile : jvm_path(verdict->jvm));
    for (char **path = run->paths; *path; path++) append_shell_word(command, *path);
    if (g_hash_table_add(printed, g_strdup(command->str))) puts(command->str);
  }
}

struct tally {
  size_t counts[JUDGEMENT_COUNT], diffs, withheld;
  bool bad_input;
};

/* Of one library's verdicts, or with NULL of all. */
static struct tally tally_of(const GArray *verdicts, const struct jvm *jvm) {
  struct tally tally = {0};
  for (size_t i = 0; i < verdicts->len; i++) {
    const struct verdict *verdict = &g_array_index(verdicts, struct verdict, i);
    if (jvm && verdict->jvm != jvm) continue;
    tally.counts[verdict->judgement]++;
    tally.diffs += has_diff(verdict);
    tally.withheld += verdict->withheld;
    tally.bad_input |= verdict->bad_input;
  }
  return tally;
}

static void print_counts(const struct tally *tally) {
  static const char *const words[] = {"passed", "failed", "skipped", "xfailed",
                                      "crashed or hung as stored"};
  for (enum judgement judgement = 0; judgement < JUDGEMENT_COUNT; judgement++)
    if (judgement <= FAILED || tally->counts[judgement] > 0)
      printf("%s%zu %s", judgement ? ", " : "", tally->counts[judgement], words[judgement]);
  putchar('\n');
}

/* Unless it is verbose, it lists only what asks for an action, or why nothing ran. */
static enum exit_status report(const struct run *run) {
  struct tally all = tally_of(run->verdicts, NULL);
  bool nothing_ran = all.counts[SKIPPED] == run->verdicts->len;
  for (size_t i = 0, diffs_seen = 0; i < run->verdicts->len; i++) {
    const struct verdict *verdict = &g_array_index(run->verdicts, struct verdict, i);
    diffs_seen += has_diff(verdict);
    if (run->verbose || verdict->judgement == FAILED || verdict->blessable ||
        (nothing_ran && i < MOST_SKIPS_EXPLAINED))
      print_verdict(verdict, all.diffs <= MOST_DIFFS || diffs_seen <= SAMPLE_DIFFS ||
                                 is_of_stored_outcome(verdict));
  }
  all.counts[FAILED] += selection_print_orphans(run->libraries->selection);
  if (all.diffs > MOST_DIFFS && !run->libraries->baseline) point_to_compare(run, all.diffs);
  if (all.withheld > 0)
    printf("Refused by the reference alone, as HotSpot has no such check: %zu operation%s\n",
           all.withheld, plural(all.withheld));
  const GPtrArray *jvms = run->libraries->jvms;
  for (guint i = 0; jvms->len > 1 && i < jvms->len; i++) {
    struct tally own = tally_of(run->verdicts, jvms->pdata[i]);
    printf("%s: ", jvm_label(jvms->pdata[i]));
    print_counts(&own);
  }
  print_counts(&all);
  if (all.counts[FAILED] > 0) return all.bad_input ? EXIT_BAD_INPUT : EXIT_CHECK_FAILED;
  return nothing_ran ? EXIT_ALL_SKIPPED : EXIT_PASSED;
}

static enum exit_status run_selection(struct run *run, const char *profile_name) {
  struct libraries *libraries = run->libraries;
  if (run->jobs < 1 || run->jobs > MOST_JOBS)
    return usage_error("-j takes a number from 1 to %d", MOST_JOBS);
  if (profile_name && libraries->paths)
    return usage_error("--profile does not go with --jvm: a JDK's release decides its profile");
  g_autoptr(GError) error = NULL;
  if (profile_name) run->profile = profile_named(profile_name, &error);
  if (error) return input_error(error);
  if (libraries->paths && !require_baseline(libraries->baseline_folder)) return EXIT_BAD_INPUT;
  enum exit_status status = libraries_open(libraries, run->paths, (unsigned)run->jobs);
  if (status != EXIT_PASSED) return status;
  struct selection *selection = libraries->selection;
  if (libraries->baseline) baseline_add_orphans(libraries->baseline, selection);
  for (size_t i = 0; i < selection->scenarios->len; i++) {
    if (!libraries->paths) scenario_drop_large_source(selection->scenarios->pdata[i]);
    plan_scenario(run, selection->scenarios->pdata[i]);
  }
  judge_all(run->verdicts, MIN(run->jobs, (int)run->verdicts->len));
  return report(run);
}

enum exit_status command_run(char **arguments) {
  g_auto(libraries_t) libraries = LIBRARIES_INIT;
  g_autoptr(GArray) verdicts = g_array_new(FALSE, FALSE, sizeof(struct verdict));
  g_array_set_clear_func(verdicts, (GDestroyNotify)verdict_clear);
  struct run run = {
      .libraries = &libraries, .verdicts = verdicts, .jobs = (int)MIN(g_get_num_processors(), 8)};
  g_autofree char *profile_name = NULL, *junit_path = NULL;
  const GOptionEntry entries[] = {
      {"profile", 0, 0, G_OPTION_ARG_STRING, &profile_name, "Run under this profile alone", "P"},
      {"jvm", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &libraries.paths,
       "Also replay on this JDK's libjvm.so; may be repeated", "JDK"},
      {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &libraries.baseline_folder,
       "Pass if the JDK's outcomes are those that were blessed into DIR", "DIR"},
      {"junit", 0, 0, G_OPTION_ARG_FILENAME, &junit_path,
       "Also write each verdict and its reason as JUnit XML", "FILE"},
      {"jobs", 'j', 0, G_OPTION_ARG_INT, &run.jobs,
       "Run N scenarios at a time (default: one a core, up to 8)", "N"},
      TIMEOUT_OPTION(libraries),
      {"verbose", 'v', 0, G_OPTION_ARG_NONE, &run.verbose,
       "List the passes, skips and known failures too", NULL},
      {0},
  };
  g_auto(GStrv) paths = run.paths =
      parse_options(arguments, "[PATH...]",
                    "Replays scenarios, and checks their expect lines and goldens.\nFolders are "
                    "searched recursively; the default is the current one.",
                    entries);
  if (!paths) return EXIT_BAD_INPUT;
  enum exit_status status = run_selection(&run, profile_name);
  if (!junit_path) return status;
  /* Also if nothing ran, or a CI server would show the file of an earlier run. */
  g_autoptr(GString) xml =
      junit_text(verdicts, libraries.selection ? libraries.selection->orphans : NULL);
  g_autoptr(GError) error = NULL;
  return write_output_file(junit_path, xml->str, xml->len, &error)
             ? status
             : usage_error("%s", error->message);
}

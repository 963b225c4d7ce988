#include "backends/reference/reference.h"
#include "commands/blessing.h"
#include "commands/commands.h"
#include "compare/format_only.h"
#include "golden/golden.h"
#include "replay/outcome_text.h"

bool bless_file(struct blessing *blessing, const char *path, const GString *text) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GString) old = golden_read(path, &error);
  if (old && g_string_equal(old, text)) {
    blessing->unchanged++;
    return false;
  }
  g_autofree char *refusal =
      blessing->format_only && !error ? format_only_refusal(old, text) : NULL;
  if (!refusal && !error && golden_write(path, text, &error)) {
    blessing->written++;
    if (!blessing->is_quiet) printf("%s %s\n", old ? "updated" : "created", path);
    return true;
  }
  blessing->refused++;
  if (refusal)
    printf("%srefused%s %s: %s", colour(COLOUR_RED), colour(COLOUR_PLAIN), path, refusal);
  else
    blessing->bad_input = input_error(error);
  return false;
}

void refuse_scenario(struct blessing *blessing, const struct scenario *scenario, const char *side,
                     const char *reason, const struct outcome *outcome) {
  g_autoptr(GString) failures = g_string_new(NULL);
  if (outcome) append_failures(failures, scenario, outcome);
  printf("%srefused%s %s [%s]%s%s\n%s", colour(COLOUR_RED), colour(COLOUR_PLAIN), scenario->path,
         side, reason ? ": " : "", reason ? reason : "", failures->str);
  blessing->refused++;
  blessing->bad_input |= outcome && outcome->bad_input;
}

/* A failure under one profile refuses all of the scenario's goldens. */
static void bless_scenario(struct blessing *blessing, const struct scenario *scenario) {
  g_autoptr(GPtrArray) outcomes = g_ptr_array_new_with_free_func((GDestroyNotify)outcome_free);
  const nmt_profile *profile = NULL;
  for (size_t i = 0; (profile = nmt_profile_at(i)); i++) {
    struct outcome *outcome = scenario_uses_profile(scenario, profile)
                                  ? replay_on_reference(scenario, profile, NULL)
                                  : NULL;
    g_ptr_array_add(outcomes, outcome);
    if (!outcome || outcome->failures->len == 0) continue;
    refuse_scenario(blessing, scenario, nmt_profile_name(profile), NULL, outcome);
    return;
  }
  for (size_t i = 0; scenario->prints && i < outcomes->len; i++) {
    const struct outcome *outcome = g_ptr_array_index(outcomes, i);
    g_autofree char *path = golden_path(scenario, nmt_profile_at(i));
    g_autoptr(GString) transcript = outcome ? outcome_print(outcome, TRANSCRIPT) : NULL;
    if (transcript) bless_file(blessing, path, transcript);
  }
}

enum exit_status command_bless(char **arguments) {
  struct blessing blessing = {0};
  g_auto(libraries_t) libraries = LIBRARIES_INIT;
  const GOptionEntry entries[] = {
      {"format-only", 0, 0, G_OPTION_ARG_NONE, &blessing.format_only,
       "Refuse a golden unless it is shown to say the same", NULL},
      {"jvm", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &libraries.paths,
       "Pin the outcomes of this JDK's xfails; may be repeated", "JDK"},
      {"baseline", 0, 0, G_OPTION_ARG_FILENAME, &libraries.baseline_folder,
       "Store all the JDK's outcomes in DIR, and write nowhere else", "DIR"},
      TIMEOUT_OPTION(libraries),
      {0}};
  g_auto(GStrv) paths = parse_options(
      arguments, "[PATH...]",
      "Writes the reference's transcripts as golden files, or with --jvm, stores what a real\n"
      "library does. Read the files before you commit them.",
      entries);
  if (!paths) return EXIT_BAD_INPUT;
  if (blessing.format_only && libraries.paths)
    return usage_error("--format-only is for goldens, and does not go with --jvm");
  enum exit_status status = libraries_open(&libraries, paths, 1);
  if (status != EXIT_PASSED) return status;

  if (libraries.baseline)
    bless_baseline(&blessing, &libraries);
  else if (libraries.paths)
    bless_pins(&blessing, &libraries);
  for (guint i = 0; !libraries.paths && i < libraries.selection->scenarios->len; i++)
    bless_scenario(&blessing, libraries.selection->scenarios->pdata[i]);
  size_t orphans = selection_print_orphans(libraries.selection);
  printf("%zu written, %zu unchanged, %zu refused\n", blessing.written, blessing.unchanged,
         blessing.refused);
  if (blessing.bad_input) return EXIT_BAD_INPUT;
  return blessing.refused + orphans > 0 ? EXIT_CHECK_FAILED : EXIT_PASSED;
}

#include "backends/reference/reference.h"
#include "commands/blessing.h"
#include "commands/commands.h"
#include "compare/gist.h"
#include "compare/print.h"
#include "replay/outcome_text.h"
#include "support/output_file.h"

#include <errno.h>

static bool same_text(const GString *a, const GString *b) { return a && b && g_string_equal(a, b); }

static void free_text(void *text) {
  if (text) g_string_free(text, TRUE);
}

bool refuse_file(struct blessing *blessing, const GError *error) {
  blessing->refused++;
  blessing->bad_input = input_error(error);
  return false;
}

bool bless_file(struct blessing *blessing, const char *path, const GString *text) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GString) old = golden_read(path, &error);
  if (same_text(old, text)) {
    blessing->unchanged++;
    return true;
  }
  if (error || !write_output_file(path, text->str, text->len, &error))
    return refuse_file(blessing, error);
  blessing->written++;
  if (!blessing->is_quiet) printf("%s %s\n", old ? "updated" : "created", path);
  return true;
}

static void remove_repeat(struct blessing *blessing, const char *path) {
  if (remove(path) == 0) {
    blessing->removed++;
    printf("removed %s: the one before it holds\n", path);
  } else {
    blessing->bad_input = usage_error("cannot remove %s: %s", path, g_strerror(errno));
  }
}

static bool is_more_than_format(struct blessing *blessing, const char *path, const GString *old,
                                const GString *new) {
  g_autofree char *refusal =
      blessing->format_only && !same_text(old, new) ? format_only_refusal(old, new) : NULL;
  if (!refusal) return false;
  blessing->refused++;
  printf("%srefused%s %s: %s", colour(COLOUR_RED), colour(COLOUR_PLAIN), path, refusal);
  return true;
}

void bless_beside(struct blessing *blessing, const struct scenario *scenario, enum beside kind,
                  GString *const texts[MOST_PROFILES]) {
  g_autoptr(GPtrArray) held = g_ptr_array_new_with_free_func(free_text);
  g_autoptr(GError) error = NULL;
  for (size_t i = 0; nmt_profile_at(i) && !error; i++) {
    g_autofree char *path = path_in_force(scenario, kind, nmt_profile_at(i));
    bool is_needed = scenario_needs(scenario, kind, nmt_profile_at(i));
    g_ptr_array_add(held, is_needed ? golden_read(path, &error) : NULL);
  }
  if (error) refuse_file(blessing, error);
  const GString *before = NULL, *asked_before = NULL;
  for (guint i = 0; !error && i < held->len; i++) {
    g_autofree char *path = own_path(scenario, kind, nmt_profile_at(i));
    /* With no file of its own and the same text, it shares the fate of the profile before. */
    if (!is_stored(path) && same_text(texts[i], asked_before)) continue;
    if (texts[i]) asked_before = texts[i];
    bool is_taken = texts[i] && !is_more_than_format(blessing, path, held->pdata[i], texts[i]);
    const GString *text = is_taken ? texts[i] : held->pdata[i];
    if (same_text(text, before)) {
      if (is_stored(path)) remove_repeat(blessing, path);
    } else if (text && (is_taken || !is_stored(path)) && !bless_file(blessing, path, text)) {
      return;
    }
    if (text) before = text;
  }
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
  g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(free_text);
  g_ptr_array_set_size(texts, MOST_PROFILES);
  const nmt_profile *profile = NULL;
  for (size_t i = 0; (profile = nmt_profile_at(i)); i++) {
    if (!scenario_uses_profile(scenario, profile)) continue;
    g_autoptr(outcome_t) outcome = replay_on_reference(scenario, profile, NULL);
    if (outcome->failures->len > 0) {
      refuse_scenario(blessing, scenario, nmt_profile_name(profile), NULL, outcome);
      return;
    }
    texts->pdata[i] = outcome_print(outcome, TRANSCRIPT);
  }
  if (scenario->prints) bless_beside(blessing, scenario, GOLDEN, (GString **)texts->pdata);
}

enum exit_status command_bless(char **arguments) {
  struct blessing blessing = {0};
  g_auto(libraries_t) libraries = LIBRARIES_INIT;
  g_auto(GStrv) renamings = NULL;
  const GOptionEntry entries[] = {
      {"format-only", 0, 0, G_OPTION_ARG_NONE, &blessing.format_only,
       "Refuse a golden unless it is shown to say the same", NULL},
      {"renamed", 0, 0, G_OPTION_ARG_STRING_ARRAY, &renamings,
       "With --format-only, take NEW to mean OLD; may be repeated", "OLD=NEW"},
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
  if (renamings && !blessing.format_only) return usage_error("--renamed goes with --format-only");
  for (char **pair = renamings; pair && *pair; pair++)
    if (!accept_renaming(*pair))
      return usage_error(
          "--renamed takes words on each side of a '=', as in peak=highest, and not '%s'", *pair);
  enum exit_status status = libraries_open(&libraries, paths, 1);
  if (status != EXIT_PASSED) return status;

  if (libraries.baseline)
    bless_baseline(&blessing, &libraries);
  else if (libraries.paths)
    bless_pins(&blessing, &libraries);
  for (guint i = 0; !libraries.paths && i < libraries.selection->scenarios->len; i++)
    bless_scenario(&blessing, libraries.selection->scenarios->pdata[i]);
  size_t orphans = selection_print_orphans(libraries.selection);
  printf("%zu written, %zu unchanged, %zu refused", blessing.written, blessing.unchanged,
         blessing.refused);
  if (blessing.removed > 0) printf(", %zu removed", blessing.removed);
  putchar('\n');
  if (blessing.bad_input) return EXIT_BAD_INPUT;
  return blessing.refused + orphans > 0 ? EXIT_CHECK_FAILED : EXIT_PASSED;
}

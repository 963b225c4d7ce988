#include "commands/commands.h"
#include "compare/print.h"
#include "golden/golden.h"
#include "golden/selection.h"
#include "replay/replay.h"

struct blessing {
  size_t written, unchanged, refused;
  bool bad_input;
  gboolean format_only;
};

/* A figure that comes or goes has no value to keep, and may be a count that was zero. */
static bool keeps_figures(const char *path, const GString *old, const GString *transcript) {
  g_autoptr(changes_t) changes = changes_new(false);
  if (old) changes_add(changes, path, old, transcript);
  changes_sort(changes);
  const struct change_group *first = NULL;
  for (guint i = changes->groups->len; i-- > 0;) {
    const struct change_group *group = changes->groups->pdata[i];
    if (!group->keeps_figures) first = group;
  }
  if (old && !first) return true;
  printf("%srefused%s %s: %s\n", colour(COLOUR_RED), colour(COLOUR_PLAIN), path,
         !first                        ? "there is no golden whose figures it could keep"
         : first->kind == CHANGE_VALUE ? "a figure changed its value"
                                       : "figures were added or removed");
  if (first) print_change_group(first);
  return false;
}

static void bless_golden(struct blessing *blessing, const char *path, const GString *transcript) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GString) old = golden_read(path, &error);
  if (old && g_string_equal(old, transcript)) {
    blessing->unchanged++;
  } else if (!error && blessing->format_only && !keeps_figures(path, old, transcript)) {
    blessing->refused++;
  } else if (!error && golden_write(path, transcript, &error)) {
    blessing->written++;
    printf("%s %s\n", old ? "updated" : "created", path);
  } else {
    blessing->refused++;
    blessing->bad_input = input_error(error);
  }
}

/* A failure under one profile refuses all of the scenario's goldens. */
static void bless_scenario(struct blessing *blessing, const struct scenario *scenario) {
  g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func((GDestroyNotify)result_free);
  const nmt_profile *profile = NULL;
  for (size_t i = 0; (profile = nmt_profile_at(i)); i++) {
    struct result *result = scenario_uses_profile(scenario, profile)
                                ? replay_on_reference(scenario, profile, NULL)
                                : NULL;
    g_ptr_array_add(results, result);
    if (!result || result->failures->len == 0) continue;
    g_autoptr(GString) failures = g_string_new(NULL);
    append_failures(failures, scenario, result);
    printf("%srefused%s %s [%s]\n%s", colour(COLOUR_RED), colour(COLOUR_PLAIN), scenario->path,
           nmt_profile_name(profile), failures->str);
    blessing->refused++;
    blessing->bad_input |= result->bad_input;
    return;
  }
  for (size_t i = 0; scenario->prints && i < results->len; i++) {
    const struct result *result = g_ptr_array_index(results, i);
    g_autofree char *path = golden_path(scenario, nmt_profile_at(i));
    if (result) bless_golden(blessing, path, result->transcript);
  }
}

enum exit_status command_bless(char **arguments) {
  struct blessing blessing = {0};
  const GOptionEntry entries[] = {{"format-only", 0, 0, G_OPTION_ARG_NONE, &blessing.format_only,
                                   "Refuse a golden in which a figure would change, come or go",
                                   NULL},
                                  {0}};
  g_auto(GStrv) paths = parse_options(
      arguments, "[PATH...]",
      "Writes the reference's transcripts as golden files. Read them before you commit them.",
      entries);
  g_autoptr(selection_t) selection = paths ? selection_load(paths) : NULL;
  if (!selection) return EXIT_BAD_INPUT;

  for (size_t i = 0; i < selection->scenarios->len; i++)
    bless_scenario(&blessing, g_ptr_array_index(selection->scenarios, i));
  size_t orphans = selection_print_orphans(selection);
  printf("%zu written, %zu unchanged, %zu refused\n", blessing.written, blessing.unchanged,
         blessing.refused);
  if (blessing.bad_input) return EXIT_BAD_INPUT;
  return blessing.refused + orphans > 0 ? EXIT_CHECK_FAILED : EXIT_PASSED;
}

#include "commands/commands.h"
#include "reader/output.h"
#include "support/text_file.h"

#include <unistd.h>

static GPtrArray *read_report_file(const char *path, const char *name, struct read_options options,
                                   GError **error) {
  g_autoptr(GString) text = read_text_file(path, LARGEST_REPORT_MEGABYTES, error);
  return text ? read_reports(name, text, options, error) : NULL;
}

static void print_notes(const GPtrArray *readings) {
  for (guint i = 0; i < readings->len; i++) {
    const GPtrArray *notes = ((const struct reading *)readings->pdata[i])->notes;
    for (guint j = 0; j < notes->len; j++) fprintf(stderr, "%s\n", (const char *)notes->pdata[j]);
  }
}

static void print_in_profile(const GPtrArray *readings, const nmt_profile *profile) {
  for (guint i = 0; i < readings->len; i++) {
    const struct reading *reading = readings->pdata[i];
    nmt_report_render(reading->report, profile, nmt_stream_sink(stdout));
    if (reading_is_incomplete(reading)) puts("[... this report is incomplete]");
  }
}

enum exit_status command_read(char **arguments) {
  gboolean as_json = FALSE, partial = FALSE, all = FALSE;
  g_autofree char *profile_name = NULL;
  const GOptionEntry options[] = {
      {"all", 0, 0, G_OPTION_ARG_NONE, &all, "Read every report of a log, not just the first",
       NULL},
      {"partial", 0, 0, G_OPTION_ARG_NONE, &partial,
       "Read a report that was cut or shortened, and mark it incomplete", NULL},
      {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print it as JSON, with sizes in bytes", NULL},
      {"profile", 0, 0, G_OPTION_ARG_STRING, &profile_name, "Print it in this release's format",
       "P"},
      {0}};
  g_auto(GStrv) paths = parse_options(
      arguments, "[REPORT]",
      "Reads an NMT report that a JVM printed, from a file or standard input, and prints a table\n"
      "of its categories.",
      options);
  if (!paths) return EXIT_BAD_INPUT;
  if (g_strv_length(paths) > 1) return usage_error("read takes one report or log");
  if (as_json && profile_name) return usage_error("give --json or --profile, not both");
  if (!paths[0] && isatty(STDIN_FILENO))
    return usage_error("name a report, pipe one in, or give '-' to paste one");

  g_autoptr(GError) error = NULL;
  const nmt_profile *profile = profile_name ? profile_named(profile_name, &error) : NULL;
  if (error) return input_error(error);
  const char *path = paths[0] ? paths[0] : "-";
  const char *name = g_str_equal(path, "-") ? "<stdin>" : path;
  struct read_options how = {.partial = partial, .all = all};
  g_autoptr(GPtrArray) readings = read_report_file(path, name, how, &error);
  if (!readings) return input_error(error);

  print_notes(readings);
  if (profile)
    print_in_profile(readings, profile);
  else if (as_json && all)
    print_json_lines(name, readings, stdout, &error);
  else if (as_json)
    print_report_json(name, readings->pdata[0], stdout, &error);
  else if (all)
    print_timeline(readings, stdout);
  else
    print_report_table(readings->pdata[0], stdout);
  return error ? input_error(error) : EXIT_PASSED;
}

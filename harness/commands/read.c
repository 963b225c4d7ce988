#include "commands/commands.h"
#include "reader/output.h"
#include "support/text_file.h"

#include <unistd.h>

static struct reading *read_report_file(const char *path, const char *name, GError **error) {
  g_autoptr(GString) text = read_text_file(path, LARGEST_REPORT_MEGABYTES, error);
  return text ? read_report(name, text, error) : NULL;
}

enum exit_status command_read(char **arguments) {
  gboolean as_json = FALSE;
  g_autofree char *profile_name = NULL;
  const GOptionEntry options[] = {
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
  if (g_strv_length(paths) > 1) return usage_error("read takes one report");
  if (as_json && profile_name) return usage_error("give --json or --profile, not both");
  if (!paths[0] && isatty(STDIN_FILENO))
    return usage_error("name a report, pipe one in, or give '-' to paste one");

  g_autoptr(GError) error = NULL;
  const nmt_profile *profile = profile_name ? profile_named(profile_name, &error) : NULL;
  if (error) return input_error(error);
  const char *path = paths[0] ? paths[0] : "-";
  const char *name = g_str_equal(path, "-") ? "<stdin>" : path;
  g_autoptr(reading_t) result = read_report_file(path, name, &error);
  if (!result) return input_error(error);

  for (guint i = 0; i < result->notes->len; i++)
    fprintf(stderr, "%s\n", (const char *)result->notes->pdata[i]);
  if (profile)
    nmt_report_render(result->report, profile, nmt_stream_sink(stdout));
  else if (!as_json)
    print_report_table(result, stdout);
  else if (!print_report_json(name, result, stdout, &error))
    return input_error(error);
  return EXIT_PASSED;
}

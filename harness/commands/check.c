#include "commands/commands.h"
#include "commands/libraries.h"

enum exit_status command_check(char **arguments) {
  g_autofree char *folder = NULL;
  const GOptionEntry entries[] = {{"baseline", 0, 0, G_OPTION_ARG_FILENAME, &folder,
                                   "Also list the outcomes in DIR whose scenarios are gone", "DIR"},
                                  {0}};
  g_auto(GStrv) paths =
      parse_options(arguments, "[PATH...]",
                    "Parses scenarios without running them, and lists orphaned goldens.", entries);
  g_autoptr(selection_t) selection =
      paths && require_baseline(folder) ? selection_load(paths) : NULL;
  if (!selection) return EXIT_BAD_INPUT;
  g_autoptr(baseline_t) baseline = folder ? baseline_new(folder, selection) : NULL;
  if (baseline) baseline_add_orphans(baseline, selection);
  size_t orphans = selection_print_orphans(selection), count = selection->scenarios->len;
  printf("%zu scenario%s parsed, %zu orphaned %s%s\n", count, plural(count), orphans,
         baseline ? "file" : "golden", plural(orphans));
  return orphans > 0 ? EXIT_CHECK_FAILED : EXIT_PASSED;
}

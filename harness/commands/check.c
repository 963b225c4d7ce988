#include "commands/commands.h"
#include "golden/selection.h"

enum exit_status command_check(char **arguments) {
  g_auto(GStrv) paths =
      parse_options(arguments, "[PATH...]",
                    "Parses scenarios without running them, and lists orphaned goldens.", NULL);
  g_autoptr(selection_t) selection = paths ? selection_load(paths) : NULL;
  if (!selection) return EXIT_BAD_INPUT;
  size_t orphans = selection_print_orphans(selection), count = selection->scenarios->len;
  printf("%zu scenario%s parsed, %zu orphaned golden%s\n", count, plural(count), orphans,
         plural(orphans));
  return orphans > 0 ? EXIT_CHECK_FAILED : EXIT_PASSED;
}

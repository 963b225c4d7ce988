#include "commands/commands.h"

char **parse_java_command(char **arguments, const char *summary, const GOptionEntry *entries) {
  size_t count = 1;
  while (arguments[count] && !g_str_equal(arguments[count], "--")) count++;
  /* Without the "--", the JVM's options would be taken for misspelt ones of ours. */
  bool has_command = arguments[count] && arguments[count + 1];
  bool wants_help = g_strv_contains((const char *const *)arguments, "--help") ||
                    g_strv_contains((const char *const *)arguments, "-h");
  if (has_command || wants_help) {
    g_autofree char **options = g_new0(char *, count + 1);
    memcpy(options, arguments, count * sizeof *options);
    g_auto(GStrv) operands = parse_options(options, "-- JAVA [ARGUMENT...]", summary, entries);
    if (!operands) return NULL;
    if (has_command && !operands[0]) return arguments + count + 1;
  }
  usage_error("%s needs its options, then '--', then the command that starts a JVM; see 'scn %s "
              "--help'",
              arguments[0], arguments[0]);
  return NULL;
}

#include "commands/commands.h"
#include "language/scenario.h"
#include "record/recording.h"

enum exit_status command_record(char **arguments) {
  g_autofree char *path = NULL;
  gboolean regions_only = FALSE;
  int jvm_number = 1;
  gint64 most_operations = MOST_OPERATIONS;
  const GOptionEntry entries[] = {
      {"out", 0, 0, G_OPTION_ARG_FILENAME, &path, "Write the scenario here", "FILE"},
      {"regions-only", 0, 0, G_OPTION_ARG_NONE, &regions_only,
       "Record regions, stacks and memory files, but no blocks or arenas", NULL},
      {"operations", 0, 0, G_OPTION_ARG_INT64, &most_operations,
       "Stop recording at about this many operations", "N"},
      {"nth", 0, 0, G_OPTION_ARG_INT, &jvm_number,
       "Record the Nth JVM that the command starts, and not the first", "N"},
      {0},
  };
  char **command = parse_java_command(
      arguments,
      "Runs a JVM, and writes what its tracker is told as a scenario that ends with the JVM's own\n"
      "figures. The exit status is the command's, or 2 if it could not be recorded.",
      entries);
  if (!command) return EXIT_BAD_INPUT;
  if (!path) return usage_error("record needs --out FILE; see 'scn record --help'");
  if (most_operations < 1 || most_operations > MOST_OPERATIONS)
    return usage_error("--operations takes 1 to %d", MOST_OPERATIONS);
  if (jvm_number < 1) return usage_error("--nth takes 1 or more");

  struct recording_options options = {path, command, (unsigned)jvm_number, regions_only,
                                      (uint64_t)most_operations};
  int status = 0;
  g_autoptr(GError) error = NULL;
  return record_jvm(&options, &status, &error) ? (enum exit_status)status : input_error(error);
}

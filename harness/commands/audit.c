#include "record/audit.h"
#include "commands/commands.h"
#include "record/child.h"
#include "record/java_command.h"
#include "support/output_file.h"

#include <errno.h>
#include <inttypes.h>

static void print_indented(const char *text) {
  for (const char *line = text, *end = NULL; (end = strchr(line, '\n')); line = end + 1)
    printf("    %.*s\n", (int)(end - line), line);
}

static bool save(const char *folder, size_t number, const char *scenario, GError **error) {
  g_autofree char *path = g_strdup_printf("%s/finding-%zu.scn", folder, number);
  if (!write_output_file(path, scenario, strlen(scenario), error)) return false;
  printf("  Saved as %s\n", path);
  return true;
}

/* All are printed, even if one cannot be saved. */
static bool print_findings(const GPtrArray *findings, const struct build *jvm, const char *folder,
                           GError **error) {
  bool are_saved = true;
  for (size_t i = 0; i < findings->len; i++) {
    g_autofree char *description = finding_description(g_ptr_array_index(findings, i));
    g_autofree char *scenario = finding_scenario(g_ptr_array_index(findings, i), jvm);
    printf("\n%zu. %s  The operations that led there:\n", i + 1, description);
    print_indented(scenario);
    if (folder && are_saved) are_saved = save(folder, i + 1, scenario, error);
  }
  if (findings->len > 0) putchar('\n');
  return are_saved;
}

static enum exit_status conclude(const struct audit_result *result, const struct build *jvm,
                                 int command_status) {
  size_t count = result->findings->len;
  printf("%zu finding%s in JDK %s, after %" PRIu64 " operation%s, %" PRIu64
         " look%s at the kernel's map and %" PRIu64 " at the stacks\n",
         count, plural(count), jvm->version, result->calls, plural(result->calls), result->looks,
         plural(result->looks), result->probes);
  if (count > 0) return EXIT_CHECK_FAILED;
  if (command_status != 0 && !child_was_interrupted())
    return usage_error("the command failed with status %d, so this is no pass", command_status);
  if (result->looks == 0) return usage_error("the JVM ended before its map could be checked");
  return EXIT_PASSED;
}

enum exit_status command_audit(char **arguments) {
  g_autofree char *folder = NULL;
  const GOptionEntry entries[] = {
      {"out", 0, 0, G_OPTION_ARG_FILENAME, &folder,
       "Also save each finding's scenario in this folder", "DIR"},
      {0},
  };
  char **command = parse_java_command(
      arguments,
      "Runs a JVM, and checks its tracker against the kernel: for memory that is reserved but not\n"
      "mapped, or committed but not accessible, and for resident stack pages that are not counted.",
      entries);
  if (!command) return EXIT_BAD_INPUT;
  if (folder && g_mkdir_with_parents(folder, 0777) != 0)
    return usage_error("cannot make the folder %s: %s", folder, g_strerror(errno));

  g_autoptr(GError) error = NULL;
  g_autoptr(session_t) session = session_open(FOR_AUDIT, &error);
  pid_t child = session ? child_start(session, command, &error) : 0;
  if (!child) return input_error(error);
  if (!session_next_jvm(session, &error)) {
    child_finish(child);
    return input_error(error);
  }
  g_autoptr(audit_t) audit = audit_new(session);
  for (struct live_event event; session_next(session, &event);) audit_take_event(audit, &event);
  bool is_complete = audit_is_complete(audit, &error) && session_saw_tracking(session, &error);
  int command_status = child_finish(child);
  const struct build *jvm = session_jvm(session);
  const struct audit_result *result = audit_result(audit);
  if (!print_findings(result->findings, jvm, folder, is_complete ? &error : NULL) || !is_complete)
    return input_error(error);
  return conclude(result, jvm, command_status);
}

#include "record/audit.h"
#include "commands/commands.h"
#include "support/output_file.h"
#include "support/text_file.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

/* What is said of the JVMs is kept until the command has ended, so that it follows their output. */
struct account {
  char *folder;
  GString *text;
  size_t findings, new_findings, checked_jvms;
  bool lost_a_jvm; /* one was not seen to shut down */
  GError *error;   /* the first */
};

static void keep_error(struct account *account, GError **error) {
  if (!account->error) account->error = g_steal_pointer(error);
}

/* Only files that an audit would have written are taken for its own. */
static bool prepare_folder(const char *folder) {
  g_autoptr(GDir) entries =
      g_mkdir_with_parents(folder, 0777) == 0 ? g_dir_open(folder, 0, NULL) : NULL;
  for (const char *name = NULL; entries && (name = g_dir_read_name(entries));) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (g_regex_match_simple("^finding-[1-9][0-9]*\\.scn$", name, 0, 0) && unlink(path) != 0)
      return false;
  }
  return entries;
}

static void append_finding(struct account *account, const struct finding *finding,
                           const struct build *jvm) {
  g_autofree char *description = finding_description(finding);
  g_autofree char *scenario = finding_scenario(finding, jvm);
  account->new_findings += !finding->what.known_defect;
  g_string_append_printf(account->text, "\n%zu. %s", ++account->findings, description);
  if (!scenario) return;
  g_string_append(account->text, "  The operations that led there:\n");
  for (const char *line = scenario, *end = NULL; (end = strchr(line, '\n')); line = end + 1)
    g_string_append_printf(account->text, "    %.*s\n", (int)(end - line), line);
  if (!account->folder) return;
  g_autofree char *path = g_strdup_printf("%s/finding-%zu.scn", account->folder, account->findings);
  g_autoptr(GError) error = NULL;
  if (write_output_file(path, scenario, strlen(scenario), &error))
    g_string_append_printf(account->text, "  Saved as %s\n", path);
  keep_error(account, &error);
}

static void append_result(struct account *account, const struct audit_result *result,
                          const struct build *jvm) {
  size_t count = result->findings->len, new_before = account->new_findings;
  for (size_t i = 0; i < count; i++) append_finding(account, result->findings->pdata[i], jvm);
  size_t known = count - (account->new_findings - new_before);
  GString *text = account->text;
  g_string_append_printf(text,
                         "%s%zu finding%s in JDK %s, after %" PRIu64 " operation%s, %" PRIu64
                         " look%s at the kernel's map and %" PRIu64 " at the stacks",
                         count > 0 ? "\n" : "", count, plural(count), jvm->version, result->calls,
                         plural(result->calls), result->looks, plural(result->looks),
                         result->probes);
  if (known > 0) g_string_append_printf(text, "; %zu %s known", known, known == 1 ? "is" : "are");
  uint64_t resident = (result->resident_bytes + MEGABYTE / 2) / MEGABYTE;
  uint64_t counted = (result->counted_bytes + MEGABYTE / 2) / MEGABYTE;
  if (result->resident_bytes == 0)
    g_string_append(text,
                    "\nResident memory was not measured, as the JVM was not seen to shut down\n");
  else
    g_string_append_printf(text,
                           "\nResident at shutdown: %" PRIu64 "MB. NMT counts %" PRIu64
                           "MB of that, and not the other %" PRIu64 "MB\n",
                           resident, counted, resident - counted);
}

static void audit_jvm(struct account *account, struct session *session) {
  g_autoptr(GError) error = NULL;
  g_autoptr(audit_t) audit = audit_new(session, &error);
  for (struct live_event event; session_next(session, &event);)
    if (audit) audit_take_event(audit, &event);
  if (audit) audit_conclude(audit, &error);
  keep_error(account, &error);
  if (!audit) return;
  const struct seen_jvm *seen = session_followed_jvm(session);
  const struct audit_result *result = audit_result(audit);
  g_autoptr(GError) untracked = NULL;
  if (!session_saw_tracking(session, &untracked)) {
    fprintf(stderr, "%s: %s\n", untracked->message, seen->command);
    return;
  }
  if (seen->number > 1)
    g_string_append_printf(account->text, "\nJVM %u: %s\n", seen->number, seen->command);
  append_result(account, result, session_jvm(session));
  account->checked_jvms += result->looks > 0;
  account->lost_a_jvm |= !result->has_shut_down && !seen->remark;
}

static void name_unwatched_jvms(const struct session *session) {
  const GPtrArray *seen = session_seen_jvms(session);
  for (size_t i = 0; i < seen->len; i++) {
    const struct seen_jvm *jvm = seen->pdata[i];
    if (jvm->remark)
      fprintf(stderr, "scn: not audited%s: %s\n  %s\n", jvm->was_followed ? " to its end" : "",
              jvm->command, jvm->remark);
  }
}

static enum exit_status conclude(const struct account *account, bool only_new, int command_status) {
  if (account->error) return input_error(account->error);
  if ((only_new ? account->new_findings : account->findings) > 0) return EXIT_CHECK_FAILED;
  bool was_stopped = child_was_stopped(command_status);
  if (command_status != 0 && !was_stopped)
    return usage_error("the command failed with status %d, so this is no pass", command_status);
  if (account->checked_jvms == 0)
    return usage_error("no JVM's map could be checked, so this is no pass");
  if (account->lost_a_jvm && !was_stopped)
    return usage_error("a JVM crashed or was killed, so this is no pass");
  return EXIT_PASSED;
}

enum exit_status command_audit(char **arguments) {
  g_autofree char *folder = NULL;
  gboolean only_new = FALSE;
  const GOptionEntry entries[] = {
      {"out", 0, 0, G_OPTION_ARG_FILENAME, &folder,
       "Also save each finding's scenario in this folder", "DIR"},
      {"only-new", 0, 0, G_OPTION_ARG_NONE, &only_new, "Leave known defects out of the exit status",
       NULL},
      {0},
  };
  char **command = parse_java_command(
      arguments,
      "Runs each JVM that the command starts, and checks its tracker against the kernel, its\n"
      "threads and its heap. Then says how much of its resident memory NMT counts.",
      entries);
  if (!command) return EXIT_BAD_INPUT;
  if (folder && !prepare_folder(folder))
    return usage_error("cannot make the folder %s, or clear its old findings: %s", folder,
                       g_strerror(errno));

  g_autoptr(GError) error = NULL;
  g_autoptr(session_t) session = session_open(FOR_AUDIT, EVERY_JVM, &error);
  if (!session || !child_start(session, command, &error)) return input_error(error);
  g_autoptr(GString) text = g_string_new(NULL);
  struct account account = {folder, .text = text};
  while (session_next_jvm(session, &error)) audit_jvm(&account, session);
  keep_error(&account, &error);
  int command_status = child_finish(session);
  name_unwatched_jvms(session);
  fputs(text->str, stdout);
  fflush(stdout);
  enum exit_status status = conclude(&account, only_new, command_status);
  g_clear_error(&account.error);
  return status;
}

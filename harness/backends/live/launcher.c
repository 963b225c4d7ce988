/* The command and the files with which a `java` line starts its JVM. */

#include "backends/live/process.h"
#include "language/live.h"
#include "support/paths.h"

#include <errno.h>
#include <unistd.h>

#define WORKLOAD_JAR "workload.jar"
#define WORKLOAD_LIBRARY "scn-workload.so"

enum { MOST_SECONDS_TO_COMPILE = 600 };

GStrv launcher_environment(void) {
  static const char *const variables[] = {"JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS",
                                          "JDK_JAVAC_OPTIONS", "_JAVA_OPTIONS", "CLASSPATH"};
  GStrv environment = g_get_environ();
  for (size_t i = 0; i < G_N_ELEMENTS(variables); i++)
    environment = g_environ_unsetenv(environment, variables[i]);
  g_autofree char *preloads = g_strjoin(":", "./" WORKLOAD_LIBRARY, g_getenv("LD_PRELOAD"), NULL);
  environment = g_environ_setenv(environment, "LD_PRELOAD", preloads, TRUE);
  return g_environ_setenv(environment, "LC_ALL", "C.UTF-8", TRUE);
}

static char *tool_path(const struct live_jdk *jdk, const char *name) {
  return g_build_filename(jdk->home, "bin", name, NULL);
}

static bool run_tool(const struct live_jdk *jdk, const struct scratch *scratch, const char *name,
                     const char *const *arguments, GError **error) {
  g_autofree char *tool = tool_path(jdk, name);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_add(builder, tool);
  for (; *arguments; arguments++) g_strv_builder_add(builder, *arguments);
  g_auto(GStrv) command = g_strv_builder_end(builder), environment = launcher_environment();
  struct process *process =
      process_start(command, environment, scratch, deadline_in(MOST_SECONDS_TO_COMPILE), error);
  if (!process) return false;
  bool has_succeeded = process_await_end(process) && process->status == 0;
  g_autofree char *output = process_output(process);
  if (!has_succeeded) set_error(error, "%s failed:\n%s", tool, output);
  process_free(process);
  return has_succeeded;
}

static bool fail_at_file(const char *path, GError **error) {
  return set_error(error, "%s: %s", path, g_strerror(errno));
}

/* A jar that another process has made meanwhile stays, as a CDS archive knows its jar's time. */
static bool compile(const struct live_jdk *jdk, const struct scratch *scratch, const char *source,
                    const char *jar, GError **error) {
  g_autofree char *cache = g_path_get_dirname(jar);
  g_autofree char *draft = g_strdup_printf("%s.%s", jar, strrchr(scratch->folder, '-') + 1);
  if (g_mkdir_with_parents(cache, 0777) != 0) return fail_at_file(cache, error);
  scratch_adopt(scratch, draft);
  return run_tool(jdk, scratch, "javac",
                  (const char *[]){"--release", "17", "-d", "classes", source, NULL}, error) &&
         run_tool(jdk, scratch, "jar",
                  (const char *[]){"-c", "-0", "-f", draft, "-C", "classes", ".", NULL}, error) &&
         (link(draft, jar) == 0 || errno == EEXIST || fail_at_file(jar, error));
}

static bool link_into(const struct scratch *scratch, const char *name, const char *target,
                      GError **error) {
  g_autofree char *path = g_build_filename(scratch->folder, name, NULL);
  if (access(target, R_OK) != 0) return fail_at_file(target, error);
  return symlink(target, path) == 0 || fail_at_file(path, error);
}

bool provide_workload(const struct live_jdk *jdk, const struct scratch *scratch, GError **error) {
  static GMutex compiler;
  g_autofree char *source = own_file_path("Workload.java"), *text = NULL;
  g_autofree char *library = own_file_path(WORKLOAD_LIBRARY);
  if (!link_into(scratch, WORKLOAD_LIBRARY, library, error) ||
      !g_file_get_contents(source, &text, NULL, error))
    return false;
  g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
  g_autofree char *name = g_strdup_printf("%s/scn/workload-%.16s.jar", g_get_user_cache_dir(), sum);
  g_autofree char *jar = g_canonicalize_filename(name, NULL);
  g_mutex_lock(&compiler);
  bool exists = g_file_test(jar, G_FILE_TEST_EXISTS) || compile(jdk, scratch, source, jar, error);
  g_mutex_unlock(&compiler);
  if (!exists) g_prefix_error(error, "the workload cannot be compiled: ");
  return exists && link_into(scratch, WORKLOAD_JAR, jar, error);
}

static void add_taken(GStrvBuilder *builder, char *word) {
  g_strv_builder_add(builder, word);
  g_free(word);
}

static void add_embedder(GStrvBuilder *builder, const struct live_jdk *jdk) {
  if (jdk->loader) {
    g_strv_builder_add(builder, jdk->loader);
    g_strv_builder_add(builder, "--library-path");
    add_taken(builder, g_path_get_dirname(jdk->loader));
  }
  add_taken(builder, own_file_path("scn-embedder"));
  g_strv_builder_add(builder, jdk->library);
}

/* The scenario's options come after ours, and so override them. */
GStrv launcher_command(const struct live_jdk *jdk, const struct scenario *scenario,
                       const struct op *java) {
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  if (java->choice == LAUNCHER_JNI)
    add_embedder(builder, jdk);
  else
    add_taken(builder, tool_path(jdk, verbs[VERB_JAVA].choices[java->choice]));
  if (!java_sets_level(scenario, java))
    add_taken(builder, g_strconcat(java_runs_workload(java) ? "" : "-J", TRACKING_OPTION,
                                   level_names[scenario->level], NULL));
  if (java_runs_workload(java)) {
    g_strv_builder_add(builder, "-XX:+StartAttachListener");
    g_strv_builder_add(builder, "-Djava.io.tmpdir=.");
    g_strv_builder_add(builder, "-Djava.class.path=" WORKLOAD_JAR);
  }
  g_auto(GStrv) words = java_options(scenario, java);
  for (char **word = words; *word; word++) g_strv_builder_add(builder, *word);
  if (java->choice == LAUNCHER_JAVA) g_strv_builder_add(builder, "Workload");
  return g_strv_builder_end(builder);
}

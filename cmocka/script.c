/* Writes a script to a file, has scn replay it, and tells the result in terms of the C source. */
#include <nmt/script.h>

#include <dlfcn.h>
#include <glib.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

enum { SCN_EXIT_CHECK_FAILED = 1, SCN_EXIT_SKIPPED = 77 };

struct scn_script {
  GPtrArray *lines;
  GPtrArray *places;  /* of each line, such as "test.c:12" */
  GPtrArray *reports; /* the texts that were read back */
};

/* A script in a folder of its own, and the last run of scn on it. */
struct trial {
  const scn_script *script;
  char *folder, *path;
  char *out, *err;
  int status;
};

scn_script *scn_script_new(void) {
  scn_script *script = g_new(scn_script, 1);
  script->lines = g_ptr_array_new_with_free_func(g_free);
  script->places = g_ptr_array_new_with_free_func(g_free);
  script->reports = g_ptr_array_new_with_free_func(g_free);
  return script;
}

void scn_script_free(scn_script *script) {
  if (!script) return;
  g_ptr_array_unref(script->lines);
  g_ptr_array_unref(script->places);
  g_ptr_array_unref(script->reports);
  g_free(script);
}

void scn_script_add(scn_script *script, const char *file, int line, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_auto(GStrv) lines = g_strsplit_set(text, "\r\n", -1);
  for (char **each = lines; *each; each++) {
    if (**each == '\0') continue;
    g_ptr_array_add(script->lines, g_strdup(*each));
    g_ptr_array_add(script->places, g_strdup_printf("%s:%d", file, line));
  }
}

static void keep_first_lines(scn_script *script, guint count) {
  g_ptr_array_set_size(script->lines, (int)count);
  g_ptr_array_set_size(script->places, (int)count);
}

/* A build has scn beside this library. An installed tree has it in bin/, and may have moved. */
static char *scn_path(void) {
  Dl_info library = {0};
  dladdr((void *)scn_script_new, &library);
  g_autofree char *folder = g_path_get_dirname(library.dli_fname);
  g_autofree char *beside = g_build_filename(folder, "scn", NULL);
  g_autofree char *installed = g_build_filename(folder, BINDIR_FROM_LIBDIR, "scn", NULL);
  return g_canonicalize_filename(g_file_test(beside, G_FILE_TEST_EXISTS) ? beside : installed,
                                 NULL);
}

static const char *jdk_under_test(void) {
  static gsize has_warned;
  const char *jdk = g_getenv("SCN_JVM");
  if (!jdk && g_once_init_enter(&has_warned)) {
    fputs("SCN_JVM is not set, so this tests the reference and not HotSpot.\n", stderr);
    g_once_init_leave(&has_warned, 1);
  }
  return jdk;
}

static struct trial trial_start(const scn_script *script) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GString) text = g_string_new(NULL);
  for (guint i = 0; i < script->lines->len; i++)
    g_string_append_printf(text, "%s\n", (char *)script->lines->pdata[i]);
  struct trial trial = {.script = script, .folder = g_dir_make_tmp("scn-XXXXXX", &error)};
  if (trial.folder) {
    trial.path = g_build_filename(trial.folder, "script.scn", NULL);
    g_file_set_contents(trial.path, text->str, (gssize)text->len, &error);
  }
  if (error) g_error("cannot write the scenario: %s", error->message);
  return trial;
}

static void trial_run(struct trial *trial, const char *command, const char *jdk) {
  g_autofree char *program = scn_path();
  const char *arguments[] = {program, command, trial->path, jdk ? "--jvm" : NULL, jdk, NULL};
  g_autoptr(GError) error = NULL;
  int wait_status = 0;
  g_clear_pointer(&trial->out, g_free);
  g_clear_pointer(&trial->err, g_free);
  if (!g_spawn_sync(NULL, (char **)arguments, NULL, G_SPAWN_DEFAULT, NULL, NULL, &trial->out,
                    &trial->err, &wait_status, &error))
    g_error("%s", error->message);
  trial->status = WIFEXITED(wait_status) ? WEXITSTATUS(wait_status) : -1;
}

static scn_verdict trial_verdict(const struct trial *trial) {
  if (trial->status == SCN_EXIT_SKIPPED) return SCN_SKIPPED;
  return trial->status == 0 ? SCN_PASSED : SCN_FAILED;
}

/* The number of the script's line that a line of scn's output is about, or 0. */
static guint line_named(const struct trial *trial, const char *text) {
  g_autofree char *prefix = g_strconcat(trial->path, ":", NULL);
  const char *found = g_strstr_len(text, (gssize)strcspn(text, "\n"), prefix);
  uint64_t number = found ? g_ascii_strtoull(found + strlen(prefix), NULL, 10) : 0;
  return number <= trial->script->lines->len ? (guint)number : 0;
}

static void print_with_places(const struct trial *trial, const char *output) {
  g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
  for (char **line = lines; *line && (**line || line[1]); line++) {
    guint number = line_named(trial, *line);
    if (number) fprintf(stderr, "%s: ", (char *)trial->script->places->pdata[number - 1]);
    fprintf(stderr, "%s\n", *line);
  }
}

static void remove_folder(const char *folder) {
  g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
  for (const char *name = NULL; entries && (name = g_dir_read_name(entries));) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    remove(path);
  }
  remove(folder);
}

static scn_verdict trial_end(struct trial *trial, scn_verdict verdict) {
  if (verdict != SCN_PASSED) {
    print_with_places(trial, trial->out);
    print_with_places(trial, trial->err);
  }
  if (verdict == SCN_FAILED)
    fprintf(stderr, "The scenario is kept for scn run and scn shrink: %s\n", trial->path);
  else
    remove_folder(trial->folder);
  g_free(trial->folder);
  g_free(trial->path);
  g_free(trial->out);
  g_free(trial->err);
  return verdict;
}

scn_verdict scn_script_run(scn_script *script) {
  const char *jdk = jdk_under_test();
  struct trial trial = trial_start(script);
  /* This checks the reference, and writes the goldens that a rerun needs. */
  trial_run(&trial, "bless", NULL);
  if (trial_verdict(&trial) != SCN_FAILED) trial_run(&trial, "run", jdk);
  return trial_end(&trial, trial_verdict(&trial));
}

/* A check that no figure meets makes scn say what it found. */
scn_verdict scn_script_figure(scn_script *script, const char *file, int line, const char *name,
                              uint64_t *value) {
  static const char answer[] = ", found ";
  guint own_lines = script->lines->len;
  scn_script_add(script, file, line, "expect %s >= %" PRIu64, name, UINT64_MAX);
  struct trial trial = trial_start(script);
  trial_run(&trial, "show", jdk_under_test());

  const char *first_failure = strstr(trial.err, trial.path);
  const char *found = first_failure ? strstr(first_failure, answer) : NULL;
  scn_verdict verdict = trial.status == 0 ? SCN_SKIPPED : trial_verdict(&trial);
  if (trial.status == SCN_EXIT_CHECK_FAILED && found &&
      line_named(&trial, first_failure) > own_lines) {
    *value = g_ascii_strtoull(found + strlen(answer), NULL, 10);
    verdict = SCN_PASSED;
  }
  trial_end(&trial, verdict);
  keep_first_lines(script, own_lines);
  return verdict;
}

static size_t transcript_length(const scn_script *script) {
  struct trial trial = trial_start(script);
  trial_run(&trial, "show", jdk_under_test());
  size_t length = strlen(trial.out);
  trial_end(&trial, SCN_PASSED); /* a failure comes again in the run that asks for the report */
  return length;
}

scn_verdict scn_script_report(scn_script *script, const char *file, int line, const char *kind,
                              const char **text) {
  guint own_lines = script->lines->len;
  size_t own_length = transcript_length(script);
  scn_script_add(script, file, line, "report %s", kind);
  struct trial trial = trial_start(script);
  trial_run(&trial, "show", jdk_under_test());

  scn_verdict verdict = trial_verdict(&trial);
  const char *heading_end = strchr(trial.out + MIN(own_length, strlen(trial.out)), '\n');
  if (verdict == SCN_PASSED && heading_end) {
    g_ptr_array_add(script->reports, g_strdup(heading_end + 1));
    *text = script->reports->pdata[script->reports->len - 1];
  } else if (verdict == SCN_PASSED) {
    fprintf(stderr, "%s:%d: this report varies from run to run; check it with expect-line\n", file,
            line);
    verdict = SCN_FAILED;
  }
  *trial.out = '\0'; /* the transcript would bury a failure */
  trial_end(&trial, verdict);
  keep_first_lines(script, own_lines);
  return verdict;
}

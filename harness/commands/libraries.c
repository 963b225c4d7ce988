#include "commands/libraries.h"

enum exit_status libraries_open(struct libraries *libraries, char **scenario_paths, unsigned jobs) {
  if (libraries->time_limit_seconds < 1)
    return usage_error("--timeout takes a number of seconds, at least 1");
  if (libraries->baseline_folder && (!libraries->paths || libraries->paths[1]))
    return usage_error("--baseline goes with one --jvm: it holds the outcomes of one build");
  if (libraries->baseline_folder && !*libraries->baseline_folder)
    return usage_error("--baseline takes a folder, and this name is empty");

  bool is_one_file =
      g_strv_length(scenario_paths) == 1 && g_file_test(scenario_paths[0], G_FILE_TEST_IS_REGULAR);
  struct jvm_options options = {.servers = is_one_file ? 1 : jobs,
                                .time_limit_seconds = (unsigned)libraries->time_limit_seconds};
  libraries->jvms = g_ptr_array_new_with_free_func((GDestroyNotify)jvm_close);
  for (char **path = libraries->paths; path && *path; path++) {
    g_autoptr(GError) error = NULL;
    struct jvm *jvm = jvm_open(*path, &options, &error);
    if (!jvm) return input_error(error);
    g_ptr_array_add(libraries->jvms, jvm);
  }
  libraries->selection = selection_load(scenario_paths);
  if (!libraries->selection) return EXIT_BAD_INPUT;
  if (libraries->baseline_folder)
    libraries->baseline = baseline_new(libraries->baseline_folder, libraries->selection);
  return EXIT_PASSED;
}

bool require_baseline(const char *folder) {
  if (!folder || g_file_test(folder, G_FILE_TEST_IS_DIR)) return true;
  usage_error("the baseline '%s' is no folder; 'scn bless --jvm JDK --baseline DIR' makes one",
              folder);
  return false;
}

void libraries_close(struct libraries *libraries) {
  baseline_free(libraries->baseline);
  selection_free(libraries->selection);
  g_clear_pointer(&libraries->jvms, g_ptr_array_unref);
  g_free(libraries->baseline_folder);
  g_strfreev(libraries->paths);
}

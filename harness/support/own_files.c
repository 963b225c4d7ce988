#include "support/own_files.h"

#include <glib.h>

char *own_file_path(const char *name) {
  g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname(program ? program : ".");
  g_autofree char *built = g_build_filename(folder, name, NULL);
  return g_file_test(built, G_FILE_TEST_EXISTS)
             ? g_steal_pointer(&built)
             : g_build_filename(folder, SCN_OWN_FILES_FROM_PROGRAM, name, NULL);
}

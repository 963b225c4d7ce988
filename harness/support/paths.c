#include "support/paths.h"

char *without_suffix(const char *path, const char *suffix) {
  return g_strndup(path, strlen(path) - (g_str_has_suffix(path, suffix) ? strlen(suffix) : 0));
}

char *real_path(const char *path) {
  char *real = realpath(path, NULL);
  return real ? real : g_canonicalize_filename(path, NULL);
}

GPtrArray *names_in(const char *folder, GError **error) {
  GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GDir) directory = g_dir_open(folder, 0, error);
  for (const char *name = NULL; directory && (name = g_dir_read_name(directory));)
    g_ptr_array_add(names, g_strdup(name));
  sort_strings(names);
  return names;
}

bool lies_in(const char *path, const char *folder) {
  size_t length = strlen(folder);
  return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

void go_up(char *path) {
  char *last = strrchr(path, '/');
  if (last) *last = '\0';
}

GString *way_between(const char *from, const char *to) {
  GString *way = g_string_new(".");
  g_autofree char *common = real_path(from);
  for (; !lies_in(to, common); go_up(common)) g_string_append(way, way->len > 1 ? "/.." : ".");
  return g_string_append(way, to + strlen(common));
}

char *own_file_path(const char *name) {
  g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname(program ? program : ".");
  g_autofree char *built = g_build_filename(folder, name, NULL);
  return g_file_test(built, G_FILE_TEST_EXISTS)
             ? g_steal_pointer(&built)
             : g_build_filename(folder, SCN_OWN_FILES_FROM_PROGRAM, name, NULL);
}

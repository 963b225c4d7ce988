#include "support/paths.h"

char *without_suffix(const char *path, const char *suffix) {
  return g_strndup(path, strlen(path) - (g_str_has_suffix(path, suffix) ? strlen(suffix) : 0));
}

char *real_path(const char *path) {
  char *real = realpath(path, NULL);
  return real ? real : g_canonicalize_filename(path, NULL);
}

static int compare_names(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *names_in(const char *folder, GError **error) {
  GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GDir) directory = g_dir_open(folder, 0, error);
  for (const char *name = NULL; directory && (name = g_dir_read_name(directory));)
    g_ptr_array_add(names, g_strdup(name));
  g_ptr_array_sort(names, compare_names);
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

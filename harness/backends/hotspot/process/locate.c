#include "backends/hotspot/process/locate.h"

#include <errno.h>

static char *find_below(const char *home) {
  static const char *const homes[] = {".", "lib/jvm", "jre", "jdk"}; /* "jdk": a build folder */
  static const char *const folders[] = {
      "lib/server",  "lib/amd64/server", "lib/aarch64/server", "lib/ppc64le/server", "lib/client",
      "lib/default", "lib/zero"};
  for (size_t h = 0; h < G_N_ELEMENTS(homes); h++) {
    for (size_t f = 0; f < G_N_ELEMENTS(folders); f++) {
      g_autofree char *candidate = g_build_filename(home, homes[h], folders[f], "libjvm.so", NULL);
      char *found = realpath(candidate, NULL);
      if (found) return found;
    }
  }
  return NULL;
}

char *locate_libjvm(const char *path, GError **error) {
  g_autofree char *on_path = strchr(path, '/') || g_file_test(path, G_FILE_TEST_EXISTS)
                                 ? NULL
                                 : g_find_program_in_path(path);
  g_autofree char *real = realpath(on_path ? on_path : path, NULL);
  if (!real) {
    g_set_error(error, SCN_ERROR, 0, "scn: %s: %s", path, g_strerror(errno));
    return NULL;
  }
  g_autofree char *folder = g_path_get_dirname(real);
  bool is_folder = g_file_test(real, G_FILE_TEST_IS_DIR);
  if (!is_folder && !g_str_has_suffix(folder, "/bin")) return g_steal_pointer(&real);

  g_autofree char *home = is_folder ? g_strdup(real) : g_path_get_dirname(folder);
  char *found = find_below(home);
  if (!found)
    g_set_error(error, SCN_ERROR, 0,
                "scn: %s: no libjvm.so in %s; name a JDK home, a conda prefix, a java binary or a "
                "libjvm.so",
                path, home);
  return found;
}

#include "backends/hotspot/process/locate.h"

#include "support/paths.h"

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

bool is_version(const char *word) {
  return g_ascii_isdigit(*word) && !word[strspn(word, G_CSET_DIGITS ".")];
}

/* Where ci/fetch-jdks puts this version. A release stands for its newest update there. */
static char *fetched_jdk(const char *version) {
  const char *chosen = g_getenv("SCN_JDKS");
  g_autofree char *cache = chosen && *chosen
                               ? g_strdup(chosen)
                               : g_build_filename(g_get_user_cache_dir(), "scn", "jdks", NULL);
  g_autoptr(GPtrArray) names = names_in(cache, NULL);
  g_autofree char *update = g_strconcat(version, ".", NULL);
  const char *newest = version;
  for (guint i = 0; i < names->len; i++) {
    const char *name = names->pdata[i];
    if (g_str_equal(name, version)) return g_build_filename(cache, version, NULL);
    if (is_version(name) && g_str_has_prefix(name, update) && strverscmp(name, newest) > 0)
      newest = name;
  }
  return g_build_filename(cache, newest, NULL);
}

char *locate_libjvm(const char *path, GError **error) {
  bool is_name = !strchr(path, '/') && !g_file_test(path, G_FILE_TEST_EXISTS);
  g_autofree char *named = !is_name           ? NULL
                           : is_version(path) ? fetched_jdk(path)
                                              : g_find_program_in_path(path);
  g_autofree char *real = realpath(named ? named : path, NULL);
  if (!real) {
    g_set_error(error, SCN_ERROR, 0, "scn: %s: %s%s", named ? named : path, g_strerror(errno),
                is_version(path) ? "; ci/fetch-jdks fetches a JDK by its version" : "");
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

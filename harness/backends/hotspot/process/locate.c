#include "backends/hotspot/process/locate.h"

#include "support/paths.h"

#include <errno.h>
#include <gnu/lib-names.h>
#include <unistd.h>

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
    set_error(error, "scn: %s: %s%s", named ? named : path, g_strerror(errno),
              is_version(path) ? "; ci/fetch-jdks fetches a JDK by its version" : "");
    return NULL;
  }
  g_autofree char *folder = g_path_get_dirname(real);
  bool is_folder = g_file_test(real, G_FILE_TEST_IS_DIR);
  if (!is_folder && !g_str_has_suffix(folder, "/bin")) return g_steal_pointer(&real);

  g_autofree char *home = is_folder ? g_strdup(real) : g_path_get_dirname(folder);
  char *found = find_below(home);
  if (!found)
    set_error(error,
              "scn: %s: no libjvm.so in %s; name a JDK home, a conda prefix, a java binary or a "
              "libjvm.so",
              path, home);
  return found;
}

char *runtime_loader(const char *folder) { return g_build_filename(folder, LD_SO, NULL); }

static bool has_loader(const char *folder) {
  g_autofree char *loader = runtime_loader(folder);
  return g_file_test(loader, G_FILE_TEST_IS_EXECUTABLE);
}

bool find_runtime(const char *library_path, char **folder, GError **error) {
  const char *named = g_getenv(RUNTIME_VARIABLE);
  if (named && *named) {
    *folder = has_loader(named) ? g_canonicalize_filename(named, NULL) : NULL;
    if (!*folder)
      set_error(error, "scn: " RUNTIME_VARIABLE ": %s is no C runtime: it has no program " LD_SO,
                named);
    return *folder != NULL;
  }
  /* The library is HOME/lib/server/libjvm.so. */
  g_autofree char *in_jdk = g_canonicalize_filename("../../../runtime", library_path);
  *folder = has_loader(in_jdk) ? g_steal_pointer(&in_jdk) : NULL;
  return true;
}

void restart_under_runtime(const char *folder) {
  g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *loader = runtime_loader(folder);
  g_autofree char *search_path = g_strjoin(":", folder, g_getenv("LD_LIBRARY_PATH"), NULL);
  if (program) execl(loader, loader, "--library-path", search_path, program, NULL);
}

void advise_on_runtime(GError *load_error) {
  if (!g_regex_match_simple("version .(GLIBC|GLIBCXX|CXXABI|GCC)_\\S+ not found",
                            load_error->message, G_REGEX_RAW, 0))
    return;
  g_autofree char *complaint = load_error->message;
  load_error->message = g_strconcat(
      complaint,
      "\nIt needs a newer C runtime. Set " RUNTIME_VARIABLE " to a folder that has one: " LD_SO
      ", libc.so.6, libm.so.6, libstdc++.so.6 and libgcc_s.so.1. 'ci/fetch-jdks 28' puts Debian's "
      "latest in the folder 'runtime' of that JDK.",
      NULL);
}

#include "backends/hotspot/process/runtime.h"

#include <gnu/lib-names.h>
#include <unistd.h>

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
      g_set_error(error, SCN_ERROR, 0,
                  "scn: " RUNTIME_VARIABLE ": %s is no C runtime: it has no program " LD_SO, named);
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

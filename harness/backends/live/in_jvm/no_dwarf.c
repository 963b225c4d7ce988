/* Hides a build's debug file from its JVM. A recent JDK's detail report searches that file for the
 * source line of each frame, which outlasts the time limit. */
#include <dlfcn.h>
#include <errno.h>
#include <fnmatch.h>
#include <stddef.h>

void *fopen64(const char *path, const char *mode) {
  if (fnmatch("*.debuginfo", path, 0) == 0) {
    errno = ENOENT;
    return NULL;
  }
  void *(*next)(const char *, const char *) = NULL;
  *(void **)&next = dlsym(RTLD_NEXT, "fopen64");
  return next(path, mode);
}

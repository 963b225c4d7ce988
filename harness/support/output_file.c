#include "support/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* The functions here that return an int return an errno value, or 0. */

static int write_all(int descriptor, const char *bytes, size_t length) {
  while (length > 0) {
    ssize_t written = TEMP_FAILURE_RETRY(write(descriptor, bytes, length));
    if (written < 0) return errno;
    bytes += written;
    length -= (size_t)written;
  }
  return 0;
}

static int write_in_place(const char *path, const char *bytes, size_t length) {
  int descriptor = open(path, O_WRONLY | O_TRUNC | O_NOCTTY | O_CLOEXEC);
  if (descriptor < 0) return errno;
  int failure = write_all(descriptor, bytes, length);
  return close(descriptor) != 0 && !failure ? errno : failure;
}

/* Unlike realpath, it also follows a link to a file that is not there yet. */
static char *end_of_links(const char *path) {
  char *end = g_strdup(path);
  for (char *target = NULL; (target = g_file_read_link(end, NULL)); g_free(target)) {
    g_autofree char *folder = g_path_get_dirname(end);
    g_free(end);
    end = g_path_is_absolute(target) ? g_strdup(target) : g_build_filename(folder, target, NULL);
  }
  return end;
}

/* `old` is NULL for a new file. */
static int replace(const char *path, const struct stat *old, const char *bytes, size_t length) {
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *temporary = g_build_filename(folder, ".scn-XXXXXX", NULL);
  int descriptor = g_mkstemp_full(temporary, O_WRONLY | O_CLOEXEC, 0666);
  if (descriptor < 0) return errno;
  if (old) fchmod(descriptor, old->st_mode & ACCESSPERMS); /* some file systems have no modes */
  int failure = write_all(descriptor, bytes, length);
  if (!failure && old && fsync(descriptor) != 0) failure = errno;
  if (close(descriptor) != 0 && !failure) failure = errno;
  if (!failure && rename(temporary, path) != 0) failure = errno;
  if (failure) unlink(temporary);
  return failure;
}

static int replace_undisturbed(const char *path, const struct stat *old, const char *bytes,
                               size_t length) {
  g_autofree char *target = end_of_links(path);
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  int failure = replace(target, old, bytes, length);
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  return failure;
}

static bool is_standard_output(const struct stat *file) {
  struct stat output;
  return fstat(STDOUT_FILENO, &output) == 0 && output.st_dev == file->st_dev &&
         output.st_ino == file->st_ino;
}

static int write_by_kind(const char *path, const char *bytes, size_t length) {
  struct stat old;
  if (stat(path, &old) != 0)
    return errno == ENOENT ? replace_undisturbed(path, NULL, bytes, length) : errno;
  if (is_standard_output(&old))
    return fflush(stdout) != 0 ? errno : write_all(STDOUT_FILENO, bytes, length);
  /* /dev/fd/N may be a file that has no name to replace. */
  bool is_plain = S_ISREG(old.st_mode) && old.st_nlink > 0;
  return is_plain ? replace_undisturbed(path, &old, bytes, length)
                  : write_in_place(path, bytes, length);
}

bool write_output_file(const char *path, const char *bytes, size_t length, GError **error) {
  int failure = write_by_kind(path, bytes, length);
  return !failure || set_error(error, "cannot write %s: %s", path, g_strerror(failure));
}

bool make_folder(const char *path, GError **error) {
  return g_mkdir_with_parents(path, 0777) == 0 ||
         set_error(error, "scn: cannot make the folder %s: %s", path, g_strerror(errno));
}

/* Paths and folders. The caller frees each result. */
#ifndef SCN_SUPPORT_PATHS_H
#define SCN_SUPPORT_PATHS_H

#include "support/cli.h"

/* The whole path, if it does not end so. */
char *without_suffix(const char *path, const char *suffix);
/* Absolute, and with no links if it leads somewhere. */
char *real_path(const char *path);
/* A file that comes with scn, such as the recorder: beside the program, where a build puts it, or
 * else where it is installed. */
char *own_file_path(const char *name);
/* In order. Empty, with an error, if the folder cannot be read. */
GPtrArray *names_in(const char *folder, GError **error);

/* These take absolute paths. A folder is within itself, and the root is "" on the way up. */
bool lies_in(const char *path, const char *folder);
void go_up(char *path);
/* The relative path from a folder, which may itself be relative, to a real path. */
GString *way_between(const char *from, const char *to);

#endif

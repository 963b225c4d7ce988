/* Finds a library, and the C runtime to load it under where the machine's own is too old. */
#ifndef SCN_HOTSPOT_PROCESS_LOCATE_H
#define SCN_HOTSPOT_PROCESS_LOCATE_H

#include "support/cli.h"

/* The absolute path of the libjvm.so that a JDK home, a conda prefix, a java binary, the library
 * itself or the version of a fetched JDK stands for. The caller frees it. */
char *locate_libjvm(const char *path, GError **error);
/* Such as "28" or "21.0.4". */
bool is_version(const char *word);

#define RUNTIME_VARIABLE "SCN_RUNTIME"

/* Sets `folder` to the one that SCN_RUNTIME names, or else to "runtime" in the library's JDK, or
 * else to NULL, for the machine's own. The caller frees it. */
bool find_runtime(const char *library_path, char **folder, GError **error);

/* The program that runs another under that runtime. The caller frees it. */
char *runtime_loader(const char *folder);

/* Starts this program afresh under that runtime. Returns only if it cannot, with errno set. */
void restart_under_runtime(const char *folder);

/* If the loader's complaint is about an old runtime, adds how to give the library a newer one. */
void advise_on_runtime(GError *load_error);

#endif

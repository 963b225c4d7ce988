/* The C runtime that a library is loaded under, where the machine's own is too old for it. */
#ifndef SCN_HOTSPOT_PROCESS_RUNTIME_H
#define SCN_HOTSPOT_PROCESS_RUNTIME_H

#include "support/cli.h"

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

#ifndef SCN_HOTSPOT_PROCESS_LOCATE_H
#define SCN_HOTSPOT_PROCESS_LOCATE_H

#include "support/cli.h"

/* The absolute path of the libjvm.so that a JDK home, a conda prefix, a java binary, the library
 * itself or the version of a fetched JDK stands for. The caller frees it. */
char *locate_libjvm(const char *path, GError **error);
/* Such as "28" or "21.0.4". */
bool is_version(const char *word);

#endif

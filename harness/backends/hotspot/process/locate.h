#ifndef SCN_HOTSPOT_PROCESS_LOCATE_H
#define SCN_HOTSPOT_PROCESS_LOCATE_H

#include "support/cli.h"

/* The absolute path of the libjvm.so that a JDK home, a conda prefix, a java binary or the library
 * itself stands for. The caller frees it. */
char *locate_libjvm(const char *path, GError **error);

#endif

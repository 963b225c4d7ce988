/* The one way out for a file that a user named. */
#ifndef SCN_SUPPORT_OUTPUT_FILE_H
#define SCN_SUPPORT_OUTPUT_FILE_H

#include "support/cli.h"

/* A plain file is replaced whole or not at all, and keeps its permissions. A signal waits until
 * that is done, so no temporary file stays. A symbolic link stays, and its target is written. A
 * FIFO, a device or our own standard output is written to as it is.
 *
 * The error is "cannot write PATH: CAUSE". */
bool write_output_file(const char *path, const char *bytes, size_t length, GError **error);
/* With its parents, unless it is there. */
bool make_folder(const char *path, GError **error);

#endif

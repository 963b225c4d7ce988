/* Writes a session as a scenario, in memory that grows only with the JVM's live blocks and sites.
 */
#ifndef SCN_RECORD_RECORDING_H
#define SCN_RECORD_RECORDING_H

#include "record/session.h"

struct recording_options {
  const char *path;
  char **command;
  unsigned jvm_number; /* from 1 */
  bool regions_only;
  uint64_t most_operations; /* at most MOST_OPERATIONS */
};

/* Runs the command to its end, and says on standard error what was written. `status` is the
 * command's. A file that is there already is left alone until the JVM's tracker has started. */
bool record_jvm(const struct recording_options *options, int *status, GError **error);

/* recorded_golden.c */
/* Removes the goldens of what was at `path` before. Unless `profile` is NULL, writes the new one.
 */
bool renew_golden(const char *path, const nmt_profile *profile, GError **error);

#endif

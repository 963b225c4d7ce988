/* A recording with reports needs a golden, like any scenario. It shows what they should have been.
 */
#ifndef SCN_RECORD_RECORDED_GOLDEN_H
#define SCN_RECORD_RECORDED_GOLDEN_H

#include "support/cli.h"

/* Removes the goldens of what was at `path` before. Unless `profile` is NULL, writes the new one.
 */
bool renew_golden(const char *path, const nmt_profile *profile, GError **error);

#endif

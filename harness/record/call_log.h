/* All the region calls of a run, in a temporary file, and the few of them that explain a range. */
#ifndef SCN_RECORD_CALL_LOG_H
#define SCN_RECORD_CALL_LOG_H

#include "record/ledger.h"

struct call_log {
  const nmt_profile *profile;
  FILE *file;
  uint64_t length;
};

/* `is_fresh` says that the tracker had nothing at the call's address. */
void call_log_add(struct call_log *log, const struct tracker_call *call, bool is_fresh);

/* Of struct tracker_call, oldest first: those among the first `length` that made `focus` what it
 * is. */
GArray *call_log_excerpt(const struct call_log *log, struct span focus, uint64_t length);

#endif

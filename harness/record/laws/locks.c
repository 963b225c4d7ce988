/* The tracker's callers take its lock. A call without it is a finding, even if no race follows. */
#include "record/laws/laws.h"

/* The first calls of start-up come before the lock exists. */
static void take_call(G_GNUC_UNUSED void *state, struct evidence *evidence,
                      const struct tracker_call *call) {
  if (evidence->is_started && call->lacks_map_lock)
    findings_group(evidence->findings,
                   (struct law_case){LAW_CALLS_HOLD_THE_LOCK, NMT_TAG_TOTAL, call->site, NULL});
}

const struct check lock_check = {.take_call = take_call};

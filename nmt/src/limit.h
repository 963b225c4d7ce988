#ifndef NMT_SRC_LIMIT_H
#define NMT_SRC_LIMIT_H

#include "tracker.h"

/* Whether `bytes` more fit under the tag's limit and the total one. Calls the fault handler for a
 * fatal limit. */
nmt_status nmti_limit_admit(nmt_tracker *tracker, size_t bytes, nmt_tag tag);

#endif

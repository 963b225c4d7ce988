/* Diagnosis of a damaged block. */
#ifndef NMT_SRC_FAULT_H
#define NMT_SRC_FAULT_H

#include "tracker.h"

/* For a block known not to be intact: names the damage, tells the fault handler and returns the
 * status. */
__attribute__((cold)) nmt_status nmti_report_damage(nmt_tracker *tracker, uintptr_t block);

#endif

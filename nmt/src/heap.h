#ifndef NMT_SRC_HEAP_H
#define NMT_SRC_HEAP_H

#include "tracker.h"

/* nmt_malloc with the stack already captured. */
nmt_status nmti_heap_allocate(nmt_tracker *tracker, size_t bytes, nmt_tag tag,
                              const nmt_stack *stack, void **block);

#endif

#ifndef NMT_SRC_NATIVE_STACK_H
#define NMT_SRC_NATIVE_STACK_H

#include <nmt/tracker.h>

/* The running program's own stacks, from its unwind tables: no frame pointers are needed. */
extern const nmt_stack_source nmti_native_stacks;

#endif

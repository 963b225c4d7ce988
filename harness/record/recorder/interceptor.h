/* The code that each hooked function jumps to. It has one file for each processor.
 *
 * It calls before_call, the function and after_call. Around the two it keeps all registers, since a
 * compiler that has seen a function relies on those that it leaves alone. The function is called
 * with the frame pointer of its caller: see restore_callers. */
#ifndef SCN_RECORD_RECORDER_INTERCEPTOR_H
#define SCN_RECORD_RECORDER_INTERCEPTOR_H

#include "record/channel.h"

#include <stddef.h>

/* On the stack. The interceptor fills in the last two fields, and calls the first. */
struct hooked_call {
  uintptr_t moved_function;
  uint64_t arguments[ARGUMENT_COUNT];
  struct hooked_call *outer;
  uint64_t flags; /* the hook's, less what is not being done */
  uint64_t unused;
  uint64_t hook;
  uintptr_t return_address;
};
_Static_assert(offsetof(struct hooked_call, hook) == 80, "the interceptor reserves this much");

struct registers {
  uint64_t arguments[ARGUMENT_COUNT], others[2], result;
};

void before_call(struct hooked_call *call, const struct registers *registers);
void after_call(struct hooked_call *call, const struct registers *registers);

void interceptor(void);
/* Where the function returns to. */
extern const char interceptor_return[] __attribute__((visibility("hidden")));

#endif

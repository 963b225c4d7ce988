/* Tells scn what libjvm.so maps and unmaps. A range is told once it is mapped and before it is
 * unmapped, so two threads that have it in turn are heard in that order. */
#include "record/recorder/recorder.h"

#include <errno.h>
#include <sys/mman.h>
#include <unwind.h>

struct unwound {
  uintptr_t frames[1 + STACK_WORDS]; /* the first is noted_mmap's own */
  size_t count;
};

static _Unwind_Reason_Code add_frame(struct _Unwind_Context *frame, void *context) {
  struct unwound *walk = context;
  walk->frames[walk->count++] = _Unwind_GetIP(frame);
  return walk->count > STACK_WORDS ? _URC_END_OF_STACK : _URC_NO_REASON;
}

void *noted_mmap(void *address, size_t bytes, int access, int flags, int descriptor, off_t offset) {
  void *mapped = mmap(address, bytes, access, flags, descriptor, offset);
  if (mapped == MAP_FAILED || !channel_is_open()) return mapped;
  int callers_errno = errno;
  struct unwound walk = {0};
  if (!(flags & MAP_FIXED)) _Unwind_Backtrace(add_frame, &walk);
  send_message((struct message){MESSAGE_MAP, .following_words = STACK_WORDS,
                                .arguments = {(uintptr_t)mapped, bytes, (uint64_t)flags,
                                              (uint64_t)descriptor, (uint64_t)access}},
               walk.frames + 1);
  errno = callers_errno;
  return mapped;
}

int noted_munmap(void *address, size_t bytes) {
  send_message((struct message){MESSAGE_UNMAP, .arguments = {(uintptr_t)address, bytes}}, NULL);
  return munmap(address, bytes);
}

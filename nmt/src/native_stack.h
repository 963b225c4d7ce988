#ifndef NMT_SRC_NATIVE_STACK_H
#define NMT_SRC_NATIVE_STACK_H

#include "util.h"

#include <nmt/tracker.h>
#include <pthread.h>

/* The running program's own stacks, from its unwind tables: no frame pointers are needed. */
extern const nmt_stack_source nmti_native_stacks;

/* Needed before the first capture. False, with errno, if there is no libunwind. */
bool nmti_unwinder_load(void);

/* Around a fork: the unwinder's and the loader's locks must not be held in the child. */
void nmti_unwinder_pause(void);
void nmti_unwinder_resume(bool in_child);

extern struct unwinder {
  int (*backtrace)(void **frames, int most);
  pthread_rwlock_t lock; /* a walk shares it, and a fork has it alone */
} nmti_unwinder;

/* How many of our frames lie below the caller's is up to the compiler, but it is at most this. */
enum { MOST_OWN_FRAMES = 3 };

/* On aarch64, libunwind 1.6 gives each return address less one. */
static ALWAYS_INLINE uintptr_t return_address_of(const void *frame) {
#ifdef __aarch64__
  return ((uintptr_t)frame + 3) & ~(uintptr_t)3;
#else
  return (uintptr_t)frame;
#endif
}

/* Fills the zeroed `stack` from `caller` outward, if at most `own_frames` frames lie below that.
 * Each frame costs time, so malloc inlines this and has only one. */
static ALWAYS_INLINE bool walk_native_stack(int own_frames, uintptr_t caller, nmt_stack *stack) {
  void *frames[MOST_OWN_FRAMES + NMT_STACK_DEPTH];
  pthread_rwlock_rdlock(&nmti_unwinder.lock);
  int count = nmti_unwinder.backtrace(frames, own_frames + NMT_STACK_DEPTH);
  pthread_rwlock_unlock(&nmti_unwinder.lock);
  for (int first = 0; first <= own_frames && first < count; first++) {
    if (return_address_of(frames[first]) != caller) continue;
    for (int i = 0; i < NMT_STACK_DEPTH && first + i < count; i++)
      stack->frames[i] = return_address_of(frames[first + i]);
    return true;
  }
  return false;
}

#endif

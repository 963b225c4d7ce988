/* The lock around the malloc counters.
 *
 * One atomic exchange buys exact counters, exact peaks and consistent snapshots, where atomic
 * counters would take four locked instructions a call and give none of the three. */
#ifndef NMT_SRC_SPINLOCK_H
#define NMT_SRC_SPINLOCK_H

#include "util.h"

#include <assert.h>
#include <stdatomic.h>
#include <stdbool.h>

struct spinlock {
  atomic_bool held;
};

void nmti_spinlock_wait(struct spinlock *lock);

static inline void spin_lock(struct spinlock *lock) {
  if (UNLIKELY(atomic_exchange_explicit(&lock->held, true, memory_order_acquire)))
    nmti_spinlock_wait(lock);
}

static inline void spin_unlock(struct spinlock *lock) {
  assert(lock->held);
  atomic_store_explicit(&lock->held, false, memory_order_release);
}

#endif

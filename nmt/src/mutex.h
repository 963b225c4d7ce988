/* Mutexes that a debug build checks: no second lock by the holder, and no unlock by anyone else. */
#ifndef NMT_SRC_MUTEX_H
#define NMT_SRC_MUTEX_H

#include <assert.h>
#include <pthread.h>

#define CHECKED_MUTEX ((pthread_mutex_t)PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP)

static inline void check_mutex_call(__attribute__((unused)) int error) { assert(!error); }
static inline void mutex_lock(pthread_mutex_t *mutex) {
  check_mutex_call(pthread_mutex_lock(mutex));
}
static inline void mutex_unlock(pthread_mutex_t *mutex) {
  check_mutex_call(pthread_mutex_unlock(mutex));
}

#endif

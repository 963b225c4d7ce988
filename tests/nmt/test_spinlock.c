#include "fixture.h"
#include "spinlock.h"

#include <pthread.h>
#include <time.h>

static struct spinlock lock;
static atomic_bool waiting, entered;

static void *enter(void *unused) {
  waiting = true;
  spin_lock(&lock);
  entered = true;
  spin_unlock(&lock);
  return unused;
}

TEST(a_waiter_enters_only_after_a_long_holder_has_left) {
  pthread_t waiter;
  spin_lock(&lock);
  assert_int_equal(pthread_create(&waiter, NULL, enter, NULL), 0);
  do nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
  while (!waiting);
  assert_false(entered);
  spin_unlock(&lock);
  pthread_join(waiter, NULL);
  assert_true(entered);
}

/* The order in which the threads of a `together` block run. Left to the kernel, short threads run
 * one after the other, so a scenario is played twice.
 *
 * In turns, one thread runs at a time, and a seeded schedule picks the next at each switch point.
 * What fails there fails each time. Side by side, the first two threads have a CPU each, and wait
 * for each other at each switch point. Only that shows an update that is not atomic. */
#include "backends/hotspot/drive/drive.h"
#include "replay/replay.h"

#include <errno.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>

static struct {
  bool takes_turns;
  size_t thread_count;
  guint32 seed;
  cpu_set_t cpus;
  size_t first_cpu;
} block;

static _Thread_local struct {
  bool is_in_block;
  size_t number;
  GRand *random;
} self;

/* The next of this process's CPUs, which may be the same. */
static size_t cpu_after(size_t cpu) {
  do cpu = (cpu + 1) % CPU_SETSIZE;
  while (!CPU_ISSET(cpu, &block.cpus));
  return cpu;
}

static void stay_on(size_t cpu) {
  cpu_set_t one;
  CPU_ZERO(&one);
  CPU_SET(cpu, &one);
  sched_setaffinity(0, sizeof one, &one);
}

static size_t random_below(size_t end) { return g_rand_int(self.random) % end; }

/* In turns. Only the thread whose turn it is touches this. */

static struct {
  sem_t turns[MOST_THREADS];
  bool has_ended[MOST_THREADS];
  size_t switches;
} turns;

static void await_turn(void) {
  while (sem_wait(&turns.turns[self.number]) != 0) continue;
}

/* To the first thread from `next` on that has not ended, if there is one. */
static void give_turn(size_t next) {
  for (size_t i = 0; i < block.thread_count; i++, next++) {
    if (turns.has_ended[next % block.thread_count]) continue;
    turns.switches++;
    sem_post(&turns.turns[next % block.thread_count]);
    return;
  }
}

/* Switches get rarer, so that millions of operations stay within the time limit. */
static void maybe_give_turn(void) {
  enum { SWITCHES_FOR_EACH_STEP_DOWN = 256 };
  if (random_below(2 + turns.switches / SWITCHES_FOR_EACH_STEP_DOWN) > 0) return;
  give_turn(random_below(block.thread_count));
  await_turn();
}

/* Side by side. */

enum { PAIR = 2, SPIN_MICROSECONDS = 200, MOST_DELAY = 128 };

static struct {
  _Atomic uint64_t arrivals[PAIR]; /* UINT64_MAX once the thread has ended */
  atomic_int sleepers;
  GMutex lock;
  GCond arrived;
  /* For the whole scenario. On a machine too busy for that, the threads then run as they may. */
  _Atomic gint64 microseconds_of_sleep;
} pair = {.microseconds_of_sleep = 3 * G_TIME_SPAN_SECOND};

static void arrive(uint64_t count) {
  pair.arrivals[self.number] = count;
  if (pair.sleepers == 0) return;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pair.lock);
  g_cond_broadcast(&pair.arrived);
}

static bool is_partner_here(void) {
  return pair.arrivals[1 - self.number] >= pair.arrivals[self.number];
}

/* The kernel favours a thread that wakes, so on busy CPUs this gets both to run sooner. */
static void sleep_until_partner_is_here(void) {
  gint64 start = g_get_monotonic_time(), end = start + pair.microseconds_of_sleep;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&pair.lock);
  pair.sleepers++;
  while (!is_partner_here() && g_cond_wait_until(&pair.arrived, &pair.lock, end)) continue;
  pair.sleepers--;
  pair.microseconds_of_sleep -= g_get_monotonic_time() - start;
}

static bool meets_partner(void) {
  return self.number < PAIR && pair.microseconds_of_sleep > 0 &&
         pair.arrivals[1 - self.number] != UINT64_MAX;
}

static void meet_partner(void) {
  size_t delay = random_below(MOST_DELAY); /* or the same one would always be ahead */
  gint64 end = g_get_monotonic_time() + SPIN_MICROSECONDS;
  arrive(pair.arrivals[self.number] + 1);
  for (unsigned spins = 1; !is_partner_here(); spins++) {
    if (spins % 1024 != 0 || g_get_monotonic_time() < end) continue;
    sleep_until_partner_is_here();
    break;
  }
  for (volatile size_t i = 0; i < delay; i++) continue;
}

void switch_point(void) {
  if (!self.is_in_block) return;
  int error = errno;
  if (block.takes_turns)
    maybe_give_turn();
  else if (meets_partner())
    meet_partner();
  errno = error;
}

void lock_by_schedule(pthread_mutex_t *mutex) {
  enum { TRIES_BEFORE_PAUSE = 64, PAUSE_MICROSECONDS = 50 };
  switch_point();
  for (unsigned tries = 1; self.is_in_block && (block.takes_turns || meets_partner()); tries++) {
    if (pthread_mutex_trylock(mutex) == 0) return;
    if (block.takes_turns) {
      give_turn(self.number + 1);
      await_turn();
    } else {
      meet_partner();
      if (tries % TRIES_BEFORE_PAUSE == 0) g_usleep(PAUSE_MICROSECONDS); /* a third may have it */
    }
  }
  pthread_mutex_lock(mutex);
}

void enter_thread(size_t number) {
  self.is_in_block = true;
  self.number = number;
  self.random = g_rand_new_with_seed_array((guint32[]){block.seed, (guint32)number}, 2);
  if (block.takes_turns) {
    stay_on(block.first_cpu); /* where a switch costs least */
    await_turn();
  } else if (number < PAIR) {
    stay_on(number == 0 ? block.first_cpu : cpu_after(block.first_cpu));
  }
}

void leave_thread(void) {
  if (block.takes_turns) {
    turns.has_ended[self.number] = true;
    give_turn(random_below(block.thread_count));
  } else if (self.number < PAIR) {
    arrive(UINT64_MAX);
  }
  self.is_in_block = false;
  g_rand_free(self.random);
}

bool is_among_threads(void) { return self.is_in_block; }

static bool changes_regions(const struct op *together) {
  for (const struct op *op = together, *end = block_end(together); op < end; op++)
    if (op_family(op) == FAMILY_REGION || op_family(op) == FAMILY_OS) return true;
  return false;
}

struct step_result prepare_threads(G_GNUC_UNUSED struct backend *backend,
                                   const struct op *together) {
  static bool has_taken_turns;
  if (!has_taken_turns)
    block.takes_turns =
        is_copy() ||
        play_on_in_copy("Here the threads took turns, in the same order on each run.") == IN_COPY;
  has_taken_turns = true;
  if (sched_getaffinity(0, sizeof block.cpus, &block.cpus) != 0)
    g_error("cannot tell which CPUs there are: %s", g_strerror(errno));
  if (!block.takes_turns && lack_of_cpus()) return step_unavailable(lack_of_cpus());

  block.thread_count = together->loop.rounds;
  block.seed = (guint32)(together->loop.seed ^ together->loop.seed >> 32);
  block.first_cpu = cpu_after((size_t)MAX(sched_getcpu(), 0) + CPU_SETSIZE - 1);
  turns.switches = 0;
  for (size_t i = 0; i < PAIR; i++) pair.arrivals[i] = 0;
  for (size_t i = 0; i < block.thread_count; i++) {
    sem_init(&turns.turns[i], 0, i == 0);
    turns.has_ended[i] = false;
  }
  set_regions_change_meanwhile(changes_regions(together));
  return step_status(NMT_OK);
}

#include "rounds.h"

#include <err.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
  HEAP_STEPS = 40 * LIVE_BLOCKS,
  MOST_TRIES = 4,
  COMMITS_PER_ROUND = 100,
  PAGE_BYTES = 4096,
  RANGE_STRIDE = 4 * PAGE_BYTES,
  MAP_BASE = 0x10000000,
};

static double nanoseconds_on(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

double churn_on_one_thread(struct side *side) {
  double start = nanoseconds_on(CLOCK_THREAD_CPUTIME_ID);
  side->contender.churn(&side->loads[0], HEAP_STEPS);
  return (nanoseconds_on(CLOCK_THREAD_CPUTIME_ID) - start) / HEAP_STEPS;
}

static void keep_to_allowed_core(const cpu_set_t *allowed, int index) {
  cpu_set_t one;
  CPU_ZERO(&one);
  for (size_t core = 0; core < CPU_SETSIZE; core++)
    if (CPU_ISSET(core, allowed) && index-- == 0) CPU_SET(core, &one);
  if (sched_setaffinity(0, sizeof one, &one) != 0) errx(2, "two cores are needed");
}

struct race {
  struct side *side;
  cpu_set_t cores;
  atomic_int joined, ready;
  atomic_bool disturbed;
  double starts[MOST_THREADS], ends[MOST_THREADS];
};

static long times_preempted(void) {
  struct rusage usage;
  getrusage(RUSAGE_THREAD, &usage);
  return usage.ru_nivcsw;
}

static void *run_in_race(void *context) {
  struct race *race = context;
  int index = race->joined++;
  keep_to_allowed_core(&race->cores, index);
  long preempted = times_preempted();
  for (race->ready++; race->ready < MOST_THREADS;) continue;
  race->starts[index] = nanoseconds_on(CLOCK_MONOTONIC);
  race->side->contender.churn(&race->side->loads[index], HEAP_STEPS);
  race->ends[index] = nanoseconds_on(CLOCK_MONOTONIC);
  if (times_preempted() != preempted) race->disturbed = true;
  return NULL;
}

static void run_race(struct race *race) {
  pthread_t threads[MOST_THREADS];
  sched_getaffinity(0, sizeof race->cores, &race->cores);
  for (size_t i = 0; i < MOST_THREADS; i++)
    if (pthread_create(&threads[i], NULL, run_in_race, race) != 0) errx(2, "no thread");
  for (size_t i = 0; i < MOST_THREADS; i++) pthread_join(threads[i], NULL);
}

/* From the first start to the last end, so that making one thread wait gains nothing. If another
 * program took a core, the threads did not compete, and the round is run again. */
double churn_on_two_threads(struct side *side) {
  struct race race;
  int tries = 0;
  do {
    race = (struct race){.side = side};
    run_race(&race);
  } while (race.disturbed && ++tries < MOST_TRIES);
  return (race.ends[race.ends[1] > race.ends[0]] - race.starts[race.starts[1] < race.starts[0]]) /
         HEAP_STEPS;
}

static void shuffle(uint32_t *order, size_t count, uint64_t seed) {
  for (size_t i = 0; i < count; i++) {
    size_t other = next_random(&seed) % (i + 1);
    order[i] = order[other];
    order[other] = (uint32_t)i;
  }
}

/* The page at `offset` in each of `count` strides. */
static void change_pages(void (*change)(uintptr_t, size_t), const uint32_t *strides, size_t count,
                         size_t offset) {
  for (size_t i = 0; i < count; i++)
    change(MAP_BASE + (size_t)strides[i] * RANGE_STRIDE + offset, PAGE_BYTES);
}

static void check_committed(const struct side *side, size_t pages) {
  if (side->contender.committed_bytes() != pages * PAGE_BYTES) errx(2, "a commit was not counted");
}

/* The timed commits get another order, or they would follow the nodes through memory. */
void scatter_ranges(struct side *side, size_t count) {
  side->range_count = count;
  side->order = calloc(count, sizeof *side->order);
  if (!side->order) errx(2, "out of memory");
  shuffle(side->order, count, 1);
  side->contender.reserve(MAP_BASE, count * RANGE_STRIDE);
  change_pages(side->contender.commit, side->order, count, 0);
  shuffle(side->order, count, 2);
}

/* The new ranges touch no others, and are uncommitted again off the clock. */
double commit_among_ranges(struct side *side) {
  const uint32_t *strides = &side->order[side->commits_made % side->range_count];
  side->commits_made += COMMITS_PER_ROUND;
  double start = nanoseconds_on(CLOCK_THREAD_CPUTIME_ID);
  change_pages(side->contender.commit, strides, COMMITS_PER_ROUND, RANGE_STRIDE / 2);
  double end = nanoseconds_on(CLOCK_THREAD_CPUTIME_ID);
  check_committed(side, side->range_count + COMMITS_PER_ROUND);
  change_pages(side->contender.uncommit, strides, COMMITS_PER_ROUND, RANGE_STRIDE / 2);
  check_committed(side, side->range_count);
  return (end - start) / COMMITS_PER_ROUND;
}

/* From the top down, as a list of regions takes that order in the least time. */
void scatter_regions(struct side *side, size_t count) {
  side->range_count = count;
  for (size_t i = count; i-- > 0;) side->contender.reserve(MAP_BASE + i * RANGE_STRIDE, PAGE_BYTES);
}

double take_baseline(struct side *side) {
  double start = nanoseconds_on(CLOCK_THREAD_CPUTIME_ID);
  size_t reserved = hotspot_take_baseline();
  double end = nanoseconds_on(CLOCK_THREAD_CPUTIME_ID);
  if (reserved != side->range_count * PAGE_BYTES) errx(2, "the baseline lacks a region");
  return end - start;
}

bool is_child_for(const char *work) {
  pid_t child = fork();
  if (child == 0) return true;
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0)
    errx(2, "could not measure: %s", work);
  return false;
}

/* HotSpot's destructors expect a JVM. */
void end_child(void) { _exit(fflush(stdout) != 0); }

/* Times libnmt beside HotSpot or glibc, and prints rows of ci/bench's table.
 *
 * The two take turns in many short rounds, so a busy machine slows both alike, and each figure is
 * a median. Every row has its own process, as HotSpot's level can be set only once. */
#include "contenders.h"

#include <err.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
  ROUNDS = 401,
  HEAP_STEPS = 40 * LIVE_BLOCKS,
  MOST_TRIES = 4,
  COMMITS_PER_ROUND = 100,
  PAGE_BYTES = 4096,
  RANGE_STRIDE = 4 * PAGE_BYTES,
  MAP_BASE = 0x10000000,
};

struct side {
  struct heap_load loads[MOST_THREADS];
  struct contender contender;
  size_t range_count, commits_made;
  uint32_t *order; /* of the ranges */
  double nanoseconds[ROUNDS];
};

static double nanoseconds_on(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

/* A round returns the nanoseconds that one operation took. */
static double churn_on_one_thread(struct side *side) {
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
static double churn_on_two_threads(struct side *side) {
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
static void scatter_ranges(struct side *side, size_t count) {
  side->range_count = count;
  side->order = calloc(count, sizeof *side->order);
  if (!side->order) errx(2, "out of memory");
  shuffle(side->order, count, 1);
  side->contender.reserve(MAP_BASE, count * RANGE_STRIDE);
  change_pages(side->contender.commit, side->order, count, 0);
  shuffle(side->order, count, 2);
}

/* The new ranges touch no others, and are uncommitted again off the clock. */
static double commit_among_ranges(struct side *side) {
  const uint32_t *strides = &side->order[side->commits_made % side->range_count];
  side->commits_made += COMMITS_PER_ROUND;
  double start = nanoseconds_on(CLOCK_MONOTONIC);
  change_pages(side->contender.commit, strides, COMMITS_PER_ROUND, RANGE_STRIDE / 2);
  double end = nanoseconds_on(CLOCK_MONOTONIC);
  check_committed(side, side->range_count + COMMITS_PER_ROUND);
  change_pages(side->contender.uncommit, strides, COMMITS_PER_ROUND, RANGE_STRIDE / 2);
  check_committed(side, side->range_count);
  return (end - start) / COMMITS_PER_ROUND;
}

static const struct row {
  const char *profile; /* ours, and the release that the row is measured beside */
  const char *work;
  nmt_level level; /* with tracking off, the rival is glibc */
  bool with_statuses;
  double target_ratio; /* 0: none */
  double (*round)(struct side *side);
  size_t range_count; /* a multiple of COMMITS_PER_ROUND */
} rows[] = {
    {"jdk28", "malloc and free, tracking off", NMT_LEVEL_OFF, .target_ratio = 1.1,
     churn_on_one_thread},
    {"jdk28", "the same, returning statuses", NMT_LEVEL_OFF, true, .round = churn_on_one_thread},
    {"jdk28", "summary level, one thread", NMT_LEVEL_SUMMARY, .target_ratio = 0.7,
     churn_on_one_thread},
    {"jdk28", "summary level, two threads on one tag", NMT_LEVEL_SUMMARY, .target_ratio = 0.45,
     churn_on_two_threads},
    {"jdk28", "detail level, four real frames", NMT_LEVEL_DETAIL, .target_ratio = 0.7,
     churn_on_one_thread},
    {"jdk28", "a commit among 10,000 ranges", NMT_LEVEL_SUMMARY, .target_ratio = 0.33,
     commit_among_ranges, 10000},
    {"jdk28", "a commit among 1,000,000 ranges", NMT_LEVEL_SUMMARY, .target_ratio = 0.33,
     commit_among_ranges, 1000000},
    {"jdk25", "a commit among 10,000 ranges, by the list's rules", NMT_LEVEL_SUMMARY,
     .target_ratio = 0.02, commit_among_ranges, 10000},
};

static int compare_doubles(const void *left, const void *right) {
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

static double median(double values[ROUNDS]) {
  qsort(values, ROUNDS, sizeof *values, compare_doubles);
  return values[ROUNDS / 2];
}

static void measure(const struct row *row, const char *jdk) {
  static struct side sides[2];
  bool against_glibc = row->level == NMT_LEVEL_OFF;
  const nmt_profile *profile = nmt_profile_find(row->profile);
  unsigned release = nmt_profile_release(profile);
  sides[0].contender = start_libnmt(profile, row->level, row->with_statuses);
  sides[1].contender = against_glibc ? start_glibc() : start_hotspot(jdk, row->level);
  for (size_t i = 0; row->range_count && i < 2; i++) scatter_ranges(&sides[i], row->range_count);

  double ratios[ROUNDS];
  for (size_t round = 0; round < ROUNDS; round++) {
    for (size_t turn = round; turn < round + 2; turn++)
      sides[turn % 2].nanoseconds[round] = row->round(&sides[turn % 2]);
    ratios[round] = sides[0].nanoseconds[round] / sides[1].nanoseconds[round];
  }
  double ratio = median(ratios);
  printf("| %s | %.0f ns | ", row->work, median(sides[0].nanoseconds));
  if (against_glibc)
    printf("glibc");
  else
    printf("JDK %u", release);
  printf(": %.0f ns | %.3g | ", median(sides[1].nanoseconds), ratio);
  if (row->target_ratio > 0)
    printf("at most %g | %s |\n", row->target_ratio, ratio <= row->target_ratio ? "yes" : "no");
  else
    printf("none | |\n");
}

static void measure_in_a_child(const struct row *row, const char *jdk) {
  pid_t child = fork();
  if (child == 0) {
    measure(row, jdk);
    _exit(fflush(stdout) != 0); /* HotSpot's destructors expect a JVM */
  }
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0)
    errx(2, "could not measure: %s", row->work);
}

int main(int argc, char **argv) {
  if (argc != 3 && argc != 4) errx(2, "usage: nmt_bench jdk25|jdk28 JDK [PART_OF_A_ROW]");
  size_t measured = 0;
  for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
    if (strcmp(rows[i].profile, argv[1]) != 0 || (argv[3] && !strstr(rows[i].work, argv[3])))
      continue;
    measure_in_a_child(&rows[i], argv[2]);
    measured++;
  }
  if (measured == 0) errx(2, "there is no such row");
  return 0;
}

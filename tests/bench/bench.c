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
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
  ROUNDS = 201,
  HEAP_STEPS = 200 * LIVE_BLOCKS,
  RANGES = 10000,
  COMMITS_PER_ROUND = 100,
  PAGE_BYTES = 4096,
  RANGE_STRIDE = 4 * PAGE_BYTES,
  SCATTER = 7919, /* a prime, so its multiples reach every range */
  MAP_BASE = 0x10000000,
};

struct side {
  struct heap_load loads[MOST_THREADS];
  struct contender contender;
  uint64_t random_state;
  double nanoseconds[ROUNDS];
};

static double now_nanoseconds(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

/* A round returns the nanoseconds that one operation took. */
static double churn_on_one_thread(struct side *side) {
  double start = now_nanoseconds();
  side->contender.churn(&side->loads[0], HEAP_STEPS);
  return (now_nanoseconds() - start) / HEAP_STEPS;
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
  double starts[MOST_THREADS], ends[MOST_THREADS];
};

static void *run_in_race(void *context) {
  struct race *race = context;
  int index = race->joined++;
  keep_to_allowed_core(&race->cores, index);
  for (race->ready++; race->ready < MOST_THREADS;) continue;
  race->starts[index] = now_nanoseconds();
  race->side->contender.churn(&race->side->loads[index], HEAP_STEPS);
  race->ends[index] = now_nanoseconds();
  return NULL;
}

/* From the first start to the last end, so that making one thread wait gains nothing. */
static double churn_on_two_threads(struct side *side) {
  struct race race = {.side = side};
  pthread_t threads[MOST_THREADS];
  sched_getaffinity(0, sizeof race.cores, &race.cores);
  for (size_t i = 0; i < MOST_THREADS; i++)
    if (pthread_create(&threads[i], NULL, run_in_race, &race) != 0) errx(2, "no thread");
  for (size_t i = 0; i < MOST_THREADS; i++) pthread_join(threads[i], NULL);
  return (race.ends[race.ends[1] > race.ends[0]] - race.starts[race.starts[1] < race.starts[0]]) /
         HEAP_STEPS;
}

/* The page at `offset` in each of `count` strides, in a scattered order from `first`. */
static void change_pages(bool (*change)(uintptr_t, size_t), size_t first, size_t count,
                         size_t offset) {
  for (size_t i = first; i < first + count; i++)
    if (!change(MAP_BASE + i * SCATTER % RANGES * RANGE_STRIDE + offset, PAGE_BYTES))
      errx(2, "a commit or uncommit failed");
}

static void scatter_ranges(const struct contender *contender) {
  if (!contender->reserve(MAP_BASE, (size_t)RANGES * RANGE_STRIDE)) errx(2, "no reservation");
  change_pages(contender->commit, 0, RANGES, 0);
}

/* The new ranges touch no others, and are uncommitted again off the clock. */
static double commit_among_ranges(struct side *side) {
  size_t first = next_random(&side->random_state) % RANGES;
  double start = now_nanoseconds();
  change_pages(side->contender.commit, first, COMMITS_PER_ROUND, RANGE_STRIDE / 2);
  double end = now_nanoseconds();
  change_pages(side->contender.uncommit, first, COMMITS_PER_ROUND, RANGE_STRIDE / 2);
  return (end - start) / COMMITS_PER_ROUND;
}

static const struct row {
  const char *work;
  nmt_level level; /* with tracking off, the rival is glibc */
  bool with_statuses;
  double target_ratio; /* 0: none */
  double (*round)(struct side *side);
  void (*prepare)(const struct contender *contender);
} rows[] = {
    {"malloc and free, tracking off", NMT_LEVEL_OFF, .target_ratio = 1.1, churn_on_one_thread},
    {"the same, returning statuses", NMT_LEVEL_OFF, true, .round = churn_on_one_thread},
    {"summary level, one thread", NMT_LEVEL_SUMMARY, .target_ratio = 0.8, churn_on_one_thread},
    {"summary level, two threads on one tag", NMT_LEVEL_SUMMARY, .target_ratio = 0.8,
     churn_on_two_threads},
    {"detail level, four real frames", NMT_LEVEL_DETAIL, .target_ratio = 1.0, churn_on_one_thread},
    {"a commit among 10,000 scattered ranges", NMT_LEVEL_SUMMARY, .target_ratio = 0.02,
     commit_among_ranges, scatter_ranges},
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
  sides[0].contender = start_libnmt(row->level, row->with_statuses);
  sides[1].contender = against_glibc ? start_glibc() : start_hotspot(jdk, row->level);
  for (size_t i = 0; row->prepare && i < 2; i++) row->prepare(&sides[i].contender);

  double ratios[ROUNDS];
  for (size_t round = 0; round < ROUNDS; round++) {
    for (size_t turn = round; turn < round + 2; turn++)
      sides[turn % 2].nanoseconds[round] = row->round(&sides[turn % 2]);
    ratios[round] = sides[0].nanoseconds[round] / sides[1].nanoseconds[round];
  }
  double ratio = median(ratios);
  printf("| %s | %.0f ns | %s: %.0f ns | %.3g | ", row->work, median(sides[0].nanoseconds),
         against_glibc ? "glibc" : "HotSpot", median(sides[1].nanoseconds), ratio);
  if (row->target_ratio > 0)
    printf("at most %g | %s |\n", row->target_ratio, ratio <= row->target_ratio ? "yes" : "no");
  else
    printf("none | |\n");
}

int main(int argc, char **argv) {
  if (argc != 2) errx(2, "usage: nmt_bench JDK_25");
  for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
    pid_t child = fork();
    if (child == 0) {
      measure(&rows[i], argv[1]);
      _exit(fflush(stdout) != 0); /* HotSpot's destructors expect a JVM */
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0)
      errx(2, "could not measure: %s", rows[i].work);
  }
  return 0;
}

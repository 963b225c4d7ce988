/* Times libnmt beside HotSpot or glibc, and prints rows of ci/bench's table.
 *
 * The two take turns in many short rounds, so a busy machine slows both alike, and each figure is
 * a median. */
#include "rounds.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 401 };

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
  double nanoseconds[2][ROUNDS];
  bool against_glibc = row->level == NMT_LEVEL_OFF;
  const nmt_profile *profile = nmt_profile_find(row->profile);
  unsigned release = nmt_profile_release(profile);
  sides[0].contender = start_libnmt(profile, row->level, row->with_statuses);
  sides[1].contender = against_glibc ? start_glibc() : start_hotspot(jdk, row->level);
  for (size_t i = 0; row->range_count && i < 2; i++) scatter_ranges(&sides[i], row->range_count);

  double ratios[ROUNDS];
  for (size_t round = 0; round < ROUNDS; round++) {
    for (size_t turn = round; turn < round + 2; turn++)
      nanoseconds[turn % 2][round] = row->round(&sides[turn % 2]);
    ratios[round] = nanoseconds[0][round] / nanoseconds[1][round];
  }
  double ratio = median(ratios);
  printf("| %s | %.0f ns | ", row->work, median(nanoseconds[0]));
  if (against_glibc)
    printf("glibc");
  else
    printf("JDK %u", release);
  printf(": %.0f ns | %.3g | ", median(nanoseconds[1]), ratio);
  if (row->target_ratio > 0)
    printf("at most %g | %s |\n", row->target_ratio, ratio <= row->target_ratio ? "yes" : "no");
  else
    printf("none | |\n");
}

int main(int argc, char **argv) {
  if (argc != 3 && argc != 4) errx(2, "usage: nmt_bench jdk25|jdk28 JDK [PART_OF_A_ROW]");
  size_t measured = 0;
  for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
    if (strcmp(rows[i].profile, argv[1]) != 0 || (argv[3] && !strstr(rows[i].work, argv[3])))
      continue;
    if (is_child_for(rows[i].work)) {
      measure(&rows[i], argv[2]);
      end_child();
    }
    measured++;
  }
  if (measured == 0) errx(2, "there is no such row");
  return 0;
}

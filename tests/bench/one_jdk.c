/* Times one JDK's tracker, for ci/bench to compare with another's. For each work it prints a line
 * for each of two sizes: the work, the size and the nanoseconds, with tabs between them.
 *
 * Other programs can only add to a round's processor time, so the figure is the fastest round. */
#include "rounds.h"

#include <err.h>
#include <math.h>
#include <stdio.h>

static void add_blocks(struct side *side, size_t count) {
  (void)side;
  hotspot_add_blocks(count);
}

static void add_regions(struct side *side, size_t count) {
  hotspot_stand_in_for_a_jvm();
  scatter_regions(side, count);
}

static const struct row {
  const char *work;
  nmt_level level;
  int rounds;
  void (*fill)(struct side *side, size_t count);
  double (*round)(struct side *side);
} rows[] = {
    {"malloc and free, tracking off", NMT_LEVEL_OFF, 100, add_blocks, churn_on_one_thread},
    {"malloc and free, summary level", NMT_LEVEL_SUMMARY, 30, add_blocks, churn_on_one_thread},
    {"malloc and free, detail level", NMT_LEVEL_DETAIL, 20, add_blocks, churn_on_one_thread},
    {"a commit", NMT_LEVEL_SUMMARY, 10, scatter_ranges, commit_among_ranges},
    {"a detail baseline", NMT_LEVEL_DETAIL, 3, add_regions, take_baseline},
};

/* Not inlined, so that HotSpot finds four frames above its malloc. */
__attribute__((noinline)) static void measure(const struct row *row, const char *jdk,
                                              size_t count) {
  static struct side side;
  side.contender = start_hotspot(jdk, row->level);
  row->fill(&side, count);
  double fastest = INFINITY;
  for (int round = 0; round < row->rounds; round++) {
    double nanoseconds = row->round(&side);
    if (nanoseconds < fastest) fastest = nanoseconds;
  }
  printf("%s\t%zu\t%.2f\n", row->work, count, fastest);
}

int main(int argc, char **argv) {
  static const size_t counts[] = {1000, 10000};
  if (argc != 2) errx(2, "usage: nmt_bench_jdk JDK");
  for (const struct row *row = rows; row < rows + sizeof rows / sizeof *rows; row++) {
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
      if (!is_child_for(row->work)) continue;
      measure(row, argv[1], counts[i]);
      end_child();
    }
  }
  return 0;
}

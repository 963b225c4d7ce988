/* The timed pieces of work. A round returns the nanoseconds that one operation took. */
#ifndef BENCH_ROUNDS_H
#define BENCH_ROUNDS_H

#include "contenders.h"

struct side {
  struct heap_load loads[MOST_THREADS];
  struct contender contender;
  size_t range_count, commits_made;
  uint32_t *order; /* of the ranges */
};

double churn_on_one_thread(struct side *side);
double churn_on_two_threads(struct side *side);

/* The count is a multiple of 100. */
void scatter_ranges(struct side *side, size_t count);
double commit_among_ranges(struct side *side);

/* For HotSpot alone. */
void scatter_regions(struct side *side, size_t count);
double take_baseline(struct side *side);

/* HotSpot's level can be set only once, so each row has its own process. This forks, and returns
 * false in the parent once the child has called end_child. */
bool is_child_for(const char *work);
_Noreturn void end_child(void);

#endif

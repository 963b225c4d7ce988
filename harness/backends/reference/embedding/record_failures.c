/* `fail-every-record` and `fail-records`: a step with each of the tracker's own allocations
 * failing. */
#include "backends/reference/reference_calls.h"

enum { MOST_RESTARTS = 100 }; /* or a leak would never end */

/* NULL if the try that lacked its `nth` record did as it must. */
static char *describe_bad_try(struct backend *backend, const struct step *step,
                              const struct step_result *result, size_t nth,
                              const struct all_figures *before) {
  if (result->status != NMT_ERR_OUT_OF_MEMORY || (step->printed && step->printed->len > 0))
    return g_strdup_printf("the tracker went on without its record number %zu", nth);
  char *moved = describe_moved_figure(backend, before);
  return moved ? moved : describe_broken_invariant(backend);
}

struct step_result call_past_every_failure(struct backend *backend, struct record_heap *records,
                                           const struct step *step,
                                           struct step_result (*call)(struct backend *backend,
                                                                      const struct step *step)) {
  struct all_figures before;
  read_all_figures(backend, &before);
  for (size_t nth = 1, restarts = 0;;) {
    size_t held = records->live_bytes;
    records->calls_until_failure = nth;
    struct step_result result = call(backend, step);
    bool got_all = records->calls_until_failure > 0;
    records->calls_until_failure = 0;
    if (got_all || result.end != STEP_DONE) return result;
    g_free(result.detail);
    char *problem = describe_bad_try(backend, step, &result, nth, &before);
    if (problem) return step_misbehaved(problem);
    /* A table that has grown stays so, and the later records then come sooner. */
    nth = records->live_bytes != held && restarts++ < MOST_RESTARTS ? 1 : nth + 1;
  }
}

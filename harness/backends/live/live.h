/* A running JVM as a backend. Each `java` line starts one, under the audit. */
#ifndef SCN_LIVE_LIVE_H
#define SCN_LIVE_LIVE_H

#include "replay/backend.h"
#include "replay/outcome.h"

struct live_jdk {
  const char *home, *library;
  const char *loader; /* of the C runtime that the library needs, or NULL for the machine's own */
  const nmt_profile *profile;
  double time_limit_seconds; /* for each line */
  bool keeps_details;        /* in the outcome */
};

/* Thread-safe. */
struct outcome *replay_live(const struct live_jdk *jdk, const struct scenario *scenario);

/* report_figures.c */
struct step_result figure_of_tag(const nmt_report *summary, nmt_tag tag, nmt_figure figure);

/* The sum over the tag's sites that have the frames of `site`, one after another. A frame of a
 * scenario matches each function whose name contains it. */
struct step_result figure_of_sites(const nmt_report *detail, nmt_tag tag, nmt_figure figure,
                                   const struct scenario *scenario, const nmt_stack *site);

#endif

/* A time limit that a busy machine does not bring any closer. */
#ifndef SCN_LIVE_DEADLINE_H
#define SCN_LIVE_DEADLINE_H

#include <glib.h>
#include <stdbool.h>
#include <stdlib.h>

struct deadline {
  gint64 start;
  double seconds;
};

static inline struct deadline deadline_in(double seconds) {
  return (struct deadline){g_get_monotonic_time(), seconds};
}

/* The limit is stretched by the number of tasks that want each core. */
static inline bool has_passed(struct deadline deadline) {
  double elapsed = (double)(g_get_monotonic_time() - deadline.start) / G_TIME_SPAN_SECOND, load = 0;
  if (elapsed < deadline.seconds) return false;
  getloadavg(&load, 1);
  return elapsed >= deadline.seconds * load / g_get_num_processors();
}

#endif

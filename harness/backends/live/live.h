/* A running JVM as a backend. Each `java` line starts one, under the audit. */
#ifndef SCN_LIVE_LIVE_H
#define SCN_LIVE_LIVE_H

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

#endif

/* A real libjvm.so, ready to replay scenarios on.
 *
 * The library is never loaded into this process. A server process loads it once, and forks a child
 * with a time limit for each scenario. */
#ifndef SCN_HOTSPOT_PROCESS_JVM_H
#define SCN_HOTSPOT_PROCESS_JVM_H

#include "replay/outcome.h"

#define HANG_KIND "hang" /* of the failure, when the time limit ends a replay */

enum { DEFAULT_TIME_LIMIT_SECONDS = 30 };

struct jvm_options {
  unsigned servers;            /* how many threads may replay at once; default 1 */
  unsigned time_limit_seconds; /* for each scenario; 0 is the default */
  bool keeps_details;          /* in the outcome of a live scenario */
};

/* `path` is a JDK home, a conda prefix, a java binary or a libjvm.so. Says on standard error when
 * the build is not the one that its profile describes. It forks, so call it before starting
 * threads. `options` may be NULL. */
struct jvm *jvm_open(const char *path, const struct jvm_options *options, GError **error);
/* Accepts NULL. */
void jvm_close(struct jvm *jvm);
typedef struct jvm jvm_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(jvm_t, jvm_close)

/* Not while another thread replays. */
void jvm_set_time_limit(struct jvm *jvm, double seconds);

/* As it was given to jvm_open. */
const char *jvm_path(const struct jvm *jvm);
/* Such as "JDK 21.0.4", or "JDK 25.0.2 debug". */
const char *jvm_label(const struct jvm *jvm);
/* The names of all its tags, up to a NULL. */
const char *const *jvm_tags(const struct jvm *jvm);
/* The nearest one. */
const nmt_profile *jvm_profile(const struct jvm *jvm);
/* Whether it is a fastdebug or slowdebug build. */
bool jvm_has_asserts(const struct jvm *jvm);

/* Why it can run no live scenario, or NULL. */
const char *jvm_why_not_live(const struct jvm *jvm);

/* A crash, a fatal error or a hang is a failure in the outcome. Thread-safe. */
struct outcome *jvm_replay(struct jvm *jvm, const struct scenario *scenario);

#endif

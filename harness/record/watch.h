/* The audit of one JVM that the caller starts and reaps itself. It runs on a thread of its own and
 * touches no signal, so a process may have several. */
#ifndef SCN_RECORD_WATCH_H
#define SCN_RECORD_WATCH_H

#include "record/findings.h"

struct watch;

/* NULL, with an error, if this scn has no recorder. */
struct watch *watch_open(GError **error);
/* On the thread that opened it, once the JVM has ended. Accepts NULL. */
void watch_free(struct watch *watch);
typedef struct watch watch_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(watch_t, watch_free)

/* Takes `environment`, and returns it with what the JVM needs to be watched. */
GStrv watch_environment(const struct watch *watch, GStrv environment);
/* `child` must not be reaped before watch_finish. */
void watch_follow(struct watch *watch, pid_t child);

/* Checks the laws now, and returns once each difference is judged: at once in a healthy JVM. */
void watch_look(struct watch *watch);
/* The report in this reply, if it has one, must add up. */
void watch_take_report(struct watch *watch, const char *reply);

/* Waits for the child's end. The findings belong to the watch. NULL if the audit itself failed,
 * or the JVM started up with its tracker off. One that refused to start just has none. */
const GPtrArray *watch_finish(struct watch *watch, GError **error);

#endif

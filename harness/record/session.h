/* One run of a command whose first JVM is followed, as a series of events. */
#ifndef SCN_RECORD_SESSION_H
#define SCN_RECORD_SESSION_H

#include "record/calls.h"

enum live_event_kind {
  LIVE_CALL,
  LIVE_NOTICE,
  LIVE_FIGURES, /* the JVM's own, after all the calls so far */
  LIVE_IDLE,    /* all that the JVM has sent is read */
  /* For an audit, the JVM takes a summary now and then. Its thread waits at these three. */
  LIVE_BEFORE_PROBE,
  LIVE_AFTER_PROBE,
  LIVE_LAST_PROBE, /* in place of LIVE_AFTER_PROBE, as the JVM starts to shut down */
  LIVE_EXIT,       /* the process has called exit, and waits */
};

struct live_event {
  enum live_event_kind kind;
  struct tracker_call call;
  struct notice notice;
  const struct live_figures *figures; /* until the next of its kind */
};

struct session;

struct session *session_open(enum purpose purpose, GError **error);
/* On the thread that opened it. Accepts NULL. Calls and their sites last until here. */
void session_free(struct session *session);
typedef struct session session_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(session_t, session_free)

/* Takes `environment`, and returns the one to start the command with. */
GStrv session_environment(const struct session *session, GStrv environment);
/* The session never reaps `child`. `name` is for errors, and is not copied. */
void session_set_command(struct session *session, pid_t child, const char *name);

/* Returns once a JVM is hooked. */
bool session_next_jvm(struct session *session, GError **error);
const struct build *session_jvm(const struct session *session);

/* False once the command has ended and all is read. A thread that waits at an event goes on with
 * the next call of this. */
bool session_next(struct session *session, struct live_event *event);
/* While this is set, a thread that waits at a probe or at the exit does not go on. */
void session_hold_jvm(struct session *session, bool holds);

/* From any thread: brings the next LIVE_IDLE forward. */
void session_wake(struct session *session);
/* Lets the JVM go on alone. */
void session_close(struct session *session);

/* False, with an error, if the JVM sent no figures with tracking on. */
bool session_saw_tracking(const struct session *session, GError **error);

#endif

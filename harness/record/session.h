/* One run of a command, whose JVMs are followed one at a time, as a series of events. */
#ifndef SCN_RECORD_SESSION_H
#define SCN_RECORD_SESSION_H

#include "record/calls.h"

enum live_event_kind {
  LIVE_CALL,
  LIVE_NOTICE,
  LIVE_FIGURES, /* the JVM's own, after all the calls so far */
  LIVE_IDLE,    /* all that the JVM has sent is read */
  LIVE_EXIT,    /* the process has called exit, and waits */
};

struct live_event {
  enum live_event_kind kind;
  struct tracker_call call;
  struct notice notice;
  const struct live_figures *figures; /* until the next of its kind */
};

struct seen_jvm {
  pid_t pid;
  unsigned number; /* from 1, as they started; 0 for one that the followed JVM started */
  char *command;
  bool was_followed;
  char *remark; /* why it was not followed, or not to its end; else NULL */
};

struct session;

enum { EVERY_JVM = 0 };
/* `number` is that of the one JVM to follow, or EVERY_JVM. */
struct session *session_open(enum purpose purpose, unsigned number, GError **error);
/* On the thread that opened it. Accepts NULL. */
void session_free(struct session *session);
typedef struct session session_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(session_t, session_free)

/* Takes `environment`, and returns the one to start the command with. */
GStrv session_environment(const struct session *session, GStrv environment);
/* The session never reaps `child`. `name` is for errors, and is not copied. */
void session_set_command(struct session *session, pid_t child, const char *name);

/* Returns once another JVM is hooked, which ends the last one's calls and sites. False at the
 * command's end, or if the first cannot be hooked; with an error unless a JVM was followed. */
bool session_next_jvm(struct session *session, GError **error);
const struct build *session_jvm(const struct session *session);

/* False once the JVM or the command has ended and all is read. A thread that waits at an event
 * goes on with the next call of this. */
bool session_next(struct session *session, struct live_event *event);
/* While this is set, a thread that waits at a probe or at the exit does not go on. */
void session_hold_jvm(struct session *session, bool holds);
/* From any thread: brings the next LIVE_IDLE forward. */
void session_wake(struct session *session);

/* False, with an error, if the JVM sent no figures with tracking on. */
bool session_saw_tracking(const struct session *session, GError **error);
enum { NEVER_TRACKED = 1 }; /* the code of that error */

/* Lets this JVM and all later ones go on alone, and returns once the command has ended. */
void session_finish(struct session *session);
/* Of struct seen_jvm. */
const GPtrArray *session_seen_jvms(const struct session *session);
/* The one that is being followed, or was last. */
const struct seen_jvm *session_followed_jvm(const struct session *session);

/* child.c */
bool child_start(struct session *session, char **command, GError **error);
/* Finishes the session, and returns the command's status as a shell gives it: 128 and the number,
 * after a signal. */
int child_finish(struct session *session);

/* Whether the status is that of SIGHUP, SIGINT or SIGTERM, and scn was sent that signal. */
bool child_was_stopped(int status);

#endif

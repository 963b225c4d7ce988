/* Starts the user's command in a session, and passes signals on to it. One at a time. */
#ifndef SCN_RECORD_CHILD_H
#define SCN_RECORD_CHILD_H

#include "record/session.h"

/* 0 after an error. */
pid_t child_start(struct session *session, char **command, GError **error);
/* Waits for its end, and returns its status as a shell gives it: 128 and the number, after a
 * signal. */
int child_finish(pid_t pid);

/* Whether scn was sent a signal that asks a program to end. */
bool child_was_interrupted(void);

#endif

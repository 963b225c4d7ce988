/* Starts the user's command in a session, and passes signals on to it. Once in a process. */
#ifndef SCN_RECORD_CHILD_H
#define SCN_RECORD_CHILD_H

#include "record/session.h"

bool child_start(struct session *session, char **command, GError **error);
/* Finishes the session, and returns the command's status as a shell gives it: 128 and the number,
 * after a signal. */
int child_finish(struct session *session);

/* Whether the status is that of SIGHUP, SIGINT or SIGTERM, and scn was sent that signal. */
bool child_was_stopped(int status);

#endif

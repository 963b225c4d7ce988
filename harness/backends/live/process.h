/* The process of a live JVM. */
#ifndef SCN_LIVE_PROCESS_H
#define SCN_LIVE_PROCESS_H

#include "backends/live/deadline.h"
#include "backends/live/scratch.h"

struct process {
  GPid pid;
  int socket;  /* the other end is its standard input */
  int console; /* a file with its standard output and error */
  struct deadline deadline;
  bool has_ended;
  int status; /* as a shell gives it */
};

/* It runs in the scratch folder, and is killed if the calling thread ends. */
struct process *process_start(char **command, char **environment, const struct scratch *scratch,
                              struct deadline deadline, GError **error);
/* Kills it if it still runs. Its pid stays taken until here. */
void process_free(struct process *process);

bool process_has_ended(struct process *process);
/* Closes its input, and waits for its end. False at the deadline. */
bool process_await_end(struct process *process);
/* With the processes that it started. */
void process_kill(struct process *process);
/* The caller frees it. */
char *process_output(const struct process *process);

/* Sends `request` to the workload, and waits until that is done. False at the process's end or at
 * the deadline. */
bool process_ask_workload(const struct process *process, const char *request);
/* Appends the reply to a diagnostic command, as jcmd would print it. False likewise. */
bool process_jcmd(struct process *process, const char *command, GString *reply);

#endif

/* The process of a live JVM: its time limit, its folder and its command. */
#ifndef SCN_LIVE_PROCESS_H
#define SCN_LIVE_PROCESS_H

#include "backends/live/live.h"
#include "support/cli.h"

#include <stdlib.h>

/* A time limit that a busy machine does not bring any closer. */
struct deadline {
  gint64 start;
  double seconds;
};

static inline struct deadline deadline_in(double seconds) {
  return (struct deadline){g_get_monotonic_time(), seconds};
}

/* The limit is stretched by the number of tasks that want each core. */
static inline bool has_passed(struct deadline deadline) {
  double elapsed = seconds_since(deadline.start), load = 0;
  if (elapsed < deadline.seconds) return false;
  getloadavg(&load, 1);
  return elapsed >= deadline.seconds * load / g_get_num_processors();
}

/* scratch.c */
struct scratch {
  char *folder;
  GPid remover;
  int lease; /* nothing is removed while a process has this descriptor open */
};

bool scratch_open(struct scratch *scratch, GError **error);
/* Also removes this file, which lies elsewhere. */
void scratch_adopt(const struct scratch *scratch, const char *path);
/* Returns once all is removed. Accepts one that did not open. */
void scratch_close(struct scratch *scratch);

/* process.c */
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

/* launcher.c */
/* Links the workload into the folder. It is compiled once, into the user's cache. */
bool provide_workload(const struct live_jdk *jdk, const struct scratch *scratch, GError **error);

/* The caller frees both. The environment has a fixed locale, and no variable that adds options. */
GStrv launcher_command(const struct live_jdk *jdk, const struct scenario *scenario,
                       const struct op *java);
GStrv launcher_environment(void);

#endif

/* Starts the user's command in a session, and passes signals on to it. Once in a process. */
#include "record/procfs.h"
#include "record/session.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

static const int passed_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};

/* Nothing tells scn whether a signal was for it alone or for its whole process group, in which case
 * the command has it already. So an idle `cat` is in the group, and keeps such signals pending. */
struct witness {
  pid_t pid; /* 0 if it could not be started */
  int input; /* it ends when this closes, as it does if scn is killed */
};

static struct {
  pid_t pid;
  sigset_t passed;
  GThread *relay;
  struct witness witness;
  atomic_bool has_ended, was_sent[NSIG];
} child;

/* It inherits scn's mask, in which the passed signals are blocked. */
static struct witness start_witness(void) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0) return (struct witness){0, -1};
  struct witness witness = {0, ends[1]};
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, ends[0], STDIN_FILENO);
  posix_spawnp(&witness.pid, "cat", &files, NULL, (char *[]){"cat", NULL}, environ);
  posix_spawn_file_actions_destroy(&files);
  close(ends[0]);
  return witness;
}

static void end_witness(struct witness witness) {
  close(witness.input);
  if (witness.pid) waitpid(witness.pid, NULL, 0);
}

static void *relay_signals(G_GNUC_UNUSED void *nothing) {
  uint64_t sent_to_group = 0; /* a bit for each signal that scn has yet to take */
  for (int number = 0; sigwait(&child.passed, &number) == 0;) {
    child.was_sent[number] = true;
    if (child.has_ended) break;
    struct witness old = child.witness;
    child.witness = start_witness();
    sent_to_group |= procfs_status_number(old.pid, "ShdPnd", 16);
    end_witness(old);
    uint64_t bit = UINT64_C(1) << (number - 1);
    if (!(sent_to_group & bit) || getpgid(child.pid) != getpgrp()) kill(child.pid, number);
    sent_to_group &= ~bit;
  }
  return NULL;
}

/* The command starts with the signal mask and the ignored signals that scn was given. */
bool child_start(struct session *session, char **command, GError **error) {
  sigset_t original;
  sigemptyset(&child.passed);
  for (size_t i = 0; i < G_N_ELEMENTS(passed_signals); i++)
    sigaddset(&child.passed, passed_signals[i]);
  sigprocmask(SIG_BLOCK, &child.passed, &original);
  signal(SIGCHLD, SIG_DFL); /* if it is ignored, there is no exit status to wait for */
  child.witness = start_witness();
  g_auto(GStrv) environment = session_environment(session, g_get_environ());
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &original);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  int failure = posix_spawnp(&child.pid, command[0], NULL, &attributes, command, environment);
  posix_spawnattr_destroy(&attributes);
  if (failure) {
    end_witness(child.witness);
    return set_error(error, "scn: cannot run %s: %s", command[0], g_strerror(failure));
  }
  signal(SIGXFSZ, SIG_IGN); /* a write past `ulimit -f` then fails, and scn can say so */
  session_set_command(session, child.pid, command[0]);
  child.relay = g_thread_new("relay", relay_signals, NULL);
  return true;
}

int child_finish(struct session *session) {
  session_finish(session);
  child.has_ended = true;
  kill(getpid(), SIGUSR1); /* wakes the relay */
  g_thread_join(child.relay);
  end_witness(child.witness);
  int status = 0;
  waitpid(child.pid, &status, 0);
  return WIFSIGNALED(status) ? SIGNALLED_STATUS + WTERMSIG(status) : WEXITSTATUS(status);
}

bool child_was_stopped(int status) {
  int number = status - SIGNALLED_STATUS;
  sigset_t pending; /* a signal to the group can end the command before the relay has taken it */
  sigpending(&pending);
  return (number == SIGHUP || number == SIGINT || number == SIGTERM) &&
         (child.was_sent[number] || sigismember(&pending, number));
}

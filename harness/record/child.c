#include "record/child.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIGNALLED_STATUS = 128 };

static const int passed_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
static volatile sig_atomic_t receiver, was_interrupted;

static void pass_signal(int number, siginfo_t *info, G_GNUC_UNUSED void *context) {
  int interrupted_errno = errno;
  if (number == SIGHUP || number == SIGINT || number == SIGTERM) was_interrupted = true;
  /* A terminal has sent its signal to the command too. */
  if (info->si_code != SI_KERNEL && receiver) kill(receiver, number);
  errno = interrupted_errno;
}

/* The command starts with the signal mask and the ignored signals that scn was given. */
pid_t child_start(struct session *session, char **command, GError **error) {
  g_auto(GStrv) environment = session_environment(session, g_get_environ());
  pid_t pid = 0;
  sigset_t passed, original;
  sigemptyset(&passed);
  for (size_t i = 0; i < G_N_ELEMENTS(passed_signals); i++) sigaddset(&passed, passed_signals[i]);
  sigprocmask(SIG_BLOCK, &passed, &original);
  signal(SIGCHLD, SIG_DFL); /* if it is ignored, there is no exit status to wait for */
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &original);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  int failure = posix_spawnp(&pid, command[0], NULL, &attributes, command, environment);
  posix_spawnattr_destroy(&attributes);
  if (!failure) {
    receiver = pid;
    session_set_command(session, pid, command[0]);
    struct sigaction action = {.sa_sigaction = pass_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
    for (size_t i = 0; i < G_N_ELEMENTS(passed_signals); i++)
      sigaction(passed_signals[i], &action, NULL);
  }
  sigprocmask(SIG_SETMASK, &original, NULL);
  if (failure)
    g_set_error(error, SCN_ERROR, 0, "scn: cannot run %s: %s", command[0], g_strerror(failure));
  return failure ? 0 : pid;
}

int child_finish(pid_t pid) {
  int status = 0;
  waitpid(pid, &status, 0);
  receiver = 0;
  return WIFSIGNALED(status) ? SIGNALLED_STATUS + WTERMSIG(status) : WEXITSTATUS(status);
}

bool child_was_interrupted(void) { return was_interrupted; }

#include "backends/live/process.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

/* HotSpot uses /tmp for both, whatever TMPDIR says. */
#define ATTACH_SOCKET "/tmp/.java_pid%d"
#define COUNTERS_FILE "/tmp/hsperfdata_%s/%d"

enum { PAUSE_MICROSECONDS = 2000, POLL_MILLISECONDS = 200, LEASE_DESCRIPTOR = 3 };

static void confine(G_GNUC_UNUSED void *unused) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  setrlimit(RLIMIT_CORE, &(struct rlimit){0});
}

struct process *process_start(char **command, char **environment, const struct scratch *scratch,
                              struct deadline deadline, GError **error) {
  int ends[2] = {-1, -1}, console = memfd_create("scn-console", MFD_CLOEXEC);
  GPid pid = 0;
  if (console < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    set_error(error, "%s cannot be started: %s", command[0], g_strerror(errno));
  else
    g_spawn_async_with_pipes_and_fds(scratch->folder, (const char *const *)command,
                                     (const char *const *)environment, G_SPAWN_DO_NOT_REAP_CHILD,
                                     confine, NULL, ends[1], console, console, &scratch->lease,
                                     &(int){LEASE_DESCRIPTOR}, 1, &pid, NULL, NULL, NULL, error);
  close(ends[1]);
  if (!pid) {
    close(ends[0]);
    close(console);
    return NULL;
  }
  g_autofree char *attach_socket = g_strdup_printf(ATTACH_SOCKET, pid);
  g_autofree char *unready_socket = g_strconcat(attach_socket, ".tmp", NULL);
  g_autofree char *counters = g_strdup_printf(COUNTERS_FILE, g_get_user_name(), pid);
  scratch_adopt(scratch, attach_socket);
  scratch_adopt(scratch, unready_socket);
  scratch_adopt(scratch, counters);
  struct process *process = g_new(struct process, 1);
  *process =
      (struct process){.pid = pid, .socket = ends[0], .console = console, .deadline = deadline};
  return process;
}

void process_free(struct process *process) {
  process_kill(process);
  waitpid(process->pid, NULL, 0);
  close(process->socket);
  close(process->console);
  g_free(process);
}

static bool look_for_end(struct process *process, int options) {
  siginfo_t end = {0};
  if (waitid(P_PID, (id_t)process->pid, &end, WEXITED | WNOWAIT | options) == 0 && !end.si_pid)
    return false;
  process->status = end.si_status + (end.si_code == CLD_EXITED ? 0 : SIGNALLED_STATUS);
  return process->has_ended = true;
}

bool process_has_ended(struct process *process) { return look_for_end(process, WNOHANG); }

void process_kill(struct process *process) {
  kill(-process->pid, SIGKILL);
  look_for_end(process, 0);
}

/* The bytes that came, or 0 at the end of the input, or -1 at the deadline. */
static ssize_t receive(int socket, struct deadline deadline, char *buffer, size_t room) {
  while (!has_passed(deadline)) {
    if (poll(&(struct pollfd){socket, POLLIN, 0}, 1, POLL_MILLISECONDS) <= 0) continue;
    ssize_t bytes = read(socket, buffer, room);
    return MAX(bytes, 0);
  }
  return -1;
}

/* False, with no pause, once there is nothing more to wait for. */
static bool pause_while_running(struct process *process) {
  if (process_has_ended(process) || has_passed(process->deadline)) return false;
  g_usleep(PAUSE_MICROSECONDS);
  return true;
}

bool process_await_end(struct process *process) {
  shutdown(process->socket, SHUT_WR);
  while (receive(process->socket, process->deadline, &(char){0}, 1) > 0) continue;
  while (pause_while_running(process)) continue;
  return process->has_ended;
}

char *process_output(const struct process *process) {
  g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(process->console, FALSE, NULL);
  gsize bytes = file ? g_mapped_file_get_length(file) : 0;
  return g_utf8_make_valid(bytes ? g_mapped_file_get_contents(file) : "", (gssize)bytes);
}

bool process_ask_workload(const struct process *process, const char *request) {
  send(process->socket, request, strlen(request), MSG_NOSIGNAL);
  return receive(process->socket, process->deadline, &(char){0}, 1) > 0;
}

/* The listener starts beside the workload, so it may not be there yet. -1 if it never is. */
static int connect_to_listener(struct process *process) {
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  g_snprintf(address.sun_path, sizeof address.sun_path, ATTACH_SOCKET, process->pid);
  do {
    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connect(connection, (struct sockaddr *)&address, sizeof address) == 0) return connection;
    close(connection);
  } while (pause_while_running(process));
  return -1;
}

/* A request is the protocol's version, an operation and three arguments, each ended by a NUL. The
 * reply is a line with a result code, which jcmd does not print, and then the text. */
bool process_jcmd(struct process *process, const char *command, GString *reply) {
  int connection = connect_to_listener(process);
  if (connection < 0) return false;
  g_autoptr(GString) message = g_string_new(NULL);
  const char *const parts[] = {"1", "jcmd", command, "", ""};
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
    g_string_append_c(g_string_append(message, parts[i]), '\0');
  send(connection, message->str, message->len, MSG_NOSIGNAL);

  g_string_truncate(message, 0);
  char buffer[BUFSIZ];
  ssize_t bytes = 0;
  while ((bytes = receive(connection, process->deadline, buffer, sizeof buffer)) > 0)
    g_string_append_len(message, buffer, bytes);
  close(connection);
  const char *code_end = strchr(message->str, '\n');
  if (bytes < 0 || !code_end) return false;
  g_string_append(reply, code_end + 1);
  return true;
}

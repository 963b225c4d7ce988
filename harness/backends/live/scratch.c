/* The folder that a live scenario's JVMs run in. A process of its own removes it, with whatever
 * else they leave, once scn and the JVMs have let go: also if scn is killed. */
#include "backends/live/process.h"

#include <errno.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Out of reach of the Ctrl-C or the time-out that ends scn. */
static void leave_group(G_GNUC_UNUSED void *unused) { setpgid(0, 0); }

bool scratch_open(struct scratch *scratch, GError **error) {
  /* xargs collects names up to the end of its input. */
  static const char *const remover[] = {"xargs", "-0", "rm", "-rf", "--", NULL};
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return set_error(error, "no socket can be made: %s", g_strerror(errno));
  scratch->lease = ends[0];
  bool has_started = g_spawn_async_with_fds(
      NULL, (char **)remover, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, leave_group,
      NULL, &scratch->remover, ends[1], -1, -1, error);
  close(ends[1]);
  if (!has_started) {
    close(scratch->lease);
    return false;
  }
  g_autofree char *folder = g_dir_make_tmp("scn-live-XXXXXX", error);
  if (!folder) return false;
  scratch->folder = g_canonicalize_filename(folder, NULL);
  scratch_adopt(scratch, scratch->folder);
  return true;
}

void scratch_adopt(const struct scratch *scratch, const char *path) {
  send(scratch->lease, path, strlen(path) + 1, MSG_NOSIGNAL);
}

void scratch_close(struct scratch *scratch) {
  if (!scratch->remover) return;
  shutdown(scratch->lease, SHUT_WR);
  close(scratch->lease);
  waitpid(scratch->remover, NULL, 0);
  g_free(scratch->folder);
}

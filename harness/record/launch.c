#include "record/launch.h"

#include "support/paths.h"

#include <errno.h>
#include <sys/shm.h>
#include <unistd.h>

enum { DOZE_NANOSECONDS = 10 * 1000 * 1000 };

static bool fail(GError **error, const char *problem, const char *path) {
  return set_error(error, "scn: %s%s: %s", problem, path, g_strerror(errno));
}

/* The name must outlast a killed scn, or ld.so complains in each later command of a script.
 * LD_PRELOAD cannot hold a blank or a colon, so such a path gets a link. */
static bool name_recorder(struct launch *launch, GError **error) {
  g_autofree char *path = own_file_path("scn-recorder.so");
  if (access(path, R_OK) != 0)
    return fail(error, "cannot open the part of scn that goes into a JVM, ", path);
  char *name = launch->channel->recorder_path;
  g_strlcpy(name, path, PATH_MAX);
  if (!strpbrk(path, " :$")) return true;
  launch->link_folder = g_dir_make_tmp("scn-XXXXXX", error);
  if (!launch->link_folder) return false;
  g_snprintf(name, PATH_MAX, "%s/%s", launch->link_folder, basename(path));
  return symlink(path, name) == 0 || fail(error, "cannot make the link ", name);
}

/* Its holder's death shows to the next that tries it. */
static void init_shared_lock(pthread_mutex_t *lock) {
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
  pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
  pthread_mutex_init(lock, &attributes);
  pthread_mutexattr_destroy(&attributes);
}

bool launch_open(struct launch *launch, GError **error) {
  *launch = (struct launch){.channel_id = shmget(IPC_PRIVATE, sizeof *launch->channel, 0600)};
  void *memory = launch->channel_id < 0 ? (void *)-1 : shmat(launch->channel_id, NULL, 0);
  if (memory == (void *)-1) return fail(error, "cannot make memory to share with the JVM", "");
  shmctl(launch->channel_id, IPC_RMID, NULL); /* Linux keeps it until its last user has gone */
  launch->channel = memory;
  init_shared_lock(&launch->channel->door);
  init_shared_lock(&launch->channel->scn_lives);
  pthread_mutex_lock(&launch->channel->scn_lives);
  sem_init(&launch->channel->bell, true, 0);
  return name_recorder(launch, error);
}

void launch_clear(struct launch *launch) {
  if (!launch->channel) return;
  if (launch->link_folder) {
    unlink(launch->channel->recorder_path);
    rmdir(launch->link_folder);
    g_free(launch->link_folder);
  }
  pthread_mutex_unlock(&launch->channel->scn_lives);
  shmdt(launch->channel);
}

GStrv launch_environment(const struct launch *launch, GStrv environment) {
  g_autofree char *id = g_strdup_printf("%d", launch->channel_id);
  g_autofree char *preloads = g_strjoin(":", launch->channel->recorder_path,
                                        g_environ_getenv(environment, "LD_PRELOAD"), NULL);
  environment = g_environ_setenv(environment, CHANNEL_VARIABLE, id, TRUE);
  return g_environ_setenv(environment, "LD_PRELOAD", preloads, TRUE);
}

void launch_doze(struct launch *launch) {
  const long second = 1000L * 1000 * 1000;
  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_nsec += DOZE_NANOSECONDS;
  deadline.tv_sec += deadline.tv_nsec / second;
  deadline.tv_nsec %= second;
  sem_timedwait(&launch->channel->bell, &deadline);
  while (sem_trywait(&launch->channel->bell) == 0) continue;
}

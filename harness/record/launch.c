#include "record/launch.h"

#include "support/own_files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

enum { DOZE_NANOSECONDS = 10 * 1000 * 1000 };

static int open_recorder(GError **error) {
  g_autofree char *path = own_file_path("scn-recorder.so");
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    g_set_error(error, SCN_ERROR, 0,
                "scn: cannot open the part of scn that goes into a JVM, %s: %s", path,
                g_strerror(errno));
  return descriptor;
}

static bool open_channel(struct launch *launch, GError **error) {
  int descriptor = launch->channel_descriptor = memfd_create("scn-recorder", MFD_CLOEXEC);
  void *memory = MAP_FAILED;
  if (descriptor >= 0 && ftruncate(descriptor, sizeof *launch->channel) == 0)
    memory = mmap(NULL, sizeof *launch->channel, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (memory == MAP_FAILED) {
    g_set_error(error, SCN_ERROR, 0, "scn: cannot make memory to share with the JVM: %s",
                g_strerror(errno));
    return false;
  }
  launch->channel = memory;
  pthread_mutexattr_t attributes;
  pthread_mutexattr_init(&attributes);
  pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
  pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
  pthread_mutex_init(&launch->channel->scn_lives, &attributes);
  pthread_mutexattr_destroy(&attributes);
  pthread_mutex_lock(&launch->channel->scn_lives);
  sem_init(&launch->channel->bell, true, 0);
  return true;
}

/* The command inherits no descriptor, and LD_PRELOAD gets a path without blanks or colons. */
static char *path_of_descriptor(int descriptor) {
  return g_strdup_printf("/proc/%d/fd/%d", getpid(), descriptor);
}

GStrv launch_environment(const struct launch *launch, GStrv environment) {
  g_autofree char *channel = path_of_descriptor(launch->channel_descriptor);
  g_autofree char *recorder = path_of_descriptor(launch->recorder_descriptor);
  g_strlcpy(launch->channel->recorder_path, recorder, sizeof launch->channel->recorder_path);
  g_autofree char *preloads =
      g_strjoin(":", recorder, g_environ_getenv(environment, "LD_PRELOAD"), NULL);
  environment = g_environ_setenv(environment, CHANNEL_VARIABLE, channel, TRUE);
  return g_environ_setenv(environment, "LD_PRELOAD", preloads, TRUE);
}

bool launch_open(struct launch *launch, GError **error) {
  *launch = (struct launch){.channel_descriptor = -1, .recorder_descriptor = open_recorder(error)};
  return launch->recorder_descriptor >= 0 && open_channel(launch, error);
}

void launch_clear(struct launch *launch) {
  if (launch->channel) {
    pthread_mutex_unlock(&launch->channel->scn_lives);
    munmap(launch->channel, sizeof *launch->channel);
  }
  if (launch->channel_descriptor >= 0) close(launch->channel_descriptor);
  if (launch->recorder_descriptor >= 0) close(launch->recorder_descriptor);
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

/* Gets into libjvm.so as it is loaded, before any of its code has run. */
#include "record/recorder/interceptor.h"
#include "record/recorder/recorder.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/shm.h>
#include <unistd.h>

enum { EXIT_NOT_RECORDED = 2 };

struct channel *channel;
struct plan plan;

static _Noreturn void give_up(const char *step) {
  perror(step);
  _exit(EXIT_NOT_RECORDED);
}

/* NULL once scn has ended. */
static struct channel *attach_channel(const char *id_text) {
  int id = (int)strtol(id_text, NULL, 10);
  struct shmid_ds segment;
  if (shmctl(id, IPC_STAT, &segment) != 0 || segment.shm_segsz != sizeof *channel) return NULL;
  void *memory = shmat(id, NULL, 0);
  return memory == (void *)-1 ? NULL : memory;
}

static void leave_channel(void) {
  shmdt(channel);
  channel = NULL;
}

/* The program and its children get the environment that they would have had without scn. */
static void leave_environment(const char *recorder_path) {
  unsetenv(CHANNEL_VARIABLE);
  char *list = getenv("LD_PRELOAD");
  char *start = list ? strstr(list, recorder_path) : NULL;
  if (!start) return;
  const char *end = start + strlen(recorder_path);
  if (*end) end++;
  memmove(start, end, strlen(end) + 1);
  if (!*list) unsetenv("LD_PRELOAD");
}

/* The free place that is nearest to the library, as a hook's jump has a short reach. A mere hint
 * would not do: if its place is taken, Linux uses the highest gap, however far that is. */
static void *map_stubs(uintptr_t library) {
  const uintptr_t farthest = 1 << 30;
  for (uintptr_t distance = 0; distance < farthest; distance += (uintptr_t)getpagesize()) {
    void *places[] = {(void *)(library - distance), (void *)(library + distance)};
    for (size_t i = 0; i < 2; i++) {
      void *stubs = mmap(places[i], STUB_AREA_BYTES, PROT_READ,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
      if (stubs == places[i]) return stubs;
      if (stubs != MAP_FAILED) munmap(stubs, STUB_AREA_BYTES); /* qemu-user ignores the flag */
    }
  }
  give_up("scn: no place within 1G of libjvm.so is free for the recorder's stubs");
}

static enum answer ask_for_plan(const struct link_map *library, void *stubs) {
  if (pthread_mutex_lock(&channel->door) == EOWNERDEAD) pthread_mutex_consistent(&channel->door);
  if (!realpath(library->l_name, channel->library_path)) give_up(library->l_name);
  channel->load_bias = library->l_addr;
  channel->stub_area = (uintptr_t)stubs;
  channel->interceptor = (uintptr_t)interceptor;
  channel->asker = getpid();
  while (channel->asker && wait_for_scn()) continue;
  enum answer answer = channel->asker ? ANSWER_GO_ALONE : channel->answer;
  plan = channel->plan;
  pthread_mutex_unlock(&channel->door);
  return answer;
}

static void write_code(uintptr_t address, const void *code, size_t bytes) {
  size_t into_page = address % (size_t)getpagesize();
  void *page = (void *)(address - into_page);
  if (mprotect(page, into_page + bytes, PROT_READ | PROT_WRITE) != 0)
    give_up("scn: cannot write to the JVM's code");
  memcpy((void *)address, code, bytes);
  __builtin___clear_cache((char *)address, (char *)address + bytes);
  if (mprotect(page, into_page + bytes, PROT_READ | PROT_EXEC) != 0)
    give_up("scn: cannot run the JVM's changed code");
}

/* Its page stays writable, as it may hold variables too. */
static void fill_slot(uintptr_t slot, uintptr_t function) {
  if (!slot) return;
  if (mprotect((void *)(slot - slot % (size_t)getpagesize()), 1, PROT_READ | PROT_WRITE) != 0)
    give_up("scn: cannot write to the JVM's table of imports");
  *(uintptr_t *)slot = function;
}

/* A JVM that has dumped an archive leaves by _exit(0). One that has crashed gives another status.
 */
static _Noreturn void noted_exit(int status) {
  if (status == 0) end_recording();
  _exit(status);
}

static void follow_plan(void *stubs) {
  write_code((uintptr_t)stubs, plan.stubs, sizeof plan.stubs);
  for (size_t i = 0; i < plan.hook_count; i++)
    write_code(plan.hooks[i].function, plan.hooks[i].jump, plan.hooks[i].jump_bytes);
  fill_slot(plan.mmap_slot, (uintptr_t)noted_mmap);
  fill_slot(plan.munmap_slot, (uintptr_t)noted_munmap);
  fill_slot(plan.exit_slot, (uintptr_t)noted_exit);
  *(const char **)plan.level_flag = "detail"; /* a default, which the command line overrides */
  pthread_atfork(NULL, NULL, leave_channel);
  atexit(end_recording);
}

static void enter(const struct link_map *library, const char *channel_id) {
  channel = attach_channel(channel_id);
  if (!channel) return;
  leave_environment(channel->recorder_path);
  void *stubs = map_stubs(library->l_addr);
  switch (ask_for_plan(library, stubs)) {
  case ANSWER_FOLLOW_THE_PLAN: follow_plan(stubs); break;
  case ANSWER_GO_ALONE:
    munmap(stubs, STUB_AREA_BYTES);
    leave_channel();
    break;
  case ANSWER_STOP: _exit(EXIT_NOT_RECORDED); /* scn says why */
  }
}

/* The start-up code of every shared library calls this profiling hook, if anything defines it,
 * once the library is relocated and before its constructors. */
__attribute__((visibility("default"))) void __gmon_start__(void);
void __gmon_start__(void) {
  const char *channel_id = getenv(CHANNEL_VARIABLE);
  Dl_info symbol;
  struct link_map *library = NULL;
  if (!channel_id ||
      !dladdr1(__builtin_return_address(0), &symbol, (void **)&library, RTLD_DL_LINKMAP))
    return;
  if (strcmp(basename(library->l_name), "libjvm.so") == 0) enter(library, channel_id);
}

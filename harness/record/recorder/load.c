/* Gets into libjvm.so as it is loaded, before any of its code has run. */
#include "record/recorder/interceptor.h"
#include "record/recorder/recorder.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { EXIT_NOT_RECORDED = 2 };

struct channel *channel;

static _Noreturn void give_up(const char *step) {
  perror(step);
  _exit(EXIT_NOT_RECORDED);
}

static struct channel *map_channel(const char *path) {
  int descriptor = open(path, O_RDWR | O_CLOEXEC);
  if (descriptor < 0) return NULL;
  void *memory = mmap(NULL, sizeof *channel, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  close(descriptor);
  return memory == MAP_FAILED ? NULL : memory;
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

static void ask_for_plan(const struct link_map *library) {
  void *stubs = map_stubs(library->l_addr);
  if (!realpath(library->l_name, channel->library_path)) give_up(library->l_name);
  channel->jvm_pid = getpid();
  channel->load_bias = library->l_addr;
  channel->stub_area = (uintptr_t)stubs;
  channel->interceptor = (uintptr_t)interceptor;
  channel->state = CHANNEL_ASKS;
  while (channel->state == CHANNEL_ASKS) wait_for_scn();
  if (!channel_is_open()) _exit(EXIT_NOT_RECORDED); /* scn says why */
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

static void enter(const struct link_map *library, const char *channel_path) {
  struct channel *offered = map_channel(channel_path);
  if (!offered) return; /* scn has ended */
  leave_environment(offered->recorder_path);
  enum channel_state free_state = CHANNEL_FREE;
  if (!atomic_compare_exchange_strong(&offered->state, &free_state, CHANNEL_TAKEN)) {
    munmap(offered, sizeof *offered); /* an earlier JVM has it */
    return;
  }
  channel = offered;
  ask_for_plan(library);
  const struct plan *plan = &channel->plan;
  write_code(channel->stub_area, plan->stubs, sizeof plan->stubs);
  for (size_t i = 0; i < plan->hook_count; i++)
    write_code(plan->hooks[i].function, plan->hooks[i].jump, plan->hooks[i].jump_bytes);
  *(const char **)plan->level_flag = "detail"; /* a default, which the command line overrides */
  atexit(end_recording);
}

/* The start-up code of every shared library calls this profiling hook, if anything defines it,
 * once the library is relocated and before its constructors. */
__attribute__((visibility("default"))) void __gmon_start__(void);
void __gmon_start__(void) {
  const char *channel_path = getenv(CHANNEL_VARIABLE);
  Dl_info symbol;
  struct link_map *library = NULL;
  if (!channel_path ||
      !dladdr1(__builtin_return_address(0), &symbol, (void **)&library, RTLD_DL_LINKMAP))
    return;
  if (strcmp(basename(library->l_name), "libjvm.so") == 0) enter(library, channel_path);
}

/* Starts the JVM of the library that it is given, as a program that embeds one does, with 3G mapped
 * between the library and the highest free gap. It counts the stacks that cannot be unwound to
 * this program. */
#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MOST_FRAMES = 256 };

static _Thread_local bool is_watching;
static unsigned hooked_frames, cut_stacks;

/* NULL for Java's code. */
static const char *file_of(void *address) {
  Dl_info place;
  return dladdr(address, &place) ? place.dli_fname : NULL;
}

static bool lies_in(void *address, const char *file) {
  return file_of(address) && strstr(file_of(address), file);
}

/* The tracker calls this for its own records, inside hooked functions. */
void *__libc_malloc(size_t bytes);
void *malloc(size_t bytes) {
  void *frames[MOST_FRAMES];
  int count = is_watching ? backtrace(frames, MOST_FRAMES) : 0;
  if (count > 0 && file_of(frames[count - 1])) {
    cut_stacks += !lies_in(frames[count - 1], "crowded_launcher");
    for (int i = 1; i + 1 < count; i++)
      hooked_frames += lies_in(frames[i - 1], "libjvm") && !lies_in(frames[i], "libjvm") &&
                       lies_in(frames[i + 1], "libjvm");
  }
  return __libc_malloc(bytes);
}

static void *map(uintptr_t address, size_t bytes, int protection, int flags, int file,
                 off_t offset) {
  return (void *)syscall(SYS_mmap, address, bytes, (long)protection, (long)flags, (long)file,
                         offset);
}

static int fill_gap_below_jvm(struct dl_phdr_info *library, size_t size, void *context) {
  (void)size, (void)context;
  size_t page = (size_t)getpagesize();
  for (size_t i = 1; i <= 16 && strstr(library->dlpi_name, "libjvm"); i++)
    map(library->dlpi_addr - i * page, page, PROT_NONE,
        MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
  return 0;
}

/* Whether the loader leaves a gap below the library is a matter of chance. This leaves none. */
void *mmap(void *address, size_t bytes, int protection, int flags, int file, off_t offset) {
  if (!is_watching) dl_iterate_phdr(fill_gap_below_jvm, NULL);
  return map((uintptr_t)address, bytes, protection, flags, file, offset);
}

int main(int count, char **arguments) {
  enum { GAP_BYTES = 12 << 10, JNI_VERSION_1_8 = 0x10008 };
  const size_t bytes = (size_t)3 << 30;
  void *frame = NULL;
  backtrace(&frame, 1); /* loads the unwinder */
  char *crowd = mmap(NULL, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (count != 2 || crowd == MAP_FAILED) return 2;
  munmap(crowd + bytes - 2 * (size_t)GAP_BYTES, GAP_BYTES);
  void *library = dlopen(arguments[1], RTLD_NOW);
  if (!library) return 2;

  struct {
    const char *text;
    void *extra;
  } options[] = {{"-Xint", NULL}, {"-Xmx32m", NULL}, {"-XX:+UseSerialGC", NULL}};
  struct {
    int version, option_count;
    void *options;
    bool ignores_unknown;
  } settings = {JNI_VERSION_1_8, 3, options, false};
  int (*create_jvm)(void **, void **, void *) = NULL;
  *(void **)&create_jvm = dlsym(library, "JNI_CreateJavaVM");
  void *jvm = NULL, *environment = NULL;
  is_watching = true;
  if (create_jvm(&jvm, &environment, &settings) != 0) return 2;
  printf("%u frames of hooks, %u stacks cut short\n", hooked_frames, cut_stacks);
  return 0;
}

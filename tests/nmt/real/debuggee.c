/* The program that gdb.sh stops. It never mentions nmt_pp, and still gdb must find it. */
#include "tracker.h" /* so that gdb knows the locks, however libnmt was built */

#include <stdlib.h>
#include <sys/mman.h>

nmt_tracker *nmt;
void *block, *freed_block, *region, *unmapped;
static volatile int stop_count;

static __attribute__((noinline)) void stop_here(void) { stop_count++; }

/* The tracker calls its allocator with either lock held, or both. gdb waits here for both. */
static void *allocate_record(void *context, size_t bytes) {
  (void)context;
  return malloc(bytes);
}

static void *reallocate_record(void *context, void *memory, size_t bytes) {
  (void)context;
  return realloc(memory, bytes);
}

static void release_record(void *context, void *memory) {
  (void)context;
  free(memory);
}

static void check(nmt_status status) {
  if (status != NMT_OK) abort();
}

static void *take_baseline(void *unused) {
  flockfile(stderr);
  check(nmt_baseline(nmt));
  funlockfile(stderr);
  return unused;
}

int main(void) {
  nmt_options options = NMT_OPTIONS_INIT(NMT_LEVEL_DETAIL);
  options.bookkeeping = &(nmt_allocator){allocate_record, reallocate_record, release_record, NULL};
  check(nmt_tracker_create(&options, &nmt));
  check(nmt_malloc(nmt, 1576, NMT_TAG_INTERNAL, &block));
  check(nmt_malloc(nmt, 100, NMT_TAG_SYMBOL, &freed_block));
  check(nmt_os_reserve(nmt, 1 << 20, 0, NMT_TAG_GC, &region));
  check(nmt_free(nmt, freed_block));
  unmapped = mmap(NULL, 1 << 20, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  munmap(unmapped, 1 << 20);
  stop_here();

  pthread_t thread;
  pthread_create(&thread, NULL, take_baseline, NULL);
  pthread_join(thread, NULL);
  check(nmt_free(nmt, block));
  nmt_tracker_destroy(nmt);
  return 0;
}

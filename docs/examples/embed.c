/* Tracks a program's memory with libnmt, and prints what changed. */
#include <nmt/nmt.h>
#include <stdlib.h>

#define KB ((size_t)1024)
#define MB (1024 * KB)

static void check(nmt_status status) {
  if (status == NMT_OK) return;
  fprintf(stderr, "embed: %s\n", nmt_status_meaning(status));
  exit(1);
}

int main(void) {
  nmt_options options = NMT_OPTIONS_INIT(NMT_LEVEL_DETAIL);
  nmt_tracker *tracker = NULL;
  check(nmt_tracker_create(&options, &tracker));

  void *heap = NULL;
  check(nmt_os_reserve(tracker, 64 * MB, 0, NMT_TAG_JAVA_HEAP, &heap));
  check(nmt_baseline(tracker));

  void *symbols = NULL, *node = NULL;
  nmt_arena *arena = NULL;
  check(nmt_os_commit(tracker, heap, 16 * MB));
  check(nmt_malloc(tracker, 48 * KB, NMT_TAG_SYMBOL, &symbols));
  check(nmt_arena_create(tracker, NMT_TAG_COMPILER, 8 * KB, NULL, &arena));
  check(nmt_arena_allocate(arena, 200, &node));

  check(nmt_print_report(tracker, NMT_REPORT_SUMMARY_DIFF, "KB", nmt_stream_sink(stdout)));

  nmt_arena_destroy(arena);
  check(nmt_free(tracker, symbols));
  check(nmt_os_release(tracker, heap, 64 * MB));
  nmt_tracker_destroy(tracker);
  return 0;
}

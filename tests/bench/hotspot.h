/* JDK 25's own tracker, loaded into this process with none of its code changed. */
#ifndef BENCH_HOTSPOT_H
#define BENCH_HOTSPOT_H

#include <nmt/nmt.h>

enum { HOTSPOT_TAG = 5 }; /* mtGC */

struct hotspot {
  void *(*malloc)(size_t bytes, int tag);
  void (*free)(void *block);
  bool (*reserve)(uintptr_t base, size_t bytes, const nmt_stack *stack, int tag);
  bool (*commit)(uintptr_t base, size_t bytes, const nmt_stack *stack);
  bool (*uncommit)(uintptr_t base, size_t bytes);
};

/* Once in a process, at summary or detail level. Ends the program unless blocks are then really
 * tracked, at detail level with four frames. */
struct hotspot hotspot_start(const char *jdk, nmt_level level);

#endif

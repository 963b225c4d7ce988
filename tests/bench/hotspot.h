/* The tracker of JDK 25 or later, loaded into this process with none of its code changed. */
#ifndef BENCH_HOTSPOT_H
#define BENCH_HOTSPOT_H

#include <nmt/nmt.h>

struct hotspot {
  void *(*malloc)(size_t bytes, int tag);
  void (*free)(void *block);
  void (*reserve)(uintptr_t base, size_t bytes, const nmt_stack *stack, int tag);
  void (*commit)(uintptr_t base, size_t bytes, const nmt_stack *stack);
  void (*uncommit)(uintptr_t base, size_t bytes);
  int tag;                       /* the library's number for mtGC */
  const size_t *committed_bytes; /* of that tag */
};

/* Once in a process, at summary or detail level. Ends the program unless blocks are then really
 * tracked, at detail level with four frames. */
struct hotspot hotspot_start(const char *jdk, nmt_level level);

#endif

/* HotSpot's tracker, loaded into this process. None of the code that is timed is changed. */
#ifndef BENCH_HOTSPOT_H
#define BENCH_HOTSPOT_H

#include <nmt/nmt.h>

struct hotspot {
  void *(*malloc)(size_t bytes, int tag);
  void (*free)(void *block);
  void (*commit)(uintptr_t base, size_t bytes, const uintptr_t *stack);
  void (*uncommit)(uintptr_t base, size_t bytes);
  int tag;                       /* the library's number for mtGC */
  const size_t *committed_bytes; /* of that tag */
};

/* Once in a process, and before the rest. Ends the program unless blocks are then tracked as the
 * level says, at detail level with four frames. */
struct hotspot hotspot_start(const char *jdk, nmt_level level);

void hotspot_reserve(uintptr_t base, size_t bytes);
/* Each block is kept, and has a stack of its own. */
void hotspot_add_blocks(size_t count);
/* A baseline asks for the figures of metaspace. This replaces the walk of the stack too. */
void hotspot_stand_in_for_a_jvm(void);
/* At detail level. Returns the reserved bytes that the baseline has. */
size_t hotspot_take_baseline(void);

#endif

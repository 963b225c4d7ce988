#include "replay/record_heap.h"

static void *reallocate(void *context, void *memory, size_t bytes) {
  struct record_heap *heap = context;
  if (heap->calls_until_failure > 0 && --heap->calls_until_failure == 0) return NULL;
  bool is_new = !memory;
  void *record = g_try_realloc(memory, bytes);
  if (record && is_new) heap->live++;
  return record;
}

static void *allocate(void *context, size_t bytes) { return reallocate(context, NULL, bytes); }

static void release(void *context, void *memory) {
  ((struct record_heap *)context)->live--;
  g_free(memory);
}

nmt_allocator record_heap_allocator(struct record_heap *heap) {
  return (nmt_allocator){allocate, reallocate, release, heap};
}

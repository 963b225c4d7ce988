/* Calls through an injected allocator, and the growing array built on one. */
#ifndef NMT_SRC_ALLOCATOR_H
#define NMT_SRC_ALLOCATOR_H

#include <nmt/tracker.h>

extern const nmt_allocator nmti_libc_allocator;

static inline void *allocate(const nmt_allocator *allocator, size_t bytes) {
  return allocator->allocate(allocator->context, bytes);
}

static inline void release(const nmt_allocator *allocator, void *memory) {
  if (memory) allocator->release(allocator->context, memory);
}

void *nmti_allocate_zeroed(const nmt_allocator *allocator, size_t bytes);

/* All zeros is empty. */
struct array {
  void *items;
  size_t count, capacity;
};

/* The new, uninitialised last item, or NULL if memory ran out. */
void *nmti_array_push(struct array *array, const nmt_allocator *allocator, size_t item_bytes);
void nmti_array_sort(struct array *array, size_t item_bytes,
                     int (*compare)(const void *, const void *));

#endif

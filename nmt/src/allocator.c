#include "allocator.h"

#include <stdlib.h>
#include <string.h>

static void *libc_allocate(void *context, size_t bytes) {
  (void)context;
  return malloc(bytes);
}

static void *libc_reallocate(void *context, void *memory, size_t bytes) {
  (void)context;
  return realloc(memory, bytes);
}

static void libc_release(void *context, void *memory) {
  (void)context;
  free(memory);
}

const nmt_allocator nmti_libc_allocator = {libc_allocate, libc_reallocate, libc_release, NULL};

void *nmti_allocate_zeroed(const nmt_allocator *allocator, size_t bytes) {
  void *memory = allocate(allocator, bytes);
  return memory ? memset(memory, 0, bytes) : NULL;
}

void *nmti_array_push(struct array *array, const nmt_allocator *allocator, size_t item_bytes) {
  if (array->count == array->capacity) {
    size_t capacity = array->capacity * 2 + 8;
    void *items = array->items ? allocator->reallocate(allocator->context, array->items,
                                                       capacity * item_bytes)
                               : allocate(allocator, capacity * item_bytes);
    if (!items) return NULL;
    array->items = items;
    array->capacity = capacity;
  }
  return (char *)array->items + array->count++ * item_bytes;
}

void nmti_array_sort(struct array *array, size_t item_bytes,
                     int (*compare)(const void *, const void *)) {
  if (array->items) qsort(array->items, array->count, item_bytes, compare);
}

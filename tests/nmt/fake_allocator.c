#include "fake_allocator.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_REQUEST_BYTES = 1 << 26 };

struct fake_block {
  struct fake_block *older;
  size_t bytes;
  bool live;
  _Alignas(16) unsigned char memory[];
};

static struct fake_block *block_of(void *memory) { return (struct fake_block *)memory - 1; }

static void *fake_allocate(void *context, size_t bytes) {
  struct fake_allocator *allocator = context;
  allocator->last_request_bytes = bytes;
  if (*allocator->calls_until_failure > 0 && --*allocator->calls_until_failure == 0) return NULL;
  struct fake_block *block = bytes <= LARGEST_REQUEST_BYTES ? malloc(sizeof *block + bytes) : NULL;
  if (!block) return NULL;
  *block = (struct fake_block){allocator->newest, bytes, true};
  allocator->newest = block;
  allocator->live_count++;
  return memset(block->memory, DIRTY_BYTE, bytes);
}

static void fake_release(void *context, void *memory) {
  struct fake_allocator *allocator = context;
  if (!block_of(memory)->live) abort();
  block_of(memory)->live = false;
  allocator->live_count--;
}

static void *fake_reallocate(void *context, void *memory, size_t bytes) {
  void *moved = fake_allocate(context, bytes);
  if (!moved) return NULL;
  size_t old_bytes = block_of(memory)->bytes;
  memcpy(moved, memory, bytes < old_bytes ? bytes : old_bytes);
  fake_release(context, memory);
  return moved;
}

nmt_allocator fake_allocator_interface(struct fake_allocator *allocator) {
  return (nmt_allocator){fake_allocate, fake_reallocate, fake_release, allocator};
}

void fake_allocator_clear(struct fake_allocator *allocator) {
  while (allocator->newest) {
    struct fake_block *block = allocator->newest;
    allocator->newest = block->older;
    /* Or a later pointer lookup could find a header here. */
    explicit_bzero(block->memory, block->bytes);
    free(block);
  }
  allocator->live_count = 0;
}

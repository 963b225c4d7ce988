/* An allocator for tests. Its memory starts dirty, and a reallocation always moves. What is
 * released stays readable until fake_allocator_clear, so a test may free a block twice. */
#ifndef NMT_TESTS_FAKE_ALLOCATOR_H
#define NMT_TESTS_FAKE_ALLOCATOR_H

#include <nmt/tracker.h>

enum { DIRTY_BYTE = 0xa5 };

struct fake_allocator {
  size_t *calls_until_failure; /* counts down, and the call that reaches 0 fails */
  size_t live_count;
  size_t last_request_bytes;
  struct fake_block *newest;
};

nmt_allocator fake_allocator_interface(struct fake_allocator *allocator);
/* Frees everything, live or not. */
void fake_allocator_clear(struct fake_allocator *allocator);

#endif

/* All that the driver knows of a processor. Each has one file here, which builds on any machine. */
#ifndef SCN_PATCH_PROCESSOR_H
#define SCN_PATCH_PROCESSOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A branch is a direct call or jump. Its place and its target are offsets into the code. */
typedef void branch_visitor(void *context, size_t place, size_t target);

struct processor {
  size_t jump_bytes, relay_bytes;
  /* Nothing is decoded, so this also visits other bytes that read as a branch. To be mistaken for
   * a caller, they would have to spell the exact distance to a function. */
  void (*visit_branches)(const uint8_t *code, size_t bytes, branch_visitor *visit, void *context);
  /* These two return false if the target is out of reach. */
  bool (*aim_branch)(uint8_t *branch, uintptr_t target);
  bool (*write_jump)(uint8_t *place, uintptr_t target);
  /* A relay takes a call from within the library to a function at any distance. */
  void (*write_relay)(uint8_t *place, uintptr_t function);
};

extern const struct processor processor_x86_64;

#endif

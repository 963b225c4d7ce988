/* All that the driver knows of a processor. Each has one file here, which builds on any machine. */
#ifndef SCN_PATCH_PROCESSOR_H
#define SCN_PATCH_PROCESSOR_H

#include <elf.h>
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* A branch is a direct call or jump. Its place and its target are offsets into the code. */
typedef void branch_visitor(void *context, size_t place, size_t target);

struct processor {
  const char *name;
  unsigned machine, byte_order;   /* as in ELF's header */
  unsigned import_relocations[2]; /* the types that fill in the address of an imported function */
  size_t jump_bytes, relay_bytes;
  /* Nothing is decoded, so this also visits other bytes that read as a branch. To be mistaken for
   * a caller, they would have to spell the exact distance to a function. */
  void (*visit_branches)(const uint8_t *code, size_t bytes, branch_visitor *visit, void *context);
  /* These two return false if the target is out of reach. */
  bool (*aim_branch)(uint8_t *branch, uintptr_t target);
  bool (*write_jump)(uint8_t *place, uintptr_t target);
  /* A relay takes a call from within the library to a function at any distance. Its place is
   * aligned to 8 bytes. */
  void (*write_relay)(uint8_t *place, uintptr_t function);
  /* How far into a function the library's own calls lead, by its symbol's st_other. May be NULL. */
  size_t (*local_entry)(unsigned char other);
};

extern const struct processor processor_x86_64, processor_aarch64, processor_ppc64le,
    processor_s390x;

/* The one that scn was built for, or NULL if that is none of these. */
const struct processor *this_processor(void);

/* Why this scn cannot drive a library with that ELF header, or NULL. It lasts for ever. */
const char *processor_problem(const unsigned char identity[EI_NIDENT], unsigned machine);

#endif

/* Takes libnmt's calls of libc's allocator, the mapping system calls, standard error and abort, so
 * that a scenario can run the code that an embedding program runs, and still see and steer it.
 *
 * The linker's --wrap brings here every such call in the program, though none in a shared library.
 * So code that libnmt calls back must allocate through GLib. */
#ifndef SCN_REFERENCE_EMBEDDING_DIVERTED_LIBC_H
#define SCN_REFERENCE_EMBEDDING_DIVERTED_LIBC_H

#include "backends/reference/embedding/page_table.h"

#include <setjmp.h>

struct console {
  GString *standard_error;
  jmp_buf on_abort;
  bool has_aborted;
};

/* A model of a process's pages. A real one would put regions at other addresses on each run, and a
 * wrong unmapping would take memory from the scenarios that run beside it. */
struct address_space {
  GMutex lock;
  struct page_table *pages;
};

/* What is NULL goes to libc. */
struct diversion {
  const nmt_allocator *heap;
  struct address_space *space;
  struct console *console;

  uintptr_t offered_address; /* for a mapping that names none */
  bool may_offer_higher;     /* if that is taken */
  size_t failed_calls;
};

/* For this thread, until the next call. NULL ends it. */
void divert_libc(struct diversion *diversion);

#endif

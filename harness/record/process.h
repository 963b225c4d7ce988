/* What the kernel says of another process, through /proc. */
#ifndef SCN_RECORD_PROCESS_H
#define SCN_RECORD_PROCESS_H

#include "support/spans.h"

#include <sys/types.h>

struct mapping {
  struct span span;
  bool is_readable;
  char *path; /* empty for anonymous memory */
};

/* Of struct mapping, by rising address. Empty once the process has ended. */
GArray *process_mappings(pid_t pid);

/* Adds the pages of `within` that are in memory to `resident`. False, with errno, if the kernel
 * does not tell. */
bool process_resident_pages(pid_t pid, const spans_t *within, spans_t *resident);

/* False, with errno, unless all the bytes were read. */
bool process_read(pid_t pid, uintptr_t address, void *buffer, size_t bytes);

#endif

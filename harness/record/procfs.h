/* What the kernel says of another process, through /proc. Each gives nothing once it has ended. */
#ifndef SCN_RECORD_PROCFS_H
#define SCN_RECORD_PROCFS_H

#include "support/spans.h"

#include <sys/types.h>

/* Adds what is mapped, and the part of that which can be read, to the two sets. False if it has
 * ended. */
bool procfs_map(pid_t pid, spans_t *mapped, spans_t *accessible);
bool procfs_has_loaded(pid_t pid, const char *library);

/* Adds the pages of `within` that are in memory to `resident`. False, with errno, if the kernel
 * does not tell. */
bool procfs_resident_pages(pid_t pid, const spans_t *within, spans_t *resident);
/* What the file behind one of its descriptors takes up. */
uint64_t procfs_file_bytes(pid_t pid, int descriptor);
/* False, with errno, unless all the bytes were read. */
bool procfs_read(pid_t pid, uintptr_t address, void *buffer, size_t bytes);

/* A field of /proc/PID/status, such as "VmRSS". */
uint64_t procfs_status_number(pid_t pid, const char *field, unsigned base);
/* On one line, as a shell would take it, and cut if it is long. The caller frees it. */
char *procfs_command(pid_t pid);

/* Both are arrays of pid_t. */
GArray *procfs_threads(pid_t pid);
GArray *procfs_children(pid_t pid);
bool procfs_has_thread(pid_t pid, pid_t thread);
/* Whether it would run if it could. If so, `ticks` is the processor time that it has had. */
bool procfs_thread_is_busy(pid_t pid, pid_t thread, uint64_t *ticks);

#endif

#include "peek.h"

#include <errno.h>
#include <sys/uio.h>
#include <unistd.h>

bool nmti_peek(void *copy, uintptr_t address, size_t bytes) {
  struct iovec to = {copy, bytes}, from = {(void *)address, bytes};
  int saved_errno = errno; /* a debugger's call must leave the program as it was */
  ssize_t copied = process_vm_readv(getpid(), &to, 1, &from, 1, 0);
  errno = saved_errno;
  return copied == (ssize_t)bytes;
}

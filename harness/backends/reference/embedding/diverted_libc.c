#include "backends/reference/embedding/diverted_libc.h"

#include "language/scenario.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static const uintptr_t USER_SPACE_END = UINT64_C(1) << 47;

static struct diversion no_diversion;
static _Thread_local struct diversion *diverted = &no_diversion;

void divert_libc(struct diversion *diversion) { diverted = diversion ? diversion : &no_diversion; }

#define WRAPPED(function) __typeof__(function) __real_##function, __wrap_##function
WRAPPED(malloc);
WRAPPED(realloc);
WRAPPED(free);
WRAPPED(mmap);
WRAPPED(mmap64);
WRAPPED(mprotect);
WRAPPED(munmap);
WRAPPED(write);
WRAPPED(fputs);
WRAPPED(abort);
WRAPPED(sysconf);

void *__wrap_malloc(size_t bytes) {
  const nmt_allocator *heap = diverted->heap;
  return heap ? heap->allocate(heap->context, bytes) : __real_malloc(bytes);
}

void *__wrap_realloc(void *memory, size_t bytes) {
  const nmt_allocator *heap = diverted->heap;
  if (!heap) return __real_realloc(memory, bytes);
  return memory ? heap->reallocate(heap->context, memory, bytes) : __wrap_malloc(bytes);
}

void __wrap_free(void *memory) {
  const nmt_allocator *heap = diverted->heap;
  if (heap && memory)
    heap->release(heap->context, memory);
  else
    __real_free(memory);
}

static int fail_with(int error) {
  diverted->failed_calls++;
  errno = error;
  return -1;
}

/* A scenario's address space has the same pages on every machine. */
long __wrap_sysconf(int name) {
  return diverted->space && name == _SC_PAGESIZE ? PAGE_BYTES : __real_sysconf(name);
}

/* As a system call: 0, or -1 with errno. `from` has a bit for each state that the pages may be in.
 * The caller holds the lock. */
static int set_pages(uintptr_t start, size_t bytes, unsigned from, enum page_state to) {
  struct page_table *pages = diverted->space->pages;
  if (start % PAGE_BYTES != 0 || bytes == 0) return fail_with(EINVAL);
  if (bytes > USER_SPACE_END || start > USER_SPACE_END - bytes) return fail_with(ENOMEM);
  uintptr_t end = start + (bytes + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
  if (page_states_in(pages, start, end) & ~from)
    return fail_with(from == PAGES_UNMAPPED ? EEXIST : ENOMEM);
  page_table_set(pages, start, end, to);
  return 0;
}

static int change_pages(uintptr_t start, size_t bytes, unsigned from, enum page_state to) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&diverted->space->lock);
  return set_pages(start, bytes, from, to);
}

static enum page_state state_for(int protection) {
  return protection == (PROT_READ | PROT_WRITE) ? PAGES_COMMITTED : PAGES_RESERVED;
}

static uintptr_t offer_address(size_t bytes) {
  const struct page_table *pages = diverted->space->pages;
  uintptr_t start = diverted->offered_address;
  while (
      diverted->may_offer_higher && page_run_end(pages, start) != UINTPTR_MAX &&
      (page_state_at(pages, start) != PAGES_UNMAPPED || page_run_end(pages, start) - start < bytes))
    start = page_run_end(pages, start);
  return start;
}

void *__wrap_mmap(void *address, size_t bytes, int protection, int flags, int file, off_t offset) {
  if (!diverted->space) return __real_mmap(address, bytes, protection, flags, file, offset);
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&diverted->space->lock);
  uintptr_t start = address ? (uintptr_t)address : offer_address(bytes);
  int result = (size_t)offset % PAGE_BYTES != 0
                   ? fail_with(EINVAL)
                   : set_pages(start, bytes, flags & MAP_FIXED ? PAGES_ANY : PAGES_UNMAPPED,
                               state_for(protection));
  return result == 0 ? (void *)start : MAP_FAILED;
}

/* What a call of mmap becomes under _FILE_OFFSET_BITS=64. */
void *__wrap_mmap64(void *address, size_t bytes, int protection, int flags, int file,
                    off64_t offset) {
  return __wrap_mmap(address, bytes, protection, flags, file, offset);
}

int __wrap_mprotect(void *address, size_t bytes, int protection) {
  if (!diverted->space) return __real_mprotect(address, bytes, protection);
  return change_pages((uintptr_t)address, bytes, PAGES_MAPPED, state_for(protection));
}

int __wrap_munmap(void *address, size_t bytes) {
  if (!diverted->space) return __real_munmap(address, bytes);
  return change_pages((uintptr_t)address, bytes, PAGES_ANY, PAGES_UNMAPPED);
}

ssize_t __wrap_write(int file, const void *text, size_t length) {
  if (!diverted->console || file != STDERR_FILENO) return __real_write(file, text, length);
  g_string_append_len(diverted->console->standard_error, text, (gssize)length);
  errno = EINTR; /* as any call may, even one that succeeds */
  return (ssize_t)length;
}

int __wrap_fputs(const char *text, FILE *stream) {
  if (!diverted->console || stream != stderr) return __real_fputs(text, stream);
  g_string_append(diverted->console->standard_error, text);
  return 0;
}

void __wrap_abort(void) {
  if (diverted->console) longjmp(diverted->console->on_abort, 1);
  __real_abort();
}

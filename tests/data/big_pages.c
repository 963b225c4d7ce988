/* Preloaded, this gives a program on a machine with 4K pages the pages of PAGE_BYTES that aarch64
 * and ppc64le may have. qemu-user cannot: with -p, its mincore still counts in 4K. */
#include <errno.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifndef PAGE_BYTES
#define PAGE_BYTES 65536
#endif

long __sysconf(int name); /* glibc's own */

static size_t round_up(size_t bytes) { return (bytes + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES; }

int getpagesize(void) { return PAGE_BYTES; }

long sysconf(int name) {
  if (name == _SC_PHYS_PAGES) return __sysconf(name) / (PAGE_BYTES / __sysconf(_SC_PAGESIZE));
  return name == _SC_PAGESIZE ? PAGE_BYTES : __sysconf(name);
}

static long on_whole_pages(long call, uintptr_t address, size_t bytes, long third, long flags,
                           long file, off_t offset) {
  if (address % PAGE_BYTES == 0)
    return syscall(call, address, round_up(bytes), third, flags, file, offset);
  errno = EINVAL;
  return -1;
}

int munmap(void *address, size_t bytes) {
  return (int)on_whole_pages(SYS_munmap, (uintptr_t)address, bytes, 0, 0, 0, 0);
}

void *mmap(void *address, size_t bytes, int protection, int flags, int file, off_t offset) {
  uintptr_t start = (uintptr_t)address;
  if (!(flags & (MAP_FIXED | MAP_FIXED_NOREPLACE))) {
    long room = on_whole_pages(SYS_mmap, round_up(start), bytes + PAGE_BYTES, PROT_NONE,
                               MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (room == -1) return MAP_FAILED;
    start = round_up((size_t)room);
    size_t lead = start - (size_t)room;
    if (lead) syscall(SYS_munmap, room, lead);
    syscall(SYS_munmap, start + round_up(bytes), PAGE_BYTES - lead);
    flags |= MAP_FIXED;
  }
  return (void *)on_whole_pages(SYS_mmap, start, bytes, protection, flags, file, offset);
}

void *mmap64(void *address, size_t bytes, int protection, int flags, int file, off64_t offset) {
  return mmap(address, bytes, protection, flags, file, offset);
}

int mincore(void *address, size_t bytes, unsigned char *is_resident) {
  for (size_t done = 0; done < bytes; done += PAGE_BYTES, is_resident++) {
    unsigned char parts[PAGE_BYTES / 4096] = {0};
    if (on_whole_pages(SYS_mincore, (uintptr_t)address + done, 1, (long)parts, 0, 0, 0)) return -1;
    *is_resident = 0;
    for (size_t i = 0; i < sizeof parts; i++) *is_resident |= parts[i] & 1;
  }
  return 0;
}

/* The pages of thread stacks that a scenario has touched.
 *
 * A scenario's stacks are only recorded, at addresses that this process may not be able to map. So
 * HotSpot's own probe runs on a real copy of the range, in which just those pages are resident. */
#include "backends/hotspot/drive/drive.h"
#include "support/page_table.h"

#include <errno.h>
#include <sys/mman.h>

static GMutex lock;
static struct page_table *touched; /* NULL until a page is */

/* A snapshot probes one stack several times, each time from higher up. */
static struct {
  word start, end; /* of the range that it stands for */
  char *pages;
} copy;

static void drop_copy(void) {
  if (copy.pages) munmap(copy.pages, copy.end - copy.start);
  copy.pages = NULL;
}

static void make_copy(word start, word end) {
  drop_copy();
  char *pages = mmap(NULL, end - start, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (pages == MAP_FAILED) g_error("cannot map a stack's pages: %s", g_strerror(errno));
  madvise(pages, end - start, MADV_NOHUGEPAGE); /* or one touch could make 512 resident */
  for (word at = start, run_end = 0; at < end; at = run_end) {
    run_end = MIN(page_run_end(touched, at), end);
    if (page_state_at(touched, at) == PAGES_UNMAPPED) continue;
    for (word page = at; page < run_end; page += PAGE_BYTES) pages[page - start] = 1;
  }
  copy.start = start;
  copy.end = end;
  copy.pages = pages;
}

static bool find_resident_pages(word start, word bytes, word *found_start, word *found_bytes) {
  if (!touched) return false;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
  word first = start - start % PAGE_BYTES;
  word end = (start + bytes + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
  if (end <= first || page_states_in(touched, first, end) == PAGES_UNMAPPED) return false;
  if (!copy.pages || first < copy.start || end > copy.end) make_copy(first, end);

  word shift = (word)copy.pages - copy.start;
  bool found = (uint8_t)CALL(BIND_FIND_RESIDENT_PAGES, start + shift, bytes, (word)found_start,
                             (word)found_bytes);
  if (found) *found_start -= shift;
  return found;
}

const struct redirection stack_pages_redirections[] = {
    WRAP(BIND_FIND_RESIDENT_PAGES, find_resident_pages),
    NO_MORE_REDIRECTIONS,
};

static void set_pages(word address, word bytes, enum page_state state) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
  if (address + bytes <= address) return;
  page_table_set(touched, address, address + bytes, state);
  drop_copy();
}

struct step_result drive_touch(struct backend *backend, const struct step *step) {
  (void)backend;
  if (!touched) touched = page_table_new();
  set_pages(step->address, step->bytes, PAGES_COMMITTED);
  return step_status(NMT_OK);
}

void forget_touched_pages(word address, word bytes) {
  if (touched) set_pages(address, bytes, PAGES_UNMAPPED);
}

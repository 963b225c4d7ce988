/* The pages of thread stacks that a scenario has touched.
 *
 * A scenario's stacks are only recorded, at addresses that this process may not be able to map, and
 * its pages have 4K on every machine. So HotSpot's own probe runs, and its questions to the system
 * are answered here. */
#include "backends/hotspot/drive/drive.h"
#include "support/spans.h"

#include <errno.h>
#include <unistd.h>

static GMutex lock;
static spans_t *touched; /* NULL until a page is */
static int mincore_errno;
static bool has_failed;

void fail_mincore(int error) { mincore_errno = error; }
bool has_mincore_failed(void) { return has_failed; }

/* os::init takes the page size from here. */
static long system_setting(int name) { return name == _SC_PAGESIZE ? PAGE_BYTES : sysconf(name); }

static int list_resident_pages(word start, size_t bytes, unsigned char *is_resident) {
  if (mincore_errno) {
    memset(is_resident, 1, bytes / PAGE_BYTES); /* as the caller's unset vector may be */
    has_failed = true;
    errno = mincore_errno;
    return -1;
  }
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
  for (word at = start, run_end = 0; at < start + bytes; at = run_end) {
    run_end = MIN(spans_next_edge(touched, at), start + bytes);
    memset(is_resident + (at - start) / PAGE_BYTES, spans_hold(touched, at),
           (run_end - at + PAGE_BYTES - 1) / PAGE_BYTES);
  }
  return 0;
}

static bool has_resident_page(word start, word bytes) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
  word first = start - start % PAGE_BYTES;
  word end = (start + bytes + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
  return first < end && spans_bytes_within(touched, (struct span){first, end}) > 0;
}

/* A stack may have hundreds of gigabytes, so one with no resident page is not probed. */
static bool find_resident_pages(word start, word bytes, word found_start, word found_bytes) {
  bool has_found = touched && has_resident_page(start, bytes) &&
                   (uint8_t)CALL(BIND_FIND_RESIDENT_PAGES, start, bytes, found_start, found_bytes);
  if (has_found && has_failed) stop_for_lack("the library still finds resident pages");
  return has_found;
}

const struct redirection stack_pages_redirections[] = {
    IMPORT("sysconf", system_setting),
    IMPORT_FOR(BIND_FIND_RESIDENT_PAGES, "mincore", list_resident_pages),
    WRAP(BIND_FIND_RESIDENT_PAGES, find_resident_pages),
    NO_MORE_REDIRECTIONS,
};

struct step_result drive_touch(const struct step *step) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
  if (!touched) touched = spans_new();
  struct span pages = span_of(step->address, step->bytes);
  if (pages.start < pages.end) spans_add(touched, pages);
  return step_status(NMT_OK);
}

void forget_touched_pages(word address, word bytes) {
  if (!touched) return;
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
  spans_remove(touched, span_of(address, bytes));
}

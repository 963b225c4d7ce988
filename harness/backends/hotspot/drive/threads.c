/* The tracker's locks. HotSpot takes those of regions and files in inline code, around the calls
 * that the driver makes, so the driver takes them there too. */
#include "backends/hotspot/drive/drive.h"

static void do_nothing(void) {}

/* Before JDK 25, the only mutex in use is the one that keeps two commands apart. It needs a Java
 * thread, so the driver keeps them apart itself. */
const struct redirection threads_redirections[] = {
    REPLACE(BIND_JAVA_THREAD_LOCK, do_nothing),
    REPLACE(BIND_JAVA_THREAD_LOCK_AS, do_nothing),
    REPLACE(BIND_JAVA_THREAD_UNLOCK, do_nothing),
    NO_MORE_REDIRECTIONS,
};

void locks_create(void) {
  if (!is_bound(BIND_MAP_LOCK)) return;
  CALL(BIND_CREATE_LOCKS, 0);
  VARIABLE(bool, BIND_MAP_LOCK_IS_READY) = true;
}

void lock_regions(void) { CALL(BIND_LOCK_MAP, 0); }
void unlock_regions(void) { CALL(BIND_UNLOCK_MAP, 0); }

/* From JDK 25 on, files have no lock of their own. */
void lock_files(void) { CALL(is_bound(BIND_LOCK_FILES) ? BIND_LOCK_FILES : BIND_LOCK_MAP, 0); }
void unlock_files(void) {
  CALL(is_bound(BIND_UNLOCK_FILES) ? BIND_UNLOCK_FILES : BIND_UNLOCK_MAP, 0);
}

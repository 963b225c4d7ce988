/* The threads that call the library, and the tracker's locks.
 *
 * Each thread gets a Thread of HotSpot's own making, in which a Mutex notes its owner. JDK 8 can
 * make none without a JVM, and only asks a blank one whether an exception is pending. */
#include "backends/hotspot/drive/drive.h"

#include <signal.h>

enum { SIGNAL_STACK_BYTES = 64 * 1024 };

struct thread_storage {
  word object[OBJECT_WORDS];
  char signal_stack[SIGNAL_STACK_BYTES]; /* on which an overflow of the stack is caught */
};

/* Of threads that have ended. Thread's destructor needs a JVM, so each is used again. */
static GAsyncQueue *spare_threads;

static void keep_spare(void *thread) {
  stack_t stack;
  if (sigaltstack(NULL, &stack) == 0 &&
      stack.ss_sp == ((struct thread_storage *)thread)->signal_stack)
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
  g_async_queue_push(spare_threads, thread);
}

word current_thread(void) {
  static GPrivate own = G_PRIVATE_INIT(keep_spare);
  struct thread_storage *thread = g_private_get(&own);
  if (thread) return (word)thread->object;
  if (!(thread = g_async_queue_try_pop(spare_threads))) {
    thread = g_new0(struct thread_storage, 1);
    if (is_bound(BIND_SET_CURRENT_THREAD)) construct_thread(thread->object);
  }
  if (is_bound(BIND_SET_CURRENT_THREAD)) CALL(BIND_SET_CURRENT_THREAD, (word)thread->object);
  stack_t stack; /* a sanitizer has its own, which it unmaps */
  if (sigaltstack(NULL, &stack) == 0 && stack.ss_flags == SS_DISABLE)
    sigaltstack(&(stack_t){.ss_sp = thread->signal_stack, .ss_size = SIGNAL_STACK_BYTES}, NULL);
  g_private_set(&own, thread);
  return (word)thread->object;
}

static void do_nothing(void) {}

/* Before JDK 21, the only Mutex in use is the one that keeps two commands apart. It checks for
 * safepoints, so the driver keeps them apart itself. */
const struct redirection threads_redirections[] = {
    REPLACE(BIND_JAVA_THREAD_LOCK, do_nothing),
    REPLACE(BIND_JAVA_THREAD_LOCK_AS, do_nothing),
    REPLACE(BIND_JAVA_THREAD_UNLOCK, do_nothing),
    NO_MORE_REDIRECTIONS,
};

void threads_prepare(void) {
  spare_threads = g_async_queue_new();
  if (is_bound(BIND_SET_CURRENT_THREAD)) CALL(BIND_CREATE_THREAD_STORAGE, 0);
  if (is_bound(BIND_LOCKS_ARE_ALLOWED)) VARIABLE(bool, BIND_LOCKS_ARE_ALLOWED) = true;
  if (is_bound(BIND_CREATE_LOCKS)) CALL(BIND_CREATE_LOCKS, 0);
  if (is_bound(BIND_MAP_LOCK)) VARIABLE(bool, BIND_MAP_LOCK_IS_READY) = true;
}

static bool owns_mutex(word mutex) { return (uint8_t)CALL(BIND_OWNS_MUTEX, mutex); }

/* HotSpot takes these two in inline code, around the calls that the driver makes. From JDK 25 on,
 * they are one Mutex. */
static _Thread_local bool has_locked_regions, has_locked_files;

void lock_regions(void) {
  CALL(BIND_LOCK_MAP, 0);
  has_locked_regions = true;
}

void unlock_regions(void) {
  has_locked_regions = false;
  CALL(BIND_UNLOCK_MAP, 0);
}

void lock_files(void) {
  CALL(is_bound(BIND_LOCK_FILES) ? BIND_LOCK_FILES : BIND_LOCK_MAP, 0);
  has_locked_files = true;
}

void unlock_files(void) {
  has_locked_files = false;
  CALL(is_bound(BIND_UNLOCK_FILES) ? BIND_UNLOCK_FILES : BIND_UNLOCK_MAP, 0);
}

void release_locks(bool library_locked_regions) {
  /* Before JDK 25 that lock is ThreadCritical, which cannot be asked for its owner. */
  if (has_locked_regions || (library_locked_regions && !is_bound(BIND_MAP_LOCK))) unlock_regions();
  if (has_locked_files) unlock_files();
  if (!is_bound(BIND_CREATE_LOCKS)) return;
  const struct symbol *all = bound_symbol(BIND_ALL_MUTEXES); /* an array, or a pointer to one */
  const word *mutexes = all->bytes > sizeof(word) ? all->address : *(const word **)all->address;
  for (int i = 0; i < VARIABLE(int, BIND_MUTEX_COUNT); i++)
    if (owns_mutex(mutexes[i])) CALL(BIND_UNLOCK_MUTEX, mutexes[i]);
}

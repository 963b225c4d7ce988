/* Keeps the scenario's memory apart from the library's own.
 *
 * During a scenario's heap operation, a thread runs HotSpot's real os::malloc, on the guarded heap.
 * At any other time it is the library that allocates, for its records or its reports. That goes
 * straight to libc, so that the tracker counts nothing but the scenario. */
#include "backends/hotspot/drive/drive.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

static _Thread_local struct {
  bool is_running, has_asked, is_early;
  nmt_allocator heap;
} operation;

static _Thread_local uint64_t own_allocations_until_failure;

void begin_heap_operation(const struct step *step) {
  operation.heap = guarded_heap_allocator(&driver.heap);
  operation.is_early = step->op->is_early;
  operation.has_asked = false;
  operation.is_running = true;
}

void end_heap_operation(void) { operation.is_running = false; }
bool heap_was_asked(void) { return operation.has_asked; }

void fail_own_allocation(uint64_t nth) { own_allocations_until_failure = nth; }
uint64_t own_allocations_left(void) { return own_allocations_until_failure; }

/* The library's calls of libc. */

/* Before NMT has started, the first call is for the block, and any others for NMTPreInit's table.
 */
static bool is_for_scenario(void) {
  bool is_running = operation.is_running;
  if (operation.is_early) operation.is_running = false;
  return is_running;
}

static void *libc_malloc(size_t bytes) {
  if (!is_for_scenario()) return malloc(bytes);
  operation.has_asked = true;
  void *memory = operation.heap.allocate(operation.heap.context, bytes);
  switch_point(); /* the tracker counts it next */
  return memory;
}

static void *libc_realloc(void *memory, size_t bytes) {
  if (!memory) return libc_malloc(bytes);
  if (!is_for_scenario()) return realloc(memory, bytes);
  operation.has_asked = true;
  memory = operation.heap.reallocate(operation.heap.context, memory, bytes);
  switch_point();
  return memory;
}

static void libc_free(void *memory) {
  if (memory && is_for_scenario())
    operation.heap.release(operation.heap.context, memory);
  else
    free(memory);
}

/* The library's calls of its os:: layer. */

/* os::realloc makes a size of 0 into 1, where libc would free the block. */
static word reallocate_own(word block, size_t bytes) {
  switch_point();
  if (own_allocations_until_failure > 0 && --own_allocations_until_failure == 0) return 0;
  return (word)g_realloc((void *)block, MAX(bytes, 1)); /* a real lack is not the library's fault */
}

static word os_malloc(word bytes, word tag, word stack) {
  return operation.is_running ? CALL(BIND_MALLOC, bytes, tag, stack) : reallocate_own(0, bytes);
}

static word os_malloc_here(word bytes, word tag) {
  return operation.is_running ? CALL(BIND_MALLOC_HERE, bytes, tag) : reallocate_own(0, bytes);
}

static word os_realloc(word block, word bytes, word tag, word stack) {
  return operation.is_running ? CALL(BIND_REALLOC, block, bytes, tag, stack)
                              : reallocate_own(block, bytes);
}

static word os_realloc_here(word block, word bytes, word tag) {
  return operation.is_running ? CALL(BIND_REALLOC_HERE, block, bytes, tag)
                              : reallocate_own(block, bytes);
}

static void os_free(word block, word tag) {
  if (operation.is_running)
    CALL(BIND_FREE, block, tag);
  else
    free((void *)block);
}

/* A site's entry is the library's own, though it is made in the midst of a scenario's operation. */
static word find_site(word stack, word first, word second, word third) {
  bool was_running = operation.is_running;
  operation.is_running = false;
  word site = CALL(BIND_FIND_SITE, stack, first, second, third);
  operation.is_running = was_running;
  return site;
}

/* Compilers inline os::malloc here. */
static word os_strdup(const char *text) {
  char *copy = (char *)reallocate_own(0, strlen(text) + 1);
  return (word)(copy ? memcpy(copy, text, strlen(text) + 1) : NULL);
}

/* Any other copy of os::malloc would make the counts wrong, with no word of why. */
static word record_malloc(word header, word bytes, word tag, word stack, word level) {
  if (!operation.is_running && getpid() != loaded.pid)
    stop_for_lack("this build counts %zu bytes of its own, in a caller that has os::malloc inlined",
                  bytes);
  return CALL(BIND_RECORD_MALLOC, header, bytes, tag, stack, level);
}

/* The library's own arenas: a Thread has two, JDK 23 keeps the stacks of files in one, and later
 * releases the text of a report's stacks. Each gets one chunk with more room than it can fill, so
 * no counter learns of it. A scenario's arenas are made by CALL, which does not come here. */

enum { TRACKERS_ARENA_BYTES = 1 << 30, THREADS_ARENA_BYTES = 1 << 20 };

static _Thread_local size_t own_arena_bytes = TRACKERS_ARENA_BYTES;

static void construct_own_arena(word *arena) {
  struct chunk_start *chunk = mmap(NULL, own_arena_bytes, PROT_READ | PROT_WRITE,
                                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (chunk == MAP_FAILED) g_error("cannot map room for an arena: %s", g_strerror(errno));
  chunk->bytes = own_arena_bytes - sizeof *chunk;
  *arena_position(arena) = (struct arena_position){(word)chunk, (word)chunk, (word)(chunk + 1),
                                                   (word)chunk + own_arena_bytes};
}

static void destroy_own_arena(word *arena) {
  const struct arena_position *position = arena_position(arena);
  munmap((void *)position->chunk, position->chunk_end - position->chunk);
}

void construct_thread(word *thread) {
  own_arena_bytes = THREADS_ARENA_BYTES;
  CALL(BIND_NEW_THREAD, (word)thread, tag_number(NMT_TAG_THREAD));
  own_arena_bytes = TRACKERS_ARENA_BYTES;
}

const struct redirection c_heap_redirections[] = {
    IMPORT("malloc", libc_malloc),
    IMPORT("realloc", libc_realloc),
    IMPORT("free", libc_free),
    WRAP(BIND_MALLOC, os_malloc),
    WRAP(BIND_MALLOC_HERE, os_malloc_here),
    WRAP(BIND_REALLOC, os_realloc),
    WRAP(BIND_REALLOC_HERE, os_realloc_here),
    WRAP(BIND_FREE, os_free),
    WRAP(BIND_FIND_SITE, find_site),
    WRAP(BIND_STRDUP, os_strdup),
    WRAP(BIND_RECORD_MALLOC, record_malloc),
    WRAP(BIND_NEW_ARENA, construct_own_arena),
    WRAP(BIND_NEW_UNSIZED_ARENA, construct_own_arena),
    WRAP(BIND_DESTROY_ARENA, destroy_own_arena),
    NO_MORE_REDIRECTIONS,
};

/* A chunk is counted before its arena grows and after its arena shrinks, so no snapshot can see
 * more arena bytes than chunk bytes. */
#include "chunk_pool.h"
#include "limit.h"

enum { FIRST_CHUNK_ALIGNMENT = 8 };

struct nmt_arena {
  nmt_tracker *tracker;
  nmt_tag tag;
  struct site *site;    /* NULL with tracking off */
  struct chunk *newest; /* linked to the older ones */
  size_t used_in_newest;
  size_t bytes; /* of all payloads */
  bool on_heap;
};

_Static_assert(sizeof(nmt_arena) <= sizeof(nmt_arena_storage), "the storage's size is in the ABI");

enum mark_word { MARK_ARENA, MARK_CHUNK, MARK_USED, MARK_BYTES };

static void count(const nmt_arena *arena, void (*change)(struct counter *, size_t, size_t),
                  size_t bytes, size_t arenas) {
  if (!arena->site) return;
  struct usage *usages[] = USAGES_OF(arena->tracker, arena->site);
  spin_lock(&arena->tracker->counter_lock);
  for (size_t i = 0; i < USAGES_PER_SITE; i++) change(&usages[i]->arena, bytes, arenas);
  spin_unlock(&arena->tracker->counter_lock);
}

static nmt_status add_chunk(nmt_arena *arena, size_t payload_bytes, const nmt_stack *stack) {
  struct chunk *chunk = NULL;
  nmt_status status = nmti_chunk_take(arena->tracker, payload_bytes, stack, &chunk);
  if (status != NMT_OK) return status;
  count(arena, counter_add, payload_bytes, arena->newest ? 0 : 1);
  chunk->next = arena->newest;
  arena->newest = chunk;
  arena->used_in_newest = 0;
  arena->bytes += payload_bytes;
  return NMT_OK;
}

/* Oldest first, as HotSpot does: the order decides which site a reused chunk counts under. */
static void drop_chunks_after(nmt_arena *arena, const struct chunk *kept) {
  struct chunk *oldest = NULL;
  size_t dropped_bytes = 0;
  while (arena->newest != kept) {
    struct chunk *chunk = arena->newest;
    arena->newest = chunk->next;
    chunk->next = oldest;
    oldest = chunk;
    dropped_bytes += chunk->payload_bytes;
  }
  arena->bytes -= dropped_bytes;
  count(arena, counter_remove, dropped_bytes, kept ? 0 : 1);
  while (oldest) {
    struct chunk *next = oldest->next;
    nmti_chunk_give_back(arena->tracker, oldest);
    oldest = next;
  }
}

nmt_status nmt_arena_create(nmt_tracker *tracker, nmt_tag tag, size_t first_chunk_bytes,
                            nmt_arena_storage *storage, nmt_arena **arena) {
  if (!tracker_has_tag(tracker, tag)) return NMT_ERR_UNKNOWN_TAG;
  size_t payload_bytes = align_up(first_chunk_bytes, FIRST_CHUNK_ALIGNMENT);
  if (payload_bytes < first_chunk_bytes) return NMT_ERR_SIZE_OVERFLOW;
  nmt_stack stack = capture_stack(tracker, CALLER);
  struct site *site = NULL;
  if (tracker->level != NMT_LEVEL_OFF) {
    site = nmti_tracker_site(tracker, &stack, tag);
    if (!site) return NMT_ERR_OUT_OF_MEMORY;
  }

  nmt_arena *created = storage ? (void *)storage : allocate(&tracker->bookkeeping, sizeof *created);
  if (!created) return NMT_ERR_OUT_OF_MEMORY;
  *created = (nmt_arena){.tracker = tracker, .tag = tag, .site = site, .on_heap = !storage};
  nmt_status status = add_chunk(created, payload_bytes, &stack);
  if (status == NMT_OK)
    *arena = created;
  else if (!storage)
    release(&tracker->bookkeeping, created);
  return status;
}

void nmt_arena_destroy(nmt_arena *arena) {
  if (!arena) return;
  drop_chunks_after(arena, NULL);
  if (arena->on_heap) release(&arena->tracker->bookkeeping, arena);
}

static NO_INLINE nmt_status grow(nmt_arena *arena, size_t bytes, uintptr_t caller) {
  nmt_status status = nmti_limit_admit(arena->tracker, bytes, arena->tag);
  if (status != NMT_OK) return status;
  nmt_stack stack = capture_stack(arena->tracker, caller);
  return add_chunk(
      arena, larger(bytes, arena->tracker->profile->rules.pooled_payloads[CHUNK_STANDARD]), &stack);
}

nmt_status nmt_arena_allocate(nmt_arena *arena, size_t bytes, void **memory) {
  const struct profile_rules *rules = &arena->tracker->profile->rules;
  size_t aligned = align_up(bytes, rules->arena_alignment);
  if (aligned < bytes) return NMT_ERR_SIZE_OVERFLOW;
  if (aligned > arena->newest->payload_bytes - arena->used_in_newest) {
    nmt_status status = grow(arena, aligned, CALLER);
    if (status != NMT_OK) return status;
  }
  *memory = (char *)arena->newest + rules->chunk_header_bytes + arena->used_in_newest;
  arena->used_in_newest += aligned;
  return NMT_OK;
}

nmt_arena_mark nmt_arena_position(const nmt_arena *arena) {
  return (nmt_arena_mark){{[MARK_ARENA] = (uintptr_t)arena,
                           [MARK_CHUNK] = (uintptr_t)arena->newest,
                           [MARK_USED] = arena->used_in_newest,
                           [MARK_BYTES] = arena->bytes}};
}

nmt_status nmt_arena_rollback(nmt_arena *arena, nmt_arena_mark mark) {
  const struct chunk *chunk = arena->newest;
  size_t bytes = arena->bytes;
  for (; chunk && bytes > mark.opaque[MARK_BYTES]; chunk = chunk->next)
    bytes -= chunk->payload_bytes;
  if (!chunk || mark.opaque[MARK_ARENA] != (uintptr_t)arena ||
      mark.opaque[MARK_CHUNK] != (uintptr_t)chunk || mark.opaque[MARK_BYTES] != bytes ||
      mark.opaque[MARK_USED] >
          (chunk == arena->newest ? arena->used_in_newest : chunk->payload_bytes))
    return NMT_ERR_STALE_MARK;
  if (chunk != arena->newest) drop_chunks_after(arena, chunk);
  arena->used_in_newest = mark.opaque[MARK_USED];
  return NMT_OK;
}

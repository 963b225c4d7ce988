/* Arenas and the chunk pool on the real library. */
#include "backends/hotspot/drive/drive.h"

enum { PROBE_BYTES = 4000 }; /* the size of no pool */

/* The words of Arena::_first and _size_in_bytes. Neither is 0, where an Arena has its tag. */
static size_t position_index, bytes_index;

static bool is_probes_position(const word *fields) {
  const struct arena_position *position = (const struct arena_position *)fields;
  return position->chunk && position->chunk == position->first_chunk &&
         position->chunk_end - position->next_free == PROBE_BYTES;
}

bool find_arena_layout(GError **error) {
  word probe[ARENA_WORDS] = {0};
  CALL(BIND_NEW_ARENA, (word)probe, tag_number(NMT_TAG_NONE), PROBE_BYTES);
  for (size_t i = 1; i + sizeof(struct arena_position) / sizeof(word) <= ARENA_WORDS; i++) {
    if (probe[i] == PROBE_BYTES) bytes_index = i;
    if (is_probes_position(&probe[i])) position_index = i;
  }
  CALL(BIND_DESTROY_ARENA, (word)probe);
  if (position_index && bytes_index) return true;
  return set_error(error, "this build's class Arena has a layout that scn does not know");
}

struct arena_position *arena_position(word *arena) {
  return (struct arena_position *)&arena[position_index];
}

static word *arena_bytes(word *arena) { return &arena[bytes_index]; }

/* What HotSpot's inline marks save. */
struct saved_position {
  word chunk, next_free, chunk_end, arena_bytes;
};
G_STATIC_ASSERT(sizeof(struct saved_position) <= sizeof(union mark));

struct step_result drive_arena(const struct step *step) {
  word *arena = g_new0(word, ARENA_WORDS);
  begin_heap_operation(step);
  CALL(BIND_NEW_ARENA, (word)arena, tag_number(step->tag), step->bytes);
  end_heap_operation();
  return (struct step_result){.object = arena};
}

/* Amalloc is inline, and Arealloc of nothing is its out-of-line copy. */
struct step_result drive_arena_alloc(const struct step *step) {
  if (step->bytes == 0) return step_status(NMT_OK);
  begin_heap_operation(step);
  word memory =
      CALL(BIND_ARENA_REALLOC, (word)step->object, 0, 0, step->bytes, RETURN_NULL_ON_FAILURE);
  return step_status(end_allocating(step, memory));
}

struct step_result drive_arena_mark(const struct step *step) {
  const struct arena_position *position = arena_position(step->object);
  struct saved_position saved = {position->chunk, position->next_free, position->chunk_end,
                                 *arena_bytes(step->object)};
  memcpy(step->mark->words, &saved, sizeof saved);
  return step_status(NMT_OK);
}

struct step_result drive_arena_rollback(const struct step *step) {
  struct arena_position *position = arena_position(step->object);
  struct saved_position saved;
  memcpy(&saved, step->mark->words, sizeof saved);
  if (position->chunk != saved.chunk) {
    begin_heap_operation(step);
    CALL(BIND_SET_ARENA_SIZE, (word)step->object, saved.arena_bytes);
    CALL(BIND_DROP_LATER_CHUNKS, saved.chunk);
    end_heap_operation();
  }
  position->chunk = saved.chunk;
  position->next_free = saved.next_free;
  position->chunk_end = saved.chunk_end;
  return step_status(NMT_OK);
}

struct step_result drive_arena_destroy(const struct step *step) {
  begin_heap_operation(step);
  CALL(BIND_DESTROY_ARENA, (word)step->object);
  end_heap_operation();
  g_free(step->object);
  return step_status(NMT_OK);
}

struct step_result drive_pool_clean(const struct step *step) {
  begin_heap_operation(step);
  CALL(BIND_CLEAN_POOLS, 0);
  end_heap_operation();
  return step_status(NMT_OK);
}

/* Counts one more arena, of no bytes. Its empty chunk is not the scenario's, and is dropped. */
static void construct_hollow_arena(word *arena, int tag) {
  CALL(BIND_NEW_ARENA, (word)arena, tag_number(tag), 0);
  free((void *)arena_position(arena)->first_chunk);
  *arena_position(arena) = (struct arena_position){0};
}

static void destroy_copy_of(const word *hollow) {
  word arena[ARENA_WORDS];
  memcpy(arena, hollow, sizeof arena);
  CALL(BIND_DESTROY_ARENA, (word)arena);
}

/* The counters' updates are inline, so they are reached through an arena that has no chunks. */
struct step_result drive_arena_adjust(const struct step *step) {
  int64_t bytes = step->op->arena_change.bytes, count = step->op->arena_change.count;
  word hollow[ARENA_WORDS] = {0};
  construct_hollow_arena(hollow, step->tag);
  destroy_copy_of(hollow);
  for (; count > 0; count--) construct_hollow_arena(hollow, step->tag);
  for (; count < 0; count++) destroy_copy_of(hollow);
  *arena_bytes(hollow) = bytes < 0 ? -(word)bytes : 0;
  CALL(BIND_SET_ARENA_SIZE, (word)hollow, bytes > 0 ? (word)bytes : 0);
  return step_status(NMT_OK);
}

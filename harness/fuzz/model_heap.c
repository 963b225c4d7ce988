/* The model's blocks, arenas and limits. */
#include "fuzz/model.h"

const uint64_t pooled_chunk_sizes[POOLED_SIZES] = {256 - 40, 1024 - 40, 10240 - 40, 32768 - 40};

static uint64_t round_up(uint64_t value, uint64_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

/* The payload of the chunk that the operation needs, or -1 if it needs none. */
static int64_t chunk_needed(const struct model *model, const struct op *op) {
  if (op->verb == VERB_ARENA)
    return (int64_t)(op->has_bytes ? round_up(op->bytes, 8) : pooled_chunk_sizes[1]);
  const struct object *arena = &model->objects[op->object];
  uint64_t bytes = round_up(op->bytes, model->release->arena_alignment);
  if (arena->used + bytes <= arena->chunks[arena->chunk_count - 1]) return -1;
  return (int64_t)MAX(bytes, pooled_chunk_sizes[POOLED_SIZES - 1]);
}

/* POOLED_SIZES if no pool takes this size. */
static size_t pool_of(uint64_t payload) {
  size_t pool = 0;
  while (pool < POOLED_SIZES && pooled_chunk_sizes[pool] != payload) pool++;
  return pool;
}

static bool is_pooled(const struct model *model, uint64_t payload) {
  return pool_of(payload) < POOLED_SIZES && model->pooled[pool_of(payload)] > 0;
}

static bool passes_limit(const struct model *model, nmt_tag tag, uint64_t bytes) {
  const uint64_t *all = model->figures[0], *own = model->figures[tag + 1];
  uint64_t total = all[NMT_MALLOC_SIZE] + all[NMT_ARENA_SIZE] +
                   all[NMT_MALLOC_COUNT] * model->release->block_overhead;
  uint64_t of_tag =
      own[NMT_MALLOC_SIZE] + own[NMT_ARENA_SIZE] + (tag == NMT_TAG_CHUNK ? all[NMT_ARENA_SIZE] : 0);
  return (model->limits[0] && total + bytes > model->limits[0]) ||
         (model->limits[tag + 1] && of_tag + bytes > model->limits[tag + 1]);
}

static bool is_over_limit(const struct model *model, const struct op *op) {
  const struct object *object = &model->objects[op->object];
  uint64_t bytes = MAX(op->bytes, 1);
  if (op->verb == VERB_MALLOC) return passes_limit(model, op->tag, bytes);
  if (op->verb == VERB_REALLOC)
    return bytes > object->bytes && passes_limit(model, object->tag, bytes - object->bytes);
  int64_t payload =
      op->verb == VERB_ARENA || op->verb == VERB_ARENA_ALLOC ? chunk_needed(model, op) : -1;
  if (payload < 0) return false;
  if (op->verb == VERB_ARENA_ALLOC &&
      passes_limit(model, object->tag, round_up(op->bytes, model->release->arena_alignment)))
    return true;
  return !is_pooled(model, (uint64_t)payload) &&
         passes_limit(model, NMT_TAG_CHUNK, (uint64_t)payload + model->release->chunk_header);
}

nmt_status model_refusal(const struct model *model, const struct op *op) {
  return is_over_limit(model, op) ? NMT_ERR_LIMIT : NMT_OK;
}

bool heap_allows(const struct model *model, const struct op *op) {
  const struct object *object = &model->objects[op->object];
  switch (op->verb) {
  case VERB_MALLOC: return object->kind == NO_OBJECT;
  case VERB_REALLOC:
  case VERB_FREE: return object->kind == LIVE_BLOCK && op->address == 0;
  case VERB_ARENA:
    return object->kind == NO_OBJECT &&
           !is_over_limit(model, op); /* HotSpot exits if it cannot make one */
  case VERB_ARENA_ALLOC: return object->kind == LIVE_ARENA && object->chunk_count < MODEL_CHUNKS;
  case VERB_ARENA_ROLLBACK: return object->kind == LIVE_ARENA && object->marked_chunk_count > 0;
  case VERB_ARENA_MARK:
  case VERB_ARENA_DESTROY: return object->kind == LIVE_ARENA;
  default: return op->verb == VERB_LIMIT || op->verb == VERB_POOL_CLEAN;
  }
}

static void take_chunk(struct model *model, struct object *arena, int64_t payload) {
  if (payload < 0) return;
  if (is_pooled(model, (uint64_t)payload)) model->pooled[pool_of((uint64_t)payload)]--;
  arena->chunks[arena->chunk_count++] = (uint64_t)payload;
  arena->used = 0;
}

static void keep_chunks(struct model *model, struct object *arena, size_t count) {
  while (arena->chunk_count > count) {
    size_t pool = pool_of(arena->chunks[--arena->chunk_count]);
    if (pool < POOLED_SIZES) model->pooled[pool]++;
  }
}

void heap_apply(struct model *model, const struct op *op) {
  struct object *object = &model->objects[op->object];
  switch (op->verb) {
  case VERB_MALLOC:
  case VERB_REALLOC:
    *object = (struct object){LIVE_BLOCK, op->verb == VERB_MALLOC ? op->tag : object->tag, op->site,
                              .bytes = MAX(op->bytes, 1)};
    if (op->verb == VERB_REALLOC && model->release->reallocs_to_zero) object->bytes = op->bytes;
    break;
  case VERB_FREE: object->kind = DEAD_BLOCK; break;
  case VERB_LIMIT: model->limits[op->tag + 1] = op->bytes; break;
  case VERB_ARENA:
    *object = (struct object){LIVE_ARENA, .tag = op->tag};
    take_chunk(model, object, chunk_needed(model, op));
    break;
  case VERB_ARENA_ALLOC:
    take_chunk(model, object, chunk_needed(model, op));
    object->used += round_up(op->bytes, model->release->arena_alignment);
    break;
  case VERB_ARENA_MARK:
    object->marked_chunk_count = object->chunk_count;
    object->marked_used = object->used;
    break;
  case VERB_ARENA_ROLLBACK:
    keep_chunks(model, object, object->marked_chunk_count);
    object->used = object->marked_used;
    break;
  case VERB_ARENA_DESTROY:
    keep_chunks(model, object, 0);
    object->kind = NO_OBJECT;
    break;
  default:
    for (size_t pool = 0; pool < POOLED_SIZES; pool++)
      model->pooled[pool] = MIN(model->pooled[pool], model->release->chunks_kept);
  }
}

/* From a scenario's names to live values. */
#include "replay/player.h"
#include "replay/stand_ins.h"

static bool reject(struct player *player, const char *problem) {
  player_fail(player, "bad input", "%s", problem);
  player->result->bad_input = player->result->stopped = true;
  return false;
}

static bool resolve_pointer(struct player *player, struct step *step) {
  const struct op *op = step->op;
  const struct holding *holding = &player->holdings[op->object];
  bool frees = op->verb == VERB_FREE || op->verb == VERB_REALLOC;
  bool is_whole_block = op->object && holding->is_live && op->address == 0;
  if (frees && !is_whole_block && player->scenario->level == NMT_LEVEL_OFF)
    return reject(player, "with 'level off' nothing would catch this bad pointer");
  if (!op->object) return true;
  if (op->mark && player->holdings[op->mark].is_live)
    return reject(player, "old= names a block that is live");

  uint64_t length = op->verb == VERB_WRITE || op->verb == VERB_EXPECT_BYTES ? op->bytes : 1;
  uint64_t from_reach_start = op->address + BLOCK_REACH_BYTES,
           reach = holding->newest.bytes + (size_t)2 * BLOCK_REACH_BYTES;
  bool in_reach = length <= reach && from_reach_start <= reach - length;
  if (!in_reach && op->verb != VERB_PP)
    return reject(player, "this is more than 32 bytes outside the block");
  /* Further out lies whatever the harness has there, which would differ from run to run. */
  step->address =
      (in_reach ? (uintptr_t)holding->newest.pointer : stand_in_address(step)) + op->address;
  if (!op->has_tag) step->tag = holding->newest.tag;
  return true;
}

/* A release with no size runs to the end of the region. */
static bool resolve_size(struct player *player, struct step *step) {
  if (step->op->has_bytes) return true;
  step->bytes = player->backend->functions->region_bytes_from(player->backend, step->address);
  step->bytes = MAX(step->bytes, 1); /* so that the error is about the address */
  return !player_was_interrupted(player);
}

bool resolve_step(struct player *player, struct step *step) {
  const struct op *op = step->op;
  struct holding *holding = &player->holdings[op->object];
  *step = (struct step){
      .op = op,
      .address = op->address + player->shift,
      .bytes = op->bytes,
      .tag = op->tag,
      .site = &g_array_index(player->scenario->sites, nmt_stack, op->site),
      .text = op_text(player->scenario, op),
      .object = holding->newest.pointer,
      .object_bytes = holding->newest.bytes,
      .mark = &player->holdings[op->mark].mark,
  };
  switch (op->verb) {
  case VERB_RELEASE:
  case VERB_THREAD_END: return resolve_size(player, step);
  case VERB_ARENA:
    if (!op->has_bytes) step->bytes = nmt_profile_first_chunk_bytes(player->backend->profile);
    return true;
  case VERB_ARENA_ALLOC:
  case VERB_ARENA_MARK:
  case VERB_ARENA_ROLLBACK:
  case VERB_ARENA_DESTROY:
    return holding->is_live || reject(player, "the arena is already destroyed");
  case VERB_REALLOC:
  case VERB_FREE:
  case VERB_PP:
  case VERB_WRITE:
  case VERB_EXPECT_BYTES:
  case VERB_EXPECT_DAMAGE: return resolve_pointer(player, step);
  default: return true;
  }
}

static void push(struct player *player, struct holding *holding, struct instance instance) {
  if (holding->is_live) {
    if (!holding->older) holding->older = g_array_new(FALSE, FALSE, sizeof instance);
    g_array_append_val(holding->older, holding->newest);
  }
  guarded_heap_discard(&player->backend->heap, g_steal_pointer(&holding->kept));
  holding->newest = instance;
  holding->is_live = true;
}

static void pop(struct player *player, struct holding *holding) {
  struct guarded_heap *heap = &player->backend->heap;
  if (!holding->older || holding->older->len == 0) {
    holding->is_live = false;
    holding->kept = g_steal_pointer(&heap->kept);
    return;
  }
  guarded_heap_discard(heap, g_steal_pointer(&heap->kept));
  holding->newest = g_array_index(holding->older, struct instance, holding->older->len - 1);
  g_array_set_size(holding->older, holding->older->len - 1);
}

/* Leaves the name as a free would: not live, and with its memory kept. */
static void name_old_place(struct player *player, struct holding *holding, struct instance old) {
  push(player, holding, old);
  pop(player, holding);
}

void update_holdings(struct player *player, const struct step *step) {
  if (!step->op->object) return;
  struct holding *holding = &player->holdings[step->op->object];
  struct instance made = {step->object, MAX(step->bytes, 1), step->tag};
  switch (step->op->verb) {
  case VERB_MALLOC:
  case VERB_ARENA:
  case VERB_FILE: push(player, holding, made); break;
  case VERB_REALLOC:
    if (step->op->mark) name_old_place(player, &player->holdings[step->op->mark], holding->newest);
    holding->newest = made;
    break;
  case VERB_FREE:
  case VERB_ARENA_DESTROY: pop(player, holding); break;
  default: break;
  }
}

void free_holdings(struct player *player) {
  for (size_t i = 0; i <= player->scenario->object_count; i++)
    if (player->holdings[i].older) g_array_unref(player->holdings[i].older);
  g_free(player->holdings);
}

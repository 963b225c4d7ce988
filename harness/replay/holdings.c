/* From a scenario's names to live values. */
#include "replay/player.h"

static bool resolve_pointer(struct player *player, struct step *step) {
  const struct op *op = step->op;
  const struct holding *holding = &player->holdings[op->object];
  bool is_whole_block = op->object && holding->is_live && op->address == 0;
  if (op_has_flag(op, GIVES_UP_BLOCK) && !is_whole_block &&
      player->scenario->level == NMT_LEVEL_OFF)
    return player_reject(player, "with 'level off' nothing would catch this bad pointer");
  if (op_has_flag(op, GIVES_UP_BLOCK) && !is_whole_block &&
      (op->is_early || step->is_early_block) && (op->object || op->address))
    return player_reject(player, "nothing guards a block from before 'start-tracking', so nothing "
                                 "would catch this bad pointer");
  if (!op->object) return true;
  if (op->mark && player->holdings[op->mark].is_live)
    return player_reject(player, "old= names a block that is live");

  uint64_t length = op_has_flag(op, COUNTS_FROM_ONE) ? op->bytes : 1;
  uint64_t from_reach_start = op->address + BLOCK_REACH_BYTES,
           reach = holding->newest.bytes + (size_t)2 * BLOCK_REACH_BYTES;
  bool in_reach = length <= reach && from_reach_start <= reach - length;
  if (!in_reach && op->verb != VERB_PP)
    return player_reject(player, "this is more than 32 bytes outside the block");
  /* Further out lies whatever the harness has there, which would differ from run to run. */
  step->address =
      (in_reach ? (uintptr_t)holding->newest.pointer : stand_in_address(step)) + op->address;
  if (!op->has_tag) step->tag = holding->newest.tag;
  return true;
}

/* A release with no size runs to the end of the region. */
static bool resolve_size(struct player *player, struct step *step) {
  if (step->op->has_bytes || step->bytes > 0) return true;
  struct step_result rest =
      player->backend->functions->region_bytes_from(player->backend, step->address);
  step->bytes = MAX(rest.value, 1); /* so that the error is about the address */
  return player_got(player, &rest);
}

static bool resolve_mapping(struct player *player, struct step *step) {
  const struct op *op = step->op;
  if (op_makes_name(op)) return true;
  if (op_has_flag(op, RUNS_TO_REGION_END) && !op->has_bytes) {
    if (player->scenario->level == NMT_LEVEL_OFF)
      return player_reject(player, "with 'level off' nothing knows the region's end; give a SIZE");
    if (!resolve_size(player, step)) return false;
    step->bytes = MAX(step->bytes, PAGE_BYTES);
  }
  bool is_ours =
      step->address + step->bytes > step->address &&
      spans_bytes_within(player->mapped_places, span_of(step->address, step->bytes)) == step->bytes;
  return is_ours || op->fails ||
         player_reject(player, "no os-reserve has mapped all of this range");
}

static bool resolve_arena(struct player *player, struct step *step) {
  const struct op *op = step->op;
  if (op_makes_name(op) && !op->has_bytes)
    step->bytes = nmt_profile_first_chunk_bytes(player->backend->profile);
  return op_makes_name(op) || !op->object || player->holdings[op->object].is_live ||
         player_reject(player, "the arena is already destroyed");
}

static const nmt_stack *resolve_site(struct player *player, const struct op *op) {
  const nmt_stack *site = &g_array_index(player->scenario->sites, nmt_stack, op->site);
  if (player->shift.site == 0 || !site_has_bare_address(player->scenario, op->site)) return site;
  player->shifted_site = *site;
  player->shifted_site.frames[0] += player->shift.site;
  return &player->shifted_site;
}

static bool takes_pointer(const struct op *op) {
  enum operand_type first = verbs[op->verb].operands[0].type;
  return first == OPERAND_POINTER || first == OPERAND_IN_BLOCK;
}

bool resolve_step(struct player *player, struct step *step) {
  const struct op *op = step->op;
  struct holding *holding = &player->holdings[op->object];
  *step = (struct step){
      .op = op,
      .address = op->address + player->shift.address +
                 (op->object ? 0 : player->displacements[op->region]),
      .bytes = op->bytes,
      .tag = op->tag,
      .site = resolve_site(player, op),
      .text = op_text(player->scenario, op),
      .object = holding->newest.pointer,
      .object_bytes = holding->newest.bytes,
      .is_early_block = holding->newest.is_early && !op_makes_name(op),
      .mark = op->object ? &player->holdings[op->mark].mark : NULL,
      .damage = &player->damage,
  };
  if (op_family(op) == FAMILY_OS) return resolve_mapping(player, step);
  if (op_has_flag(op, RUNS_TO_REGION_END)) return resolve_size(player, step);
  if (op_family(op) == FAMILY_ARENA) return resolve_arena(player, step);
  return !takes_pointer(op) || resolve_pointer(player, step);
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

static void pop(struct player *player, struct holding *holding, void *kept) {
  if (!holding->older || holding->older->len == 0) {
    holding->is_live = false;
    holding->kept = kept;
    return;
  }
  guarded_heap_discard(&player->backend->heap, kept);
  holding->newest = g_array_index(holding->older, struct instance, holding->older->len - 1);
  g_array_set_size(holding->older, holding->older->len - 1);
}

static void note_mapping(struct player *player, const struct step *step, uintptr_t base) {
  const struct op *op = step->op;
  player->displacements[op->text] = base - (op->address + player->shift.address);
  spans_add(player->mapped_places, (struct span){MIN(base, step->address - op->rounding),
                                                 base + step->bytes + op->alignment});
}

void update_holdings(struct player *player, const struct step *step, void *made, void *kept) {
  const struct op *op = step->op;
  if (op->verb == VERB_OS_RESERVE) note_mapping(player, step, (uintptr_t)made);
  if (!op->object) return;
  struct holding *holding = &player->holdings[op->object];
  struct instance instance = {made, MAX(step->bytes, 1), step->tag, op->is_early};
  if (op_makes_name(op)) {
    push(player, holding, instance);
  } else if (op_has_flag(op, ENDS_OBJECT)) {
    pop(player, holding, kept);
  } else if (op->verb == VERB_REALLOC) {
    if (op->mark) { /* that name is left as a free would leave it */
      push(player, &player->holdings[op->mark], holding->newest);
      pop(player, &player->holdings[op->mark], kept);
    }
    holding->newest = instance;
  }
}

void lend_holdings(const struct player *player, struct player *thread) {
  for (guint i = 0; i < player->scenario->object_names->len; i++)
    thread->holdings[i] = (struct holding){.newest = player->holdings[i].newest,
                                           .is_live = player->holdings[i].is_live,
                                           .is_borrowed = player->holdings[i].newest.pointer};
  memcpy(thread->displacements, player->displacements,
         player->scenario->region_addresses->len * sizeof *player->displacements);
  spans_add_all(thread->mapped_places, player->mapped_places);
}

void collect_holdings(struct player *player, struct player *thread) {
  for (guint i = 0; i < player->scenario->object_names->len; i++) {
    struct holding *from = &thread->holdings[i], *to = &player->holdings[i];
    if (from->is_borrowed) continue;
    for (guint older = 0; from->older && older < from->older->len; older++)
      push(player, to, g_array_index(from->older, struct instance, older));
    if (from->newest.pointer) push(player, to, from->newest);
    if (from->newest.pointer && !from->is_live) pop(player, to, from->kept);
  }
  spans_add_all(player->mapped_places, thread->mapped_places);
}

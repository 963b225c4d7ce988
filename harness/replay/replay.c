/* The walk through a scenario's operations. */
#include "replay/player.h"

/* An allocation that was to fail and never came leaves the scenario's point untested. */
static void check_fail_alloc_fired(struct player *player) {
  const struct guarded_heap *heap = &player->backend->heap;
  if (heap->failing_call <= heap->calls || player->outcome->withheld > 0) return;
  uint32_t running = player->op;
  player->op = player->fail_alloc_op;
  player_fault(player, EVENT_FOUND, "fail-alloc",
               "no allocation failed, as too few follow, so this line tests nothing");
  player->op = running;
}

static void arm_allocation(struct player *player, const struct step *step) {
  struct guarded_heap *heap = &player->backend->heap;
  check_fail_alloc_fired(player);
  heap->failing_call = heap->calls + MIN(step->op->nth, UINT64_MAX - heap->calls);
  player->fail_alloc_op = player->op;
}

static void write_bytes(G_GNUC_UNUSED struct player *player, const struct step *step) {
  memset((void *)step->address, (int)step->op->byte, step->bytes);
}

static void arm_records(struct player *player, G_GNUC_UNUSED const struct step *step) {
  player->fails_each_record = true;
}

/* The verbs of FAMILY_PLAYER. */
static void (*const own_verbs[VERB_COUNT])(struct player *player, const struct step *step) = {
    [VERB_WRITE] = write_bytes,          [VERB_FAIL_ALLOC] = arm_allocation,
    [VERB_FAIL_RECORDS] = arm_records,   [VERB_EXPECT] = check_figure,
    [VERB_EXPECT_BYTES] = check_bytes,   [VERB_EXPECT_DAMAGE] = check_damage,
    [VERB_EXPECT_LINE] = check_line,     [VERB_EXPECT_NO_LINE] = check_line,
    [VERB_EXPECT_REGION] = check_region,
};
REQUIRE_ROWS(own_verbs, op_family(op) == FAMILY_PLAYER, own_verbs[op->verb])

static void *play_op(void *context) {
  struct player *player = context;
  const struct observer *observer = player->observer;
  struct step step = {.op = scenario_op(player->scenario, player->op)};
  if (observer->before) observer->before(observer->context, player->op);
  if (!resolve_step(player, &step)) return NULL;
  if (op_family(step.op) == FAMILY_PLAYER)
    own_verbs[step.op->verb](player, &step);
  else
    apply_step(player, &step);
  if (observer->after) observer->after(observer->context, player->backend, &step, player->outcome);
  return NULL;
}

struct loop {
  uint32_t repeat_op;
  uint64_t rounds_left;
  struct shift outer_shift;
};

void play_block(struct player *player, uint32_t first) {
  const struct scenario *scenario = player->scenario;
  struct loop loops[DEEPEST_REPEAT];
  size_t depth = 0;
  for (uint32_t index = first; index < scenario->ops->len && !player->outcome->stopped; index++) {
    const struct op *op = scenario_op(scenario, index);
    if (op->verb == VERB_REPEAT) {
      loops[depth++] = (struct loop){index, op->loop.rounds, player->shift};
    } else if (op->verb == VERB_TOGETHER) {
      player->op = index;
      play_together(player);
      index += (uint32_t)(block_end(op) - op);
    } else if (op->verb != VERB_END) {
      player->op = index;
      /* A backend may fork for `fail-records`, and a copy has only the thread that forked. */
      if (scenario->thread_per_step && !player->fails_each_record)
        g_thread_join(g_thread_new("step", play_op, player));
      else
        play_op(player);
    } else if (depth == 0) {
      break;
    } else if (--loops[depth - 1].rounds_left > 0) {
      index = loops[depth - 1].repeat_op;
      player->shift.address += scenario_op(scenario, index)->loop.step;
      player->shift.site += scenario_op(scenario, index)->loop.site_step;
    } else {
      depth--;
      player->shift = loops[depth].outer_shift;
    }
  }
}

struct outcome *replay(struct backend *backend, const struct observer *observer) {
  struct player player;
  player_init(&player, backend, observer);
  play_block(&player, 0);
  check_address_space(&player);
  if (!player.outcome->stopped) check_fail_alloc_fired(&player);
  if (!player.outcome->stopped) player_validate(&player);
  return player_finish(&player);
}

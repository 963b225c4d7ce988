/* A player's life, and how it notes what happens. */
#include "replay/player.h"

void player_init(struct player *player, struct backend *backend, const struct observer *observer) {
  static const struct observer nobody = {0};
  const struct scenario *scenario = backend->scenario;
  *player = (struct player){
      .backend = backend,
      .scenario = scenario,
      .observer = observer ? observer : &nobody,
      .outcome = outcome_new(),
      .holdings = g_new0(struct holding, scenario->object_names->len),
      .displacements = g_new0(uint64_t, scenario->region_addresses->len),
      .mapped_places = spans_new(),
      .printed = g_string_new(NULL),
      .has_failed = g_new0(bool, scenario->ops->len),
  };
}

struct outcome *player_finish(struct player *player) {
  for (guint i = 0; i < player->scenario->object_names->len; i++)
    if (player->holdings[i].older) g_array_unref(player->holdings[i].older);
  g_free(player->holdings);
  g_free(player->displacements);
  g_array_unref(player->mapped_places);
  g_string_free(player->printed, TRUE);
  g_free(player->damage.text);
  g_free(player->has_failed);
  return player->outcome;
}

void player_note(struct player *player, enum event_kind kind, const char *text) {
  outcome_add_event(player->outcome, player->scenario, player->op, kind, text);
}

void player_note_figure(struct player *player, uint64_t value) {
  g_autofree char *text = g_strdup_printf(FOUND_WORD "%" G_GUINT64_FORMAT, value);
  player_note(player, EVENT_FOUND, text);
}

static void add_first_failure(struct player *player, const char *kind, const char *message) {
  if (!player->has_failed[player->op])
    outcome_add_failure(player->outcome, player->op, kind, message);
  player->has_failed[player->op] = true;
}

void player_fail(struct player *player, const char *kind, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  add_first_failure(player, kind, message);
}

void player_fault(struct player *player, enum event_kind event, const char *kind,
                  const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  player_note(player, event, message);
  add_first_failure(player, kind, message);
}

bool player_reject(struct player *player, const char *problem) {
  player_fault(player, EVENT_CRASH, "bad input", "%s", problem);
  player->outcome->bad_input = player->outcome->stopped = true;
  return false;
}

static void note_unavailable(struct player *player, const char *reason) {
  g_autofree char *text = g_strconcat("not available: ", reason, NULL);
  player_note(player, EVENT_NOT_TRIED, text);
  if (!player->outcome->lacks) player->outcome->lacks = g_strdup(reason);
  /* A question that cannot be asked leaves the state as it was, so the rest can still run. */
  const struct op *op = scenario_op(player->scenario, player->op);
  player->outcome->stopped |= op_family(op) != FAMILY_PLAYER && !op_is_hotspots_own(op);
}

bool player_got(struct player *player, struct step_result *result) {
  switch (result->end) {
  case STEP_DONE: return true;
  case STEP_WITHHELD:
    player_note(player, EVENT_NOT_TRIED, WITHHELD_TEXT);
    player->outcome->withheld++;
    break;
  case STEP_UNAVAILABLE: note_unavailable(player, result->detail); break;
  case STEP_CRASHED:
    outcome_add_crash(player->outcome, player->scenario, player->op, "fatal error", result->detail);
    break;
  case STEP_MISBEHAVED:
    player_fault(player, EVENT_CRASH, "broken promise", "%s", result->detail);
    player->outcome->stopped |=
        op_family(scenario_op(player->scenario, player->op)) != FAMILY_PLAYER;
    break;
  }
  g_free(g_steal_pointer(&result->detail));
  return false;
}

void player_validate(struct player *player) {
  const struct backend_functions *functions = player->backend->functions;
  if (player->is_known_broken || player->is_concurrent || !functions->validate) return;
  const char *broken_rule = functions->validate(player->backend);
  if (!broken_rule) return;
  player_fault(player, EVENT_CRASH, "broken invariant", "after this, an invariant is broken: %s",
               broken_rule);
  player->outcome->stopped = true;
}

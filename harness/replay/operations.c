/* An operation of the tracker: its refusal, its report and what it leaves behind. */
#include "replay/player.h"
#include "support/text_file.h"

static char *heading_of(const struct step *step) {
  const struct op *op = step->op;
  bool is_report = op->verb == VERB_REPORT;
  GString *heading = g_string_append(g_string_new(HEADING_MARK), verbs[op->verb].word);
  if (is_report) g_string_append_printf(heading, " %s", verbs[op->verb].choices[op->choice]);
  if (step->text) g_string_append_printf(heading, " %s%s", is_report ? "scale=" : "", step->text);
  if (op_output_profile(op))
    g_string_append_printf(heading, " as=%s", nmt_profile_name(op_output_profile(op)));
  if (op_reread_profile(op))
    g_string_append_printf(heading, " reread=%s", nmt_profile_name(op_reread_profile(op)));
  return g_string_free(g_string_append_c(heading, '\n'), FALSE);
}

static void add_section(struct player *player, const struct step *step) {
  struct outcome_section section = {player->op, EVENT_PRINTED, heading_of(step),
                                    g_strdup(step->printed->str)};
  player->transcript_bytes += strlen(section.heading) + step->printed->len;
  outcome_add_section(player->outcome, section);
  if (player->transcript_bytes <= (size_t)MOST_TRANSCRIPT_MEGABYTES * MEGABYTE) return;
  g_autofree char *problem =
      g_strdup_printf("the transcript passes the limit of %d MB", MOST_TRANSCRIPT_MEGABYTES);
  player_reject(player, problem);
}

static void note_answer(struct player *player, nmt_status status) {
  g_autofree char *answer = g_strconcat("refused with ", nmt_status_name(status), NULL);
  player_note(player, EVENT_ANSWER, status == NMT_OK ? "succeeded" : answer);
}

static void fail_status(struct player *player, const struct op *op,
                        const struct step_result *result) {
  nmt_status status = result->status;
  g_autofree char *kind =
      g_strdup_printf("%s gave %s", verbs[op->verb].word, nmt_status_name(status));
  note_answer(player, status);
  player->outcome->stopped = true;
  if (status == NMT_ERR_OUT_OF_MEMORY && !op->fails && player->backend->heap.ran_out) {
    player_fail(player, kind,
                "out of memory: the scenario asks for more real memory than this machine has");
    player->outcome->bad_input = true;
  } else if (status == NMT_OK) {
    player_fail(player, kind, "expected it to fail with %s, but it succeeded",
                nmt_status_name(op->fails));
  } else {
    player_fail(player, kind, "expected %s%s, but it was refused with %s: %s\n%s",
                op->fails ? "it to fail with " : "success",
                op->fails ? nmt_status_name(op->fails) : "", nmt_status_name(status),
                nmt_status_meaning(status), result->detail ? result->detail : "");
  }
}

static void accept_refusal(struct player *player, const struct op *op,
                           const struct all_figures *before) {
  note_answer(player, op->fails);
  if (op->is_early) return; /* there are no figures yet */
  g_autofree char *moved = describe_moved_figure(player->backend, before);
  if (moved) player_fault(player, EVENT_FOUND, "changed by a refusal", "%s", moved);
}

/* It walks all records, so after each of many reports it would take quadratic time. */
static void validate_if_due(struct player *player) {
  enum { STEPS_ALWAYS_VALIDATED = 1000, GROWTH_DIVISOR = 8 };
  uint64_t last = player->steps_at_validation;
  if (last > STEPS_ALWAYS_VALIDATED && player->steps < last + last / GROWTH_DIVISOR) return;
  player->steps_at_validation = player->steps;
  player_validate(player);
}

static void accept_output(struct player *player, const struct step *step) {
  const struct op *op = step->op;
  player->lacks_printed = false;
  show_stand_ins(step->printed, step);
  if (op_prints(op)) add_section(player, step);
  if (op->depends_on_timing) check_report_is_sound(player);
  if (op->verb == VERB_REPORT) validate_if_due(player);
}

static struct step_result call_backend(struct player *player, const struct step *step,
                                       void **kept) {
  const struct op *op = step->op;
  if (op_has_flag(op, GIVES_UP_BLOCK) && (op_has_flag(op, ENDS_OBJECT) || op->mark))
    guarded_heap_start_keeping();
  struct step_result result = player->backend->functions->apply(player->backend, step);
  *kept = guarded_heap_stop_keeping();
  /* Where a block really is may be an address that the scenario has reserved, by chance. */
  if (op->verb == VERB_PP && op->object && strstr(step->printed->str, " memory region [")) {
    g_string_truncate(step->printed, 0);
    if (op->fails) result.status = NMT_ERR_UNKNOWN_POINTER;
  }
  return result;
}

static void run_step(struct player *player, struct step *step) {
  const struct op *op = step->op;
  struct all_figures before;
  if (op->fails && !op->is_early) read_all_figures(player->backend, &before);
  if (op->verb == VERB_ZERO_FILL) player->backend->heap.will_be_touched = op->choice;

  g_autoptr(GString) reply = op->verb == VERB_BASELINE ? g_string_new(NULL) : NULL;
  if (op_has_flag(op, PRINTS)) {
    step->printed = g_string_truncate(player->printed, 0);
    player->lacks_printed = !op->fails;
  } else {
    step->printed = reply;
  }
  step->fails_each_record = player->fails_each_record;
  player->fails_each_record = false;

  player->steps++;
  void *kept = NULL;
  struct step_result result = call_backend(player, step, &kept);
  if (!player_got(player, &result)) return;
  if (op->verb == VERB_VALIDATE) player->is_known_broken = op->fails == NMT_ERR_INCONSISTENT;
  if (result.status == NMT_ERR_INCONSISTENT && !op->fails) {
    player_validate(player); /* which names the rule */
  } else if (result.status != op->fails) {
    fail_status(player, op, &result);
  } else if (op->fails) {
    accept_refusal(player, op, &before);
  } else {
    update_holdings(player, step, result.object, kept);
    if (op_has_flag(op, CHECKS) || step->fails_each_record)
      player_note(player, EVENT_FOUND, "holds");
    if (op_has_flag(op, PRINTS)) accept_output(player, step);
  }
  g_free(result.detail);
}

void apply_step(struct player *player, struct step *step) {
  if (!player->is_concurrent) address_space_before(player, step);
  run_step(player, step);
  if (!player->is_concurrent && !player->outcome->stopped) address_space_after(player, step);
}

/* Adds all that differs between two replays of a scenario: crashes, refusals, figures found and
 * transcripts. What one side did not reach or try is left out, and noted as an omission. */
#include "compare/changes.h"
#include "compare/collector.h"
#include "language/printer.h"
#include "language/verbs.h"
#include "replay/outcome_text.h"

/* Such as "commit heap 8K: succeeded", with what happened marked. */
static struct line *line_for(const char *operation, const char *happened) {
  struct line *line = line_new(g_strconcat(operation, ": ", happened, NULL), g_strdup("\n"));
  for (guint i = 0; i < line->tokens->len; i++)
    if (line_token(line, i)->text >= line->text + strlen(operation) + strlen(": "))
      line_token(line, i)->mark = MARK_VALUE;
  return line;
}

/* `texts` say how the operation ended on each side, or what it found. */
static void collect_event(struct collector *collector, const struct scenario *scenario,
                          const struct outcome_section *event, const char *const texts[SIDES]) {
  const struct op *op = scenario_op(scenario, event->op);
  const char *verb = verbs[op->verb].word;
  enum change_kind kind = event->kind == EVENT_CRASH    ? CHANGE_CRASH
                          : event->kind == EVENT_ANSWER ? CHANGE_REFUSAL
                                                        : CHANGE_FOUND;
  g_autofree char *old_text = g_strndup(texts[SIDE_OLD], strcspn(texts[SIDE_OLD], "\n"));
  g_autofree char *new_text = g_strndup(texts[SIDE_NEW], strcspn(texts[SIDE_NEW], "\n"));
  g_autofree char *title =
      kind != CHANGE_FOUND ? g_strdup_printf("%s: \"%s\" became \"%s\"", verb, old_text, new_text)
      : op->verb == VERB_EXPECT ? g_strdup_printf("%s %s", verb, op_figure_name(op))
                                : g_strdup(verb);
  g_autoptr(GString) operation = g_string_new(NULL);
  append_scenario_op(operation, scenario, op);
  g_autoptr(line_t) old = line_for(operation->str, old_text);
  g_autoptr(line_t) new = line_for(operation->str, new_text);
  g_autofree char *heading = g_strdup_printf(HEADING_MARK "line %u", op_line(scenario, op));
  collector->heading = heading;
  collect_change(collector, &(struct change){.kind = kind, .title = title, .old = old, .new = new});
  collect_lines(collector, old, new);
  collector->heading = "";
}

static const char *ending_of(const struct outcome_section *section) {
  return section && section->kind != EVENT_PRINTED ? section->text : "succeeded";
}

/* Collects each operation's first difference that is not between reports. Returns if there is one.
 */
static bool collect_events(struct collector *collector, const struct scenario *scenario,
                           const GArray *differences) {
  g_autoptr(GHashTable) ops = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < differences->len; i++) {
    const struct difference *difference = &g_array_index(differences, struct difference, i);
    const struct outcome_section *event = either_section(difference), *old = difference->old;
    if (old && (old->kind == EVENT_CRASH || event->kind == EVENT_PRINTED)) event = old;
    if (!is_of_reports(difference) && g_hash_table_add(ops, GUINT_TO_POINTER(event->op)))
      collect_event(collector, scenario, event,
                    (const char *const[]){ending_of(old), ending_of(difference->new)});
  }
  return g_hash_table_size(ops) > 0;
}

/* Collects each failure as a difference from a replay that has none. */
static void collect_failures(struct collector *collector, const struct scenario *scenario,
                             const struct outcome *outcome, enum side side) {
  g_autoptr(GHashTable) last_events = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < outcome->sections->len; i++)
    g_hash_table_insert(last_events, GUINT_TO_POINTER(section_at(outcome, i)->op),
                        (void *)section_at(outcome, i));
  for (guint i = 0; i < outcome->failures->len; i++) {
    const struct failure *failure = &g_array_index(outcome->failures, struct failure, i);
    const struct outcome_section *event =
        g_hash_table_lookup(last_events, GUINT_TO_POINTER(failure->op));
    struct outcome_section unnoted = {failure->op, EVENT_CRASH, .text = failure->message};
    if (!event) event = &unnoted;
    const char *texts[SIDES] = {"as the scenario says", "as the scenario says"};
    texts[side] = event->kind == EVENT_FOUND ? failure->message : event->text;
    collect_event(collector, scenario, event, texts);
  }
}

static void collect_retag(struct collector *collector, const struct retag *retag) {
  g_autofree char *title = g_strdup_printf("%s: %s became %s", retag->function,
                                           retag->tags[SIDE_OLD], retag->tags[SIDE_NEW]);
  g_autoptr(line_t) old = line_for(retag->stack, retag->tags[SIDE_OLD]);
  g_autoptr(line_t) new = line_for(retag->stack, retag->tags[SIDE_NEW]);
  collect_change(collector,
                 &(struct change){.kind = CHANGE_TAG, .title = title, .old = old, .new = new});
  collect_lines(collector, old, new);
}

/* Why a replay does not show all of its scenario, or NULL. */
static const char *why_partial(const struct outcome *outcome) {
  if (outcome->lacks) return outcome->lacks;
  if (outcome->stopped) return "it stops early";
  return outcome->withheld > 0 ? WITHHELD_TEXT : NULL;
}

/* Counts the scenario and notes what `outcome` leaves out. False if nothing is left to compare. */
static bool take_in(struct changes *changes, const struct scenario *scenario,
                    const struct outcome *outcome, bool differs) {
  bool has_a_part = !why_partial(outcome) || differs || outcome_checked_something(outcome);
  if (why_partial(outcome))
    changes_omit(changes, has_a_part ? OMITTED_IN_PART : OMITTED_WHOLLY, scenario->path,
                 why_partial(outcome));
  changes->compared += has_a_part;
  changes->compared_without_transcript += has_a_part && !scenario->prints;
  return has_a_part;
}

static void note_all_keywords(struct changes *changes, const struct outcome *outcome,
                              enum side side) {
  for (guint i = 0; i < outcome->sections->len; i++)
    if (section_at(outcome, i)->kind == EVENT_PRINTED)
      note_keywords(changes, section_at(outcome, i)->text,
                    side == SIDE_OLD ? SEEN_IN_OLD : SEEN_IN_NEW);
}

bool changes_add_outcomes(struct changes *changes, const struct scenario *scenario,
                          const struct outcome *old, const struct outcome *new) {
  g_autoptr(GArray) differences = outcome_differences(old, new, WHAT_BOTH_TRIED);
  note_all_keywords(changes, old, SIDE_OLD);
  note_all_keywords(changes, new, SIDE_NEW);
  bool new_shows_less = !why_partial(old) || (why_partial(new) && !outcome_checked_something(new));
  g_autoptr(GArray) retags =
      old->details && new->details ? find_retags(old->details, new->details) : NULL;
  bool differs = differences->len > 0 || (retags && retags->len > 0);
  if (!take_in(changes, scenario, new_shows_less ? new : old, differs) || !differs) return false;
  struct collector collector = collector_for(changes, scenario->path);
  bool has_events = collect_events(&collector, scenario, differences);
  for (guint i = 0; retags && i < retags->len; i++)
    collect_retag(&collector, &g_array_index(retags, struct retag, i));
  compare_transcripts(&collector, differences);
  return has_events;
}

void changes_add_golden(struct changes *changes, const struct scenario *scenario,
                        enum side golden_side, const GString *text, const struct outcome *other) {
  g_autoptr(outcome_t) golden = outcome_parse(text);
  bool is_old = golden_side == SIDE_OLD;
  note_all_keywords(changes, golden, golden_side);
  note_all_keywords(changes, other, is_old ? SIDE_NEW : SIDE_OLD);
  g_autoptr(GArray) differences =
      outcome_differences(is_old ? golden : other, is_old ? other : golden, TRANSCRIPT);
  bool differs = differences->len + other->failures->len > 0;
  if (!take_in(changes, scenario, other, differs) || !differs) return;
  struct collector collector = collector_for(changes, scenario->path);
  collect_failures(&collector, scenario, other, is_old ? SIDE_NEW : SIDE_OLD);
  compare_transcripts(&collector, differences);
}

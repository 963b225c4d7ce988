/* The lines that state what the author meant. */
#include "replay/player.h"

#include <inttypes.h>

static bool holds(uint64_t actual, enum comparison comparison, uint64_t expected) {
  switch (comparison) {
  case IS_EQUAL: return actual == expected;
  case IS_NOT_EQUAL: return actual != expected;
  case IS_AT_MOST: return actual <= expected;
  case IS_AT_LEAST: return actual >= expected;
  case IS_LESS: return actual < expected;
  case IS_GREATER: return actual > expected;
  }
  g_assert_not_reached();
}

static char *with_unit(uint64_t value) {
  g_autofree char *short_form = size_text(value);
  return value && value % 1024 == 0 ? g_strdup_printf("%" PRIu64 " (%s)", value, short_form)
                                    : g_steal_pointer(&short_form);
}

/* The tracker keeps no such counter: a report works it out. */
static struct step_result read_overhead(struct backend *backend) {
  static const char label[] = "(tracking overhead=";
  if (!nmt_profile_scale_bytes(backend->profile, "1"))
    return step_unavailable("this release states its overhead only in KB");
  g_autoptr(GString) report = g_string_new(NULL);
  struct step step = {.op = &(struct op){.verb = VERB_REPORT},
                      .site = &(nmt_stack){{0}},
                      .text = "1",
                      .printed = report,
                      .damage = &(struct damage){0}};
  struct step_result result = backend->functions->apply(backend, &step);
  const char *line = strstr(report->str, label);
  result.value = line ? g_ascii_strtoull(line + strlen(label), NULL, 10) : 0;
  return result;
}

void check_figure(struct player *player, const struct step *step) {
  const struct op *op = step->op;
  struct backend *backend = player->backend;
  /* A test of libnmt itself may ask, to see that it keeps none. */
  if (op->has_site && player->scenario->level != NMT_LEVEL_DETAIL &&
      !player->scenario->tests_libnmt) {
    player_fault(player, EVENT_FOUND, "expect at this level",
                 "sites are kept only at detail level, so here this figure is 0 whatever happens");
    return;
  }
  struct step_result found;
  bool is_met = false, is_plain = op->choice == IS_EQUAL;
  do {
    found = op->figure == FIGURE_OVERHEAD
                ? read_overhead(backend)
                : backend->functions->figure(backend, step->tag, op->figure,
                                             op->has_site ? step->site : NULL);
    if (!player_got(player, &found)) return;
    is_met = holds(found.value, op->choice, op->expected);
  } while (!is_met && backend->functions->await_change &&
           backend->functions->await_change(backend));
  if (player->scenario->is_live || (op->depends_on_timing && !is_plain))
    player_note(player, EVENT_FOUND, is_met ? "holds" : "does not hold");
  else
    player_note_figure(player, found.value);
  if (is_met) return;
  g_autofree char *kind = g_strconcat("expect ", op_figure_name(op), NULL);
  g_autofree char *expected_text = with_unit(op->expected), *found_text = with_unit(found.value);
  player_fail(player, kind, "expected %s%s%s, found %s",
              is_plain ? "" : comparison_signs[op->choice], is_plain ? "" : " ", expected_text,
              found_text);
}

void check_bytes(struct player *player, const struct step *step) {
  const unsigned char *bytes = (const void *)step->address;
  for (size_t i = 0; i < step->bytes; i++) {
    if (bytes[i] == step->op->byte) continue;
    player_fault(player, EVENT_FOUND, "expect-bytes",
                 "expected 0x%02" PRIx64 ", found 0x%02x at offset %" PRId64, step->op->byte,
                 bytes[i], (int64_t)(step->op->address + i));
    return;
  }
  player_note(player, EVENT_FOUND, "holds");
}

/* Columns are padded to widths that are no part of what a line says. */
static char *with_single_blanks(const char *text) {
  char *copy = g_strdelimit(g_strdup(text), "\t", ' '), *to = copy;
  for (const char *from = copy; *from; from++)
    if (*from != ' ' || from[1] != ' ') *to++ = *from;
  *to = '\0';
  return copy;
}

void check_line(struct player *player, const struct step *step) {
  if (player->lacks_printed) {
    player_note(player, EVENT_NOT_TRIED, "not available: there is no report to look in");
    return;
  }
  g_autofree char *text = with_single_blanks(player->printed->str),
                  *wanted = with_single_blanks(step->text);
  const char *found = strstr(text, wanted);
  const char *kind = verbs[step->op->verb].word;
  if (step->op->verb == VERB_EXPECT_LINE && !found) {
    player_fault(player, EVENT_FOUND, kind, "no line has this text\n%.20000s", text);
  } else if (step->op->verb == VERB_EXPECT_NO_LINE && found) {
    while (found > text && found[-1] != '\n') found--;
    player_fault(player, EVENT_FOUND, kind, "a line has this text\n%.*s", (int)strcspn(found, "\n"),
                 found);
  } else {
    player_note(player, EVENT_FOUND, "holds");
  }
}

/* A line of a hex dump starts with its address and a colon, and shows 16 bytes. */
static bool dump_shows(const char *text, uintptr_t address) {
  for (uintptr_t back = 0; back < 16; back++) {
    g_autofree char *line_start = g_strdup_printf("0x%016" PRIxPTR ":  ", address - back);
    for (const char *at = text; (at = strstr(at, g_strchomp(line_start))); at++)
      if (g_ascii_isxdigit(at[strlen(line_start) + strspn(at + strlen(line_start), " >")]))
        return true;
  }
  return false;
}

void check_damage(struct player *player, const struct step *step) {
  const struct damage *damage = &player->damage;
  uintptr_t block = step->address - step->op->address;
  if (!damage->text) {
    player_fault(player, EVENT_FOUND, "expect-damage", "no corruption was reported");
  } else if (damage->address != step->address) {
    player_fault(player, EVENT_FOUND, "expect-damage",
                 "expected damage at offset %" PRId64 ", found it reported at offset %" PRId64,
                 (int64_t)step->op->address, (int64_t)(damage->address - block));
  } else if (!dump_shows(damage->text, damage->address) || !dump_shows(damage->text, block - 1)) {
    player_fault(player, EVENT_FOUND, "expect-damage",
                 "the report lacks the bytes around the header or the damage:\n%s", damage->text);
  } else if (step->op->has_site && !damage->names_site) {
    struct step_result unnamed = step_unavailable("its corruption reports name no site");
    player_got(player, &unnamed);
  } else if (step->op->has_site && memcmp(&damage->site, step->site, sizeof damage->site) != 0) {
    player_fault(player, EVENT_FOUND, "expect-damage", "the report names another site:\n%s",
                 damage->text);
  } else {
    player_note(player, EVENT_FOUND, "holds");
  }
}

/* What must hold of a report that has no golden, as it depends on timing. */
#include "replay/player.h"
#include "report/outline.h"
#include "report/scan.h"

/* No scenario has this many bytes or blocks, and a counter that went below zero has more. */
static const long double WRAPPED = 0x1p60;

static const char *find_wrapped_counter(const char *text) {
  for (const char *at = text; (at = strpbrk(at, G_CSET_DIGITS));) {
    struct number number;
    const char *end = scan_figure(at, &number);
    if (!number.is_hex && number.value * MAX(number.unit_bytes, 1) >= WRAPPED) return at;
    at = end;
  }
  return NULL;
}

/* No category has the blocks and arenas of this tag, which only scenarios make. */
static bool has_blocks_tagged_as_stacks(const struct scenario *scenario) {
  for (guint i = 0; i < scenario->ops->len; i++) {
    const struct op *op = scenario_op(scenario, i);
    if ((op_family(op) == FAMILY_BLOCK || op_family(op) == FAMILY_ARENA) &&
        op->tag == NMT_TAG_THREAD_STACK)
      return true;
  }
  return false;
}

/* In a map, a region's commits follow it. */
static const char *find_commit_outside_its_region(const char *text) {
  uintptr_t region_start = 0, region_end = 0;
  for (const char *at = text; (at = strstr(at, "[0x")); at++) {
    char *rest = NULL;
    uintptr_t start = g_ascii_strtoull(at + 1, &rest, 16);
    if (!g_str_has_prefix(rest, " - 0x")) continue;
    uintptr_t end = g_ascii_strtoull(rest + strlen(" - "), &rest, 16);
    if (g_str_has_prefix(rest, "] committed") && (start < region_start || end > region_end))
      return at;
    if (!g_str_has_prefix(rest, "] reserved")) continue;
    region_start = start;
    region_end = end;
  }
  return NULL;
}

static void blame_line(struct player *player, const char *at, const char *kind,
                       const char *problem) {
  while (at > player->printed->str && at[-1] != '\n') at--;
  player_fault(player, EVENT_FOUND, kind, "%s\n%.*s", problem, (int)strcspn(at, "\n"), at);
}

void check_report_is_sound(struct player *player) {
  const char *text = player->printed->str, *at = find_wrapped_counter(text);
  if (at) blame_line(player, at, "wrapped counter", "a counter has wrapped");
  if (at || !player->is_concurrent) return;
  at = find_commit_outside_its_region(text);
  if (at) blame_line(player, at, "commit of a report", "a commit lies outside its region");
  if (at || player->backend->total_may_race) return;
  g_autofree char *problem = total_problem(text);
  if (problem && !has_blocks_tagged_as_stacks(player->scenario))
    player_fault(player, EVENT_FOUND, "sum of a report", "the report does not add up\n%s", problem);
}

/* The lines that state what the author meant. */
#include "language/verbs.h"
#include "replay/player.h"

#include <inttypes.h>

static bool holds(uint64_t actual, enum comparison comparison, uint64_t expected) {
  switch (comparison) {
  case IS_EQUAL: return actual == expected;
  case IS_NOT_EQUAL: return actual != expected;
  case IS_AT_MOST: return actual <= expected;
  case IS_AT_LEAST: return actual >= expected;
  case IS_LESS: return actual < expected;
  default: return actual > expected;
  }
}

static char *with_unit(uint64_t value) {
  g_autofree char *short_form = size_text(value);
  return value && value % 1024 == 0 ? g_strdup_printf("%" PRIu64 " (%s)", value, short_form)
                                    : g_steal_pointer(&short_form);
}

void check_figure(struct player *player, const struct step *step) {
  const struct op *op = step->op;
  uint64_t actual = player->backend->functions->figure(player->backend, step->tag, op->figure,
                                                       op->has_site ? step->site : NULL);
  if (player_was_interrupted(player) || holds(actual, op->choice, op->bytes)) return;
  g_autofree char *kind = g_strconcat("expect ", nmt_figure_name(op->figure), NULL);
  g_autofree char *expected_text = with_unit(op->bytes), *actual_text = with_unit(actual);
  bool plain = op->choice == IS_EQUAL;
  player_fail(player, kind, "expected %s%s%s, found %s", plain ? "" : comparison_signs[op->choice],
              plain ? "" : " ", expected_text, actual_text);
}

void check_bytes(struct player *player, const struct step *step) {
  const unsigned char *bytes = (const void *)step->address;
  for (size_t i = 0; i < step->bytes; i++) {
    if (bytes[i] == step->op->extra[0]) continue;
    player_fail(player, "expect-bytes", "expected 0x%02" PRIx64 ", found 0x%02x at offset %" PRId64,
                step->op->extra[0], bytes[i], (int64_t)(step->op->address + i));
    return;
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
  const struct damage *damage = &player->backend->damage;
  uintptr_t block = step->address - step->op->address;
  if (!damage->text) {
    player_fail(player, "expect-damage", "no corruption was reported");
  } else if (damage->address != step->address) {
    player_fail(player, "expect-damage",
                "expected damage at offset %" PRId64 ", found it reported at offset %" PRId64,
                (int64_t)step->op->address, (int64_t)(damage->address - block));
  } else if (!dump_shows(damage->text, damage->address) || !dump_shows(damage->text, block - 1)) {
    player_fail(player, "expect-damage",
                "the report lacks the bytes around the header or the damage:\n%s", damage->text);
  } else if (step->op->has_site && !damage->names_site) {
    player->backend->lacks = "its corruption reports name no site";
    player_was_interrupted(player);
  } else if (step->op->has_site && memcmp(&damage->site, step->site, sizeof damage->site) != 0) {
    player_fail(player, "expect-damage", "the report names another site:\n%s", damage->text);
  }
}

void read_all_figures(struct backend *backend, struct all_figures *figures) {
  for (nmt_tag tag = 0; tag < NMT_TAG_COUNT; tag++) {
    bool has_tag = nmt_profile_has_tag(backend->profile, tag);
    for (nmt_figure figure = 0; figure < NMT_FIGURE_COUNT; figure++) {
      uint64_t value = has_tag ? backend->functions->figure(backend, tag, figure, NULL) : 0;
      figures->of[tag][figure] = backend->lacks || backend->broke ? 0 : value;
      backend->lacks = NULL;
      g_free(g_steal_pointer(&backend->broke));
    }
  }
}

void check_unchanged(struct player *player, const struct all_figures *before) {
  struct all_figures after;
  read_all_figures(player->backend, &after);
  for (nmt_tag tag = 0; tag < NMT_TAG_COUNT; tag++)
    for (nmt_figure figure = 0; figure < NMT_FIGURE_COUNT; figure++)
      if (after.of[tag][figure] != before->of[tag][figure])
        player_fail(player, "changed by a refusal",
                    "refused, but %s.%s went from %" PRIu64 " to %" PRIu64, nmt_tag_name(tag),
                    nmt_figure_name(figure), before->of[tag][figure], after.of[tag][figure]);
}

#include "reader/sums.h"
#include "reader/walk.h"

#include <inttypes.h>

#define TRUNCATED "the report is truncated after this line: "
#define RACE "a busy JVM counted blocks in its total alone (JDK-8298992)"

static char *amount_text(const struct walk *walk, uint64_t amount) {
  size_t unit = nmt_report_unit_bytes(walk->rows.report);
  return g_strdup_printf("%" PRIu64 "%s", amount, unit > 1 ? unit_suffix(unit) : " bytes");
}

bool is_whole_detail(const struct walk *walk) {
  return walk->rows.seen_in == IN_PLAIN && !reading_is_incomplete(walk->reading) &&
         !rows_awaited(&walk->rows) && missing_from_sites(walk->rows.report) == 0;
}

bool is_exact_summary(const struct walk *walk) {
  const nmt_report *report = walk->rows.report;
  return report && report_has_total(report) && walk->rows.section == SECTION_CATEGORIES &&
         walk->rest_of_total <= rounding(report, g_hash_table_size(walk->category_names));
}

static bool check_categories(struct walk *walk) {
  const nmt_report *report = walk->rows.report;
  guint categories = g_hash_table_size(walk->category_names), seen = 0;
  bool has_headings_only = !walk->has_category_lines && categories > 1;
  for (size_t row = 0; seen < categories; row++) {
    if (nmt_report_row(report, row)->kind != NMT_ROW_CATEGORY) continue;
    bool is_last_line = ++seen == categories && walk->rows.section < SECTION_MAP;
    uint64_t missing = missing_from_category(report, row);
    guint line = line_of_row(walk->reading, row);
    if (missing == 0) continue;
    if (has_headings_only) {
      add_note(walk, line, "the categories have only their headings");
      return true;
    }
    g_autofree char *amount = amount_text(walk, missing);
    g_autofree char *message =
        g_strdup_printf("%s of the category is on none of its lines", amount);
    if (is_last_line) return lose(walk, walk->last_line, 1, TRUNCATED "%s", message);
    if (walk->other_lines.count == 0 && walk->pass != PASS_PARTIAL)
      add_note(walk, line, "%s", message);
    else if (!lose(walk, line, 1, "the report was cut: %s", message))
      return false;
  }
  return true;
}

/* Whole reports fall short too. Blocks tagged as thread stacks, which only scenarios have, are in
 * no category, and a busy JVM may count a block in its total alone. */
static bool check_total(struct walk *walk) {
  const struct location *location = walk->location;
  struct missing_categories missing = missing_from_summary(walk->rows.report, walk->rows.is_jdk7);
  if (missing.reserved == 0) return true;
  g_autofree char *amount = amount_text(walk, missing.reserved);
  bool is_from_jvm = !location->follows_scn_heading;
  bool is_summary = walk->rows.section < SECTION_MAP;
  bool is_incomplete = reading_is_incomplete(walk->reading);
  bool lacks_mappings =
      is_from_jvm ? missing.mapped || missing.uncommitted : missing.mapped && is_summary;
  bool lacks_its_end = is_summary && (missing.is_most || !missing.ends_as_whole_reports_do);
  if (is_incomplete || (lacks_mappings && !is_summary))
    return lose(walk, location->start_line, 1,
                "the report was cut: %s of the total is in no category", amount);
  if (lacks_mappings || (is_from_jvm && missing.committed_too && lacks_its_end))
    return lose(walk, walk->last_line, 1, TRUNCATED "%s of the total is in no category%s", amount,
                missing.may_have_raced && !lacks_mappings && !missing.is_most ? ", unless " RACE
                                                                              : "");
  add_note(walk, location->start_line, "%s of the total is in no category%s", amount,
           is_from_jvm && missing.may_have_raced ? ": either " RACE ", or a category was taken out"
                                                 : "");
  return true;
}

static bool check_sites(struct walk *walk) {
  if (nmt_report_get_kind(walk->rows.report) != NMT_REPORT_DETAIL) return true;
  uint64_t missing = missing_from_sites(walk->rows.report);
  g_autofree char *amount = amount_text(walk, missing);
  return missing == 0 ||
         lose(walk, walk->last_line, 1, TRUNCATED "%s of its memory is at no call site", amount);
}

bool check_whole(struct walk *walk) {
  if (walk->trailing_elision && walk->rows.section != SECTION_END && !is_exact_summary(walk) &&
      !lose_at_elision(walk, walk->trailing_elision))
    return false;
  const char *awaited = rows_awaited(&walk->rows);
  if (awaited && !lose(walk, walk->last_line, 1, TRUNCATED "it lacks %s", awaited)) return false;
  if (walk->reading->oversized_line) return true; /* a counter that wrapped adds up to nothing */
  if (!report_has_total(walk->rows.report)) return true;
  return check_categories(walk) && check_total(walk) && (awaited || check_sites(walk));
}

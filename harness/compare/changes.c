/* Hands each pair of reports that differ to the comparison of their wording. */
#include "compare/collector.h"
#include "replay/outcome_text.h"

/* Its heading line, which may be empty, and its report. */
static char *text_of(const struct outcome_section *section, bool *is_utf8) {
  if (!section) return NULL;
  g_autofree char *text =
      g_strconcat(*section->heading ? section->heading : "\n", section->text, NULL);
  *is_utf8 &= g_utf8_validate(text, -1, NULL);
  return g_utf8_make_valid(text, -1);
}

void compare_transcripts(struct collector *collector, const GArray *differences) {
  size_t collected_before = collector->collected;
  bool has_reports = false, is_utf8 = true;
  for (guint i = 0; i < differences->len; i++) {
    const struct difference *difference = &g_array_index(differences, struct difference, i);
    if (!is_of_reports(difference)) continue;
    has_reports = true;
    g_autofree char *old = text_of(difference->old, &is_utf8);
    g_autofree char *new = text_of(difference->new, &is_utf8);
    g_autofree char *heading = g_strndup(old ? old : new, strcspn(old ? old : new, "\n"));
    collector->heading = heading;
    if (difference->is_moved)
      collect_change(collector, &(struct change){.kind = CHANGE_MEANING,
                                                 .title = "reports stand in another order"});
    if (!old || !new)
      collect_whole_report(collector, old ? old : new, old ? SIDE_OLD : SIDE_NEW);
    else if (!g_str_equal(old, new))
      compare_reports(collector, (const char *const[]){old, new});
    collector->heading = "";
  }
  if (!has_reports || collector->collected > collected_before) return;
  collect_change(collector,
                 is_utf8 ? &(struct change){.kind = CHANGE_WORDING, .title = "blank lines differ"}
                         : &(struct change){.kind = CHANGE_MEANING,
                                            .title = "bytes that are not UTF-8 text differ"});
}

void changes_add(struct changes *changes, const char *name, const GString *old,
                 const GString *new) {
  changes->compared++;
  g_autoptr(outcome_t) before = outcome_parse(old), after = outcome_parse(new);
  g_autoptr(GArray) differences = outcome_differences(before, after, TRANSCRIPT);
  if (differences->len == 0) return;
  struct collector collector = collector_for(changes, name);
  compare_transcripts(&collector, differences);
}

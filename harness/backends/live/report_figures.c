/* A live JVM's figures, as its reports state them. One that no line has is unavailable. */
#include "backends/live/live.h"
#include "reader/reader.h"

static const struct source {
  nmt_row_kind in_category, as_site;
  nmt_field field;
  nmt_field at_peak; /* what the figure equals in a line that says "at peak" */
} sources[NMT_FIGURE_COUNT] = {
#define SOURCE(line, site, field, at_peak)                                                         \
  { NMT_ROW_##line, NMT_ROW_##site, NMT_FIELD_##field, NMT_FIELD_##at_peak }
    [NMT_MMAP_RESERVED] = SOURCE(MMAP, MMAP_SITE, RESERVED, RESERVED),
    [NMT_MMAP_COMMITTED] = SOURCE(MMAP, MMAP_SITE, COMMITTED, COMMITTED),
    [NMT_MMAP_PEAK] = SOURCE(MMAP, MMAP_SITE, PEAK, COMMITTED),
    [NMT_MALLOC_SIZE] = SOURCE(MALLOC, MALLOC_SITE, SIZE, SIZE),
    [NMT_MALLOC_COUNT] = SOURCE(MALLOC, MALLOC_SITE, COUNT, COUNT),
    [NMT_MALLOC_PEAK] = SOURCE(MALLOC, MALLOC_SITE, PEAK, SIZE),
    [NMT_MALLOC_PEAK_COUNT] = SOURCE(MALLOC, MALLOC_SITE, PEAK_COUNT, COUNT),
    [NMT_ARENA_SIZE] = SOURCE(ARENA, ARENA, SIZE, SIZE),
    [NMT_ARENA_COUNT] = SOURCE(ARENA, ARENA, COUNT, COUNT),
    [NMT_ARENA_PEAK] = SOURCE(ARENA, ARENA, PEAK, SIZE),
};

static bool is_peak(const struct source *source) { return source->field != source->at_peak; }

/* False if the figure is a peak, and the line states none. */
static bool add_line(const nmt_report *report, size_t row, const struct source *source,
                     uint64_t *sum) {
  nmt_field field =
      nmt_report_value(report, row, NMT_FIELD_AT_PEAK) ? source->at_peak : source->field;
  *sum += amount_of(report, row, field);
  return !is_peak(source) || nmt_report_value(report, row, field);
}

static struct step_result no_such_peak(void) {
  return step_unavailable("this build's reports do not state that peak");
}

static bool is_titled(const nmt_row *row, nmt_tag tag) {
  nmt_tag own = NMT_TAG_NONE;
  return nmt_tag_find(row->title, &own) && own == tag;
}

static struct step_result peak_of_total(const nmt_report *summary, const struct source *source) {
  uint64_t peak = 0;
  const nmt_row *line = NULL;
  for (size_t row = 0; (line = nmt_report_row(summary, row)); row++)
    if (line->kind == NMT_ROW_TOTAL_MALLOC && source->in_category == NMT_ROW_MALLOC &&
        add_line(summary, row, source, &peak))
      return step_value(peak);
  return no_such_peak();
}

struct step_result figure_of_tag(const nmt_report *summary, nmt_tag tag, nmt_figure figure) {
  const struct source *source = &sources[figure];
  if (tag == NMT_TAG_TOTAL && is_peak(source)) return peak_of_total(summary, source);
  uint64_t sum = 0;
  const nmt_row *line = NULL, *category = NULL;
  for (size_t row = 0; (line = nmt_report_row(summary, row)); row++) {
    if (line->kind == NMT_ROW_CATEGORY) category = line;
    /* Stacks have no category, but a line in that of threads. */
    bool is_stack = line->kind == NMT_ROW_STACK;
    if (!category || (is_stack ? NMT_ROW_MMAP : line->kind) != source->in_category) continue;
    bool counts =
        tag == NMT_TAG_TOTAL || (is_stack ? tag == NMT_TAG_THREAD_STACK : is_titled(category, tag));
    if (counts && !add_line(summary, row, source, &sum)) return no_such_peak();
  }
  return step_value(sum);
}

static bool has_frames_from(const nmt_report *report, size_t row, size_t first,
                            const struct scenario *scenario, const nmt_stack *site) {
  for (size_t i = 0; i < NMT_STACK_DEPTH && site->frames[i]; i++) {
    const nmt_frame *frame = nmt_report_frame(report, row, first + i);
    if (!frame || !strstr(frame->symbol, scenario_frame(scenario, site->frames[i])->function))
      return false;
  }
  return true;
}

static bool has_frames(const nmt_report *report, size_t row, const struct scenario *scenario,
                       const nmt_stack *site) {
  for (size_t first = 0; nmt_report_frame(report, row, first); first++)
    if (has_frames_from(report, row, first, scenario, site)) return true;
  return false;
}

struct step_result figure_of_sites(const nmt_report *detail, nmt_tag tag, nmt_figure figure,
                                   const struct scenario *scenario, const nmt_stack *site) {
  const struct source *source = &sources[figure];
  if (!is_site(source->as_site)) return step_unavailable("a report states no arenas for a site");
  uint64_t sum = 0;
  bool is_known = false;
  const nmt_row *line = NULL;
  for (size_t row = 0; (line = nmt_report_row(detail, row)); row++) {
    if (!is_site(line->kind) || !has_frames(detail, row, scenario, site)) continue;
    is_known = true;
    /* A site with no tag has no title. */
    bool counts = *line->title ? is_titled(line, tag) : tag == NMT_TAG_NONE;
    if (counts && line->kind == source->as_site && !add_line(detail, row, source, &sum))
      return no_such_peak();
  }
  return is_known ? step_value(sum)
                  : step_misbehaved(g_strdup("no site of any tag has these frames in its stack"));
}

#include "reader/dialect.h"

#include "reader/locate.h"

guint32 wording_hash(struct slice line) {
  guint32 hash = 2166136261U; /* FNV-1a */
  for (const char *at = line.start; at < line.end; at++) {
    if (is_blank(*at) && is_blank(at[-1])) continue;
    hash = (hash ^ (guchar)(is_blank(*at) ? ' ' : *at == ',' ? '.' : *at)) * 16777619U;
  }
  return hash;
}

/* Receives a rendering, and holds each of its lines against the source. */
struct fitting {
  const GArray *source;
  GString *pending;
  guint printed;
  guint odd_line;
  int *surplus; /* by hash: lines of the source less lines printed */
  size_t buckets;
};

static guint32 source_wording(const GArray *source, guint index) {
  return g_array_index(source, struct source_line, index).wording;
}

static void mark_odd_line(struct fitting *fitting) {
  guint index = MIN(fitting->printed, fitting->source->len - 1);
  if (!fitting->odd_line)
    fitting->odd_line = g_array_index(fitting->source, struct source_line, index).number;
}

static void fit_line(struct fitting *fitting, struct slice line) {
  if (slice_is_empty(line) || (fitting->printed == 0 && is_report_heading(line))) return;
  guint32 wording = wording_hash(line);
  fitting->surplus[wording % fitting->buckets]--;
  if (fitting->printed >= fitting->source->len ||
      wording != source_wording(fitting->source, fitting->printed))
    mark_odd_line(fitting);
  fitting->printed++;
}

static void fit_text(void *context, const char *text, size_t length) {
  struct fitting *fitting = context;
  for (struct slice rest = {text, text + length}; !slice_is_empty(rest);) {
    struct slice piece = take_line(&rest);
    GString *line = g_string_append_len(fitting->pending, piece.start, (gssize)slice_length(piece));
    if (piece.end == rest.end) return;
    fit_line(fitting, trimmed((struct slice){line->str, line->str + line->len}));
    g_string_truncate(line, 0);
  }
}

static size_t count_odd_lines(const struct reading *reading, const nmt_profile *profile,
                              guint *odd_line) {
  g_autoptr(GString) pending = g_string_new(NULL);
  size_t buckets = (size_t)reading->lines->len * 2 + 1021;
  g_autofree int *surplus = g_new0(int, buckets);
  for (guint i = 0; i < reading->lines->len; i++)
    surplus[source_wording(reading->lines, i) % buckets]++;
  struct fitting fitting = {
      .source = reading->lines, .pending = pending, .surplus = surplus, .buckets = buckets};
  nmt_report_render(reading->report, profile, (nmt_sink){fit_text, &fitting});
  if (fitting.printed < reading->lines->len) mark_odd_line(&fitting);
  *odd_line = fitting.odd_line;
  size_t odd = fitting.odd_line > 0;
  for (size_t i = 0; i < buckets; i++) odd += (size_t)ABS(surplus[i]);
  return odd;
}

static void count_bytes(void *total, const char *text, size_t length) {
  (void)text;
  *(size_t *)total += length;
}

/* Figures that a release prints always or never, given a row of the kind `beside`. */
static const struct constant_figure {
  nmt_row_kind beside, row;
  nmt_field field;
} constant_figures[] = {
    {NMT_ROW_TOTAL, NMT_ROW_TOTAL_MALLOC, NMT_FIELD_COUNT},
    {NMT_ROW_CLASSES, NMT_ROW_CLASS_KINDS, NMT_FIELD_INSTANCE_CLASSES},
    {NMT_ROW_TOTAL_MALLOC, NMT_ROW_TOTAL_MALLOC, NMT_FIELD_PEAK},
    {NMT_ROW_MALLOC, NMT_ROW_MALLOC, NMT_FIELD_PEAK},
    {NMT_ROW_MMAP, NMT_ROW_MMAP, NMT_FIELD_PEAK},
};

static bool profile_prints(const nmt_profile *profile, nmt_report_kind kind,
                           const struct constant_figure *figure) {
  nmt_report *probe = NULL;
  if (nmt_report_create(kind, 1024, &probe) != NMT_OK) return false;
  if (figure->row > NMT_ROW_CATEGORY) nmt_report_add_row(probe, NMT_ROW_CATEGORY, NULL);
  nmt_report_add_value(probe, NMT_FIELD_RESERVED, 1, 0);
  nmt_report_add_row(probe, figure->row, NULL);
  nmt_report_add_value(probe, NMT_FIELD_RESERVED, 1, 0);
  nmt_report_add_value(probe, NMT_FIELD_SIZE, 1, 0);
  size_t without = 0, with = 0;
  nmt_report_render(probe, profile, (nmt_sink){count_bytes, &without});
  nmt_report_add_value(probe, figure->field, 1, 0);
  nmt_report_render(probe, profile, (nmt_sink){count_bytes, &with});
  nmt_report_destroy(probe);
  return with > without;
}

static bool report_lacks(const nmt_report *report, const struct constant_figure *figure) {
  bool is_peak = figure->field == NMT_FIELD_PEAK, has_neighbour = false;
  if (is_peak && report_is_diff(report)) return false;
  const nmt_row *row = NULL;
  for (size_t i = 0; (row = nmt_report_row(report, i)) && row->kind < NMT_ROW_REGION; i++) {
    has_neighbour |= row->kind == figure->beside;
    if (row->kind == figure->row && (!is_peak || nmt_report_value(report, i, NMT_FIELD_PEAK) ||
                                     nmt_report_value(report, i, NMT_FIELD_AT_PEAK)))
      return false;
  }
  return has_neighbour;
}

/* A bit for each. */
static guint64 tags_of_categories(const nmt_report *report) {
  guint64 tags = 0;
  const nmt_row *row = NULL;
  for (size_t i = 0; (row = nmt_report_row(report, i)) && row->kind < NMT_ROW_REGION; i++) {
    nmt_tag tag = NMT_TAG_NONE;
    if (row->kind == NMT_ROW_CATEGORY && nmt_tag_find(row->title, &tag)) tags |= (guint64)1 << tag;
  }
  return tags;
}

/* Rendering passes over what the report lacks and keeps any tag, so it cannot show these two:
 * figures that the release always prints, and tags that it does not have. */
static size_t count_unseen_misfits(const nmt_report *report, guint64 tags,
                                   const nmt_profile *profile) {
  size_t misfits = 0;
  for (nmt_tag tag = 0; tag < NMT_TAG_COUNT; tag++)
    misfits += (tags >> tag & 1) && !nmt_profile_has_tag(profile, tag);
  for (size_t i = 0; i < G_N_ELEMENTS(constant_figures); i++)
    misfits += report_lacks(report, &constant_figures[i]) &&
               profile_prints(profile, nmt_report_get_kind(report), &constant_figures[i]);
  return misfits;
}

struct dialect find_dialect(const struct reading *reading) {
  struct dialect best = {0};
  size_t fewest = SIZE_MAX;
  guint64 tags = tags_of_categories(reading->report);
  for (size_t i = 0; nmt_profile_at(i); i++) {
    guint odd_line = 0;
    size_t misfits = count_odd_lines(reading, nmt_profile_at(i), &odd_line) +
                     count_unseen_misfits(reading->report, tags, nmt_profile_at(i));
    if (misfits < fewest) best = (struct dialect){.is_exact = misfits == 0, .odd_line = odd_line};
    if (misfits <= fewest) best.profiles |= 1U << i;
    fewest = MIN(fewest, misfits);
  }
  return best;
}

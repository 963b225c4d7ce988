#include "reader/dialect.h"

#include "reader/locate.h"

guint32 wording_hash(struct slice line) {
  guint32 hash = 2166136261U;               /* FNV-1a */
  if (take(&line, "-")) skip_blanks(&line); /* a paste may lose a category's dash */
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

/* What an incomplete report lacks says nothing, so only its own lines can be odd. */
static size_t count_unprinted_lines(const struct fitting *fitting, guint *odd_line) {
  size_t odd = 0;
  *odd_line = 0;
  for (guint i = 0; i < fitting->source->len; i++) {
    if (fitting->surplus[source_wording(fitting->source, i) % fitting->buckets] <= 0) continue;
    if (odd++ == 0) *odd_line = g_array_index(fitting->source, struct source_line, i).number;
  }
  return odd;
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
  if (reading_is_incomplete(reading)) return count_unprinted_lines(&fitting, odd_line);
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

/* The line of the first row that should have the figure or be followed by it, or 0. */
static guint line_that_lacks(const struct reading *reading, const struct constant_figure *figure) {
  const nmt_report *report = reading->report;
  bool is_peak = figure->field == NMT_FIELD_PEAK;
  if (is_peak ? report_is_diff(report) : reading_is_incomplete(reading)) return 0;
  guint line = 0;
  const nmt_row *row = NULL;
  for (size_t i = 0; (row = nmt_report_row(report, i)) && row->kind < NMT_ROW_REGION; i++) {
    if (!line && row->kind == figure->beside) line = line_of_row(reading, i);
    if (row->kind == figure->row && (!is_peak || nmt_report_value(report, i, NMT_FIELD_PEAK) ||
                                     nmt_report_value(report, i, NMT_FIELD_AT_PEAK)))
      return 0;
  }
  return line;
}

/* The line of each tag's category, or 0. */
static void find_categories(const struct reading *reading, guint lines[NMT_TAG_COUNT]) {
  const nmt_row *row = NULL;
  for (size_t i = 0; (row = nmt_report_row(reading->report, i)) && row->kind < NMT_ROW_REGION;
       i++) {
    nmt_tag tag = NMT_TAG_NONE;
    if (row->kind == NMT_ROW_CATEGORY && nmt_tag_find(row->title, &tag))
      lines[tag] = line_of_row(reading, i);
  }
}

/* Counts a misfit at `line`, unless that is 0. */
static size_t misfit_at(guint line, guint *odd_line) {
  if (line && (!*odd_line || line < *odd_line)) *odd_line = line;
  return line > 0;
}

/* Rendering passes over what the report lacks and keeps any tag, so it cannot show these two:
 * figures that the release always prints, and tags that it does not have. */
static size_t count_unseen_misfits(const struct reading *reading, const guint *category_lines,
                                   const nmt_profile *profile, guint *odd_line) {
  size_t misfits = 0;
  for (nmt_tag tag = 0; tag < NMT_TAG_COUNT; tag++)
    if (!nmt_profile_has_tag(profile, tag)) misfits += misfit_at(category_lines[tag], odd_line);
  for (size_t i = 0; i < G_N_ELEMENTS(constant_figures); i++) {
    guint line = line_that_lacks(reading, &constant_figures[i]);
    if (line && profile_prints(profile, nmt_report_get_kind(reading->report), &constant_figures[i]))
      misfits += misfit_at(line, odd_line);
  }
  return misfits;
}

/* From JDK 26 on, a JVM has a few KB under JNI as soon as it has started. */
static bool predates_jni_category(const struct reading *reading, const guint *category_lines) {
  bool is_from_jvm = category_lines[NMT_TAG_JAVA_HEAP] && category_lines[NMT_TAG_SYMBOL] &&
                     category_lines[NMT_TAG_METASPACE];
  return is_from_jvm && !category_lines[NMT_TAG_JNI] && !reading_is_incomplete(reading) &&
         nmt_report_unit_bytes(reading->report) <= 1024;
}

static unsigned profiles_without(nmt_tag tag) {
  unsigned profiles = 0;
  for (size_t i = 0; nmt_profile_at(i); i++)
    if (!nmt_profile_has_tag(nmt_profile_at(i), tag)) profiles |= 1U << i;
  return profiles;
}

struct dialect find_dialect(const struct reading *reading) {
  struct dialect best = {0};
  size_t fewest = SIZE_MAX;
  guint category_lines[NMT_TAG_COUNT] = {0};
  find_categories(reading, category_lines);
  for (size_t i = 0; nmt_profile_at(i); i++) {
    guint odd_line = 0;
    size_t misfits = count_odd_lines(reading, nmt_profile_at(i), &odd_line);
    misfits += count_unseen_misfits(reading, category_lines, nmt_profile_at(i), &odd_line);
    if (misfits < fewest) best = (struct dialect){.is_exact = misfits == 0, .odd_line = odd_line};
    if (misfits <= fewest) best.profiles |= 1U << i;
    fewest = MIN(fewest, misfits);
  }
  unsigned older = best.profiles & profiles_without(NMT_TAG_JNI);
  if (older && predates_jni_category(reading, category_lines)) best.profiles = older;
  best.is_exact &= !reading->is_jdk7;
  return best;
}

/* The table of a log's reports: a row for each category, with a chart of its committed memory. */
#include "reader/grammar.h"
#include "reader/output.h"
#include "support/cli.h"

#include <inttypes.h>

enum { MOST_COLUMNS = 4, CHART_CELLS = 24, CELL_BYTES = 32 };

/* Amounts are in the timeline's unit. A category is 0 in a whole report that leaves it out. */
struct series {
  const char *name;
  struct sample {
    uint64_t amount;
    bool is_shown;
  } columns[MOST_COLUMNS], chart[CHART_CELLS]; /* a cell has the largest of its reports */
  struct sample peak;
};

struct timeline {
  const GPtrArray *readings;
  size_t unit; /* the finest that any report has */
  guint column_count, cell_count;
  bool cell_has_whole_report[CHART_CELLS];
  GPtrArray *categories; /* of struct series */
  struct series total;
  glong name_width;
  int width; /* of each column of figures */
};

static const struct reading *reading_at(const struct timeline *timeline, guint index) {
  return timeline->readings->pdata[index];
}

/* The columns are the first report, the last, and others evenly between them. */
static guint report_of_column(const struct timeline *timeline, guint column) {
  guint64 last = timeline->readings->len - 1;
  return column == 0 ? 0 : (guint)(last * column / (timeline->column_count - 1));
}

static guint cell_of_report(const struct timeline *timeline, guint index) {
  return (guint)((guint64)index * timeline->cell_count / timeline->readings->len);
}

static void add_sample(const struct timeline *timeline, struct series *series, guint index,
                       size_t row) {
  const nmt_report *report = reading_at(timeline, index)->report;
  struct sample sample = {.is_shown = true};
  if (!g_uint64_checked_mul(&sample.amount, amount_of(report, row, NMT_FIELD_COMMITTED),
                            nmt_report_unit_bytes(report) / timeline->unit))
    sample.amount = UINT64_MAX;
  for (guint column = 0; column < timeline->column_count; column++)
    if (report_of_column(timeline, column) == index) series->columns[column] = sample;
  struct sample *cell = &series->chart[cell_of_report(timeline, index)];
  if (sample.amount >= cell->amount) *cell = sample;
  if (sample.amount >= series->peak.amount) series->peak = sample;
}

static void collect(struct timeline *timeline) {
  g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
  for (guint index = 0; index < timeline->readings->len; index++) {
    const struct reading *reading = reading_at(timeline, index);
    if (!reading_is_incomplete(reading))
      timeline->cell_has_whole_report[cell_of_report(timeline, index)] = true;
    const nmt_row *row = NULL;
    for (size_t i = 0; (row = nmt_report_row(reading->report, i)); i++) {
      if (row->kind == NMT_ROW_TOTAL) add_sample(timeline, &timeline->total, index, i);
      if (row->kind != NMT_ROW_CATEGORY) continue;
      struct series *series = g_hash_table_lookup(by_name, row->title);
      if (!series) {
        series = g_new0(struct series, 1);
        series->name = row->title;
        g_hash_table_insert(by_name, (char *)row->title, series);
        g_ptr_array_add(timeline->categories, series);
      }
      add_sample(timeline, series, index, i);
    }
  }
}

static bool is_known(const struct timeline *timeline, const struct series *series, guint column) {
  return series->columns[column].is_shown ||
         !reading_is_incomplete(reading_at(timeline, report_of_column(timeline, column)));
}

static bool has_change(const struct timeline *timeline, const struct series *series) {
  return is_known(timeline, series, 0) && is_known(timeline, series, timeline->column_count - 1);
}

static double growth(const struct timeline *timeline, const struct series *series) {
  if (!has_change(timeline, series)) return 0;
  return (double)series->columns[timeline->column_count - 1].amount -
         (double)series->columns[0].amount;
}

static int most_growth_first(const void *left, const void *right, void *timeline) {
  const struct series *a = *(struct series *const *)left, *b = *(struct series *const *)right;
  if (growth(timeline, a) != growth(timeline, b))
    return growth(timeline, a) > growth(timeline, b) ? -1 : 1;
  return (a->peak.amount < b->peak.amount) - (a->peak.amount > b->peak.amount);
}

static void print_amount(const struct timeline *timeline, const char *sign, uint64_t amount,
                         FILE *out) {
  char cell[CELL_BYTES];
  snprintf(cell, sizeof cell, "%s%" PRIu64 "%s", sign, amount, unit_suffix(timeline->unit));
  fprintf(out, "  %*s", timeline->width, cell);
}

static void print_word(const struct timeline *timeline, const char *word, FILE *out) {
  fprintf(out, "  %*s", timeline->width, word);
}

static void print_chart(const struct timeline *timeline, const struct series *series, FILE *out) {
  static const char *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const size_t top = G_N_ELEMENTS(bars) - 1;
  uint64_t lowest = series->peak.amount;
  for (guint i = 0; i < timeline->cell_count; i++)
    if (series->chart[i].is_shown || timeline->cell_has_whole_report[i])
      lowest = MIN(lowest, series->chart[i].amount);
  double range = (double)MAX(series->peak.amount - lowest, 1);
  fputs("  ", out);
  for (guint i = 0; i < timeline->cell_count; i++) {
    if (series->chart[i].is_shown || timeline->cell_has_whole_report[i])
      fputs(bars[(size_t)((double)(series->chart[i].amount - lowest) / range * (double)top)], out);
    else
      fputc('?', out);
  }
}

static void print_name(const struct timeline *timeline, const char *name, FILE *out) {
  fprintf(out, "%s%*s", name, (int)(timeline->name_width - g_utf8_strlen(name, -1)), "");
}

static void print_series(const struct timeline *timeline, const struct series *series, FILE *out) {
  print_name(timeline, series->name, out);
  for (guint i = 0; i < timeline->column_count; i++) {
    if (series->columns[i].is_shown)
      print_amount(timeline, "", series->columns[i].amount, out);
    else
      print_word(timeline, is_known(timeline, series, i) ? "-" : "?", out);
  }
  uint64_t first = series->columns[0].amount;
  uint64_t last = series->columns[timeline->column_count - 1].amount;
  if (!has_change(timeline, series))
    print_word(timeline, "?", out);
  else if (first == last)
    print_word(timeline, "", out);
  else
    print_amount(timeline, last > first ? "+" : "-", MAX(first, last) - MIN(first, last), out);
  if (series->peak.is_shown)
    print_amount(timeline, "", series->peak.amount, out);
  else
    print_word(timeline, "?", out);
  print_chart(timeline, series, out);
  fputc('\n', out);
}

/* The time without its date, which the heading has; or else the line. Returns the length. */
static int format_label(const struct timeline *timeline, guint column, char label[CELL_BYTES]) {
  const struct reading *reading = reading_at(timeline, report_of_column(timeline, column));
  if (!reading->time) return snprintf(label, CELL_BYTES, "line %u", reading->first_line);
  const char *colon = strchr(reading->time, ':');
  bool has_date = colon && colon - reading->time >= 2;
  return snprintf(label, CELL_BYTES, "%.20s", has_date ? colon - 2 : reading->time);
}

static void measure(struct timeline *timeline) {
  uint64_t largest = timeline->total.peak.amount;
  timeline->name_width = (glong)strlen("Category");
  for (guint i = 0; i < timeline->categories->len; i++) {
    const struct series *series = timeline->categories->pdata[i];
    timeline->name_width = MAX(timeline->name_width, g_utf8_strlen(series->name, -1));
    largest = MAX(largest, series->peak.amount);
  }
  char cell[CELL_BYTES];
  int width = snprintf(cell, sizeof cell, "+%" PRIu64 "%s", largest, unit_suffix(timeline->unit));
  timeline->width = MAX(width, (int)strlen("Change"));
  for (guint i = 0; i < timeline->column_count; i++) {
    width = format_label(timeline, i, cell);
    timeline->width = MAX(timeline->width, width);
  }
}

static void print_heading(const struct timeline *timeline, FILE *out) {
  guint count = timeline->readings->len, incomplete = 0, pid = 0;
  bool has_several_pids = false;
  for (guint i = 0; i < count; i++) {
    const struct reading *reading = reading_at(timeline, i);
    incomplete += reading_is_incomplete(reading);
    has_several_pids |= pid && reading->pid && reading->pid != pid;
    if (reading->pid) pid = reading->pid;
  }
  const struct reading *first = reading_at(timeline, 0), *last = reading_at(timeline, count - 1);
  fprintf(out, "Reports: %u", count);
  if (first->time && last->time) fprintf(out, ", from %s to %s", first->time, last->time);
  if (incomplete > 0) fprintf(out, ", %u incomplete", incomplete);
  if (has_several_pids) fputs(", of more than one process", out);
  fprintf(out, "\nShown:   committed memory, in %s\n\n",
          timeline->unit > 1 ? unit_suffix(timeline->unit) : "bytes");
  print_name(timeline, "Category", out);
  for (guint i = 0; i < timeline->column_count; i++) {
    char label[CELL_BYTES];
    format_label(timeline, i, label);
    print_word(timeline, label, out);
  }
  print_word(timeline, "Change", out);
  print_word(timeline, "Peak", out);
  fputc('\n', out);
}

void print_timeline(const GPtrArray *readings, FILE *out) {
  g_autoptr(GPtrArray) categories = g_ptr_array_new_with_free_func(g_free);
  struct timeline timeline = {.readings = readings,
                              .unit = SIZE_MAX,
                              .column_count = MIN(readings->len, MOST_COLUMNS),
                              .cell_count = MIN(readings->len, CHART_CELLS),
                              .categories = categories,
                              .total.name = "Total"};
  for (guint i = 0; i < readings->len; i++)
    timeline.unit = MIN(timeline.unit, nmt_report_unit_bytes(reading_at(&timeline, i)->report));
  collect(&timeline);
  g_ptr_array_sort_with_data(categories, most_growth_first, &timeline);
  measure(&timeline);
  print_heading(&timeline, out);
  for (guint i = 0; i < categories->len; i++) print_series(&timeline, categories->pdata[i], out);
  print_series(&timeline, &timeline.total, out);
}

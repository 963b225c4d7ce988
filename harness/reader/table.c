#include "reader/dialect.h"
#include "reader/grammar.h"
#include "reader/output.h"
#include "support/cli.h"

#include <inttypes.h>

enum { BAR_COLUMNS = 30, EIGHTHS = 8, CELL_BYTES = 32 };

static const struct column {
  const char *heading;
  nmt_field field;
  bool is_change;
} columns[] = {{"Reserved", NMT_FIELD_RESERVED, false},
               {"Change", NMT_FIELD_RESERVED, true},
               {"Committed", NMT_FIELD_COMMITTED, false},
               {"Change", NMT_FIELD_COMMITTED, true}};

struct printed_table {
  const nmt_report *report;
  FILE *out;
  glong title_width;
  int widths[G_N_ELEMENTS(columns)];
};

static void print_dialect(const struct reading *reading, FILE *out) {
  if (reading->is_jdk7) {
    fputs("Dialect: JDK 7's, which has no profile\n", out);
    return;
  }
  struct dialect dialect = find_dialect(reading);
  fputs(dialect.is_exact ? "Dialect: " : "Dialect: no profile fits exactly; closest is ", out);
  const char *joint = "";
  for (size_t i = 0; nmt_profile_at(i); i++) {
    if (!(dialect.profiles & 1U << i)) continue;
    fprintf(out, "%s%s", joint, nmt_profile_name(nmt_profile_at(i)));
    joint = " or ";
  }
  if (dialect.odd_line) fprintf(out, ", which differs first at line %u", dialect.odd_line);
  fputc('\n', out);
}

static int format_cell(const nmt_report *report, size_t row, const struct column *column,
                       char cell[CELL_BYTES]) {
  const nmt_value *value = nmt_report_value(report, row, column->field);
  const char *unit = unit_suffix(nmt_report_unit_bytes(report));
  *cell = '\0';
  if (!column->is_change) return snprintf(cell, CELL_BYTES, "%" PRIu64 "%s", value->amount, unit);
  return value->change ? snprintf(cell, CELL_BYTES, "%+" PRId64 "%s", value->change, unit) : 0;
}

static void measure_row(struct printed_table *table, size_t row) {
  glong title_width = g_utf8_strlen(nmt_report_row(table->report, row)->title, -1);
  table->title_width = MAX(table->title_width, title_width);
  for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
    char cell[CELL_BYTES];
    int width = format_cell(table->report, row, &columns[i], cell);
    table->widths[i] = MAX(table->widths[i], MAX(width, (int)strlen(columns[i].heading)));
  }
}

/* A NULL `row` prints the headings. */
static void print_cells(const struct printed_table *table, const char *title, const size_t *row) {
  fprintf(table->out, "%s%*s", title, (int)(table->title_width - g_utf8_strlen(title, -1)), "");
  for (size_t i = 0; i < G_N_ELEMENTS(columns); i++) {
    if (columns[i].is_change && !report_is_diff(table->report)) continue;
    char cell[CELL_BYTES];
    if (row) format_cell(table->report, *row, &columns[i], cell);
    fprintf(table->out, "  %*s", table->widths[i], row ? cell : columns[i].heading);
  }
}

static void print_bar(uint64_t amount, uint64_t largest, FILE *out) {
  static const char *const partial[EIGHTHS] = {"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
  if (amount == 0) return;
  int eighths = MAX(1, (int)((double)amount / (double)largest * BAR_COLUMNS * EIGHTHS));
  fputs("  ", out);
  for (int i = 0; i < eighths / EIGHTHS; i++) fputs("█", out);
  fputs(partial[eighths % EIGHTHS], out);
}

static int largest_first(const void *left, const void *right, void *report) {
  static const nmt_field keys[] = {NMT_FIELD_COMMITTED, NMT_FIELD_RESERVED};
  for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
    uint64_t a = amount_of(report, *(const size_t *)left, keys[i]),
             b = amount_of(report, *(const size_t *)right, keys[i]);
    if (a != b) return a > b ? -1 : 1;
  }
  return 0;
}

static void print_heading(const struct reading *reading, FILE *out) {
  size_t unit = nmt_report_unit_bytes(reading->report);
  fprintf(out, "Report:  %s, in %s%s\n", nmt_report_kind_name(nmt_report_get_kind(reading->report)),
          unit > 1 ? unit_suffix(unit) : "bytes",
          reading_is_incomplete(reading) ? ", incomplete" : "");
  print_dialect(reading, out);
  for (guint i = 0; i < reading->gaps->len; i++) {
    const struct gap *gap = &g_array_index(reading->gaps, struct gap, i);
    fprintf(out, "%-9sline %u: %s\n", i == 0 ? "Gaps:" : "", gap->line, gap->reason);
  }
}

void print_report_table(const struct reading *reading, FILE *out) {
  const nmt_report *report = reading->report;
  struct printed_table table = {
      .report = report, .out = out, .title_width = (glong)strlen("Category")};
  g_autoptr(GArray) categories = g_array_new(FALSE, FALSE, sizeof(size_t));
  size_t regions = 0, sites = 0, total_row = 0;
  const nmt_row *row = NULL;
  for (size_t i = 0; (row = nmt_report_row(report, i)); i++) {
    if (row->kind == NMT_ROW_CATEGORY) g_array_append_val(categories, i);
    if (row->kind == NMT_ROW_CATEGORY || row->kind == NMT_ROW_TOTAL) measure_row(&table, i);
    regions += row->kind == NMT_ROW_REGION;
    sites += is_site(row->kind);
  }
  g_array_sort_with_data(categories, largest_first, reading->report);

  print_heading(reading, out);
  if (categories->len > 0 || report_has_total(report)) {
    fputc('\n', out);
    print_cells(&table, "Category", NULL);
    fputc('\n', out);
  }
  for (guint i = 0; i < categories->len; i++) {
    const size_t *sorted = &g_array_index(categories, size_t, 0);
    print_cells(&table, nmt_report_row(report, sorted[i])->title, &sorted[i]);
    print_bar(amount_of(report, sorted[i], NMT_FIELD_COMMITTED),
              amount_of(report, sorted[0], NMT_FIELD_COMMITTED), out);
    fputc('\n', out);
  }
  if (report_has_total(report)) {
    print_cells(&table, "Total", &total_row);
    fputc('\n', out);
  }
  if (regions + sites == 0) return;
  fputs("\n--json also lists its ", out);
  if (regions > 0) fprintf(out, "%zu region%s and ", regions, plural(regions));
  fprintf(out, "%zu call site%s.\n", sites, plural(sites));
}

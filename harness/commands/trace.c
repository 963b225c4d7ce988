#include "backends/reference/reference.h"
#include "commands/commands.h"
#include "commands/single.h"

#include <inttypes.h>

enum { PICTURE_COLUMNS = 32, MOST_REGIONS_DRAWN = 12, RANGES_PER_OPERATION = 256 };

struct tracer {
  struct all_figures figures;
  size_t failures_shown;
  size_t pictures_to_skip;
};

struct row {
  nmt_range_info region;
  size_t committed[PICTURE_COLUMNS]; /* bytes in each column of the region */
};

/* Of a long map it keeps the regions around an address. */
struct picture {
  uintptr_t address;
  size_t range_count, region_count;
  size_t rows_made, rows_above;        /* the second counts those that start above the address */
  struct row rows[MOST_REGIONS_DRAWN]; /* a ring */
};

static size_t column_offset(const nmt_range_info *region, size_t column) {
  return region->bytes / PICTURE_COLUMNS * column +
         region->bytes % PICTURE_COLUMNS * column / PICTURE_COLUMNS;
}

static char column_sign(size_t committed, size_t width) {
  if (committed == 0) return '.';
  return committed == width ? '#' : '+';
}

static void draw_row(const struct row *row) {
  const nmt_range_info *region = &row->region;
  printf("       0x%016" PRIxPTR " [", region->base);
  for (size_t i = 0; i < PICTURE_COLUMNS; i++) {
    size_t width = column_offset(region, i + 1) - column_offset(region, i);
    if (width > 0) putchar(column_sign(row->committed[i], width));
  }
  g_autofree char *size = size_text(region->bytes);
  printf("] %s %s\n", size, nmt_tag_name(region->tag));
}

static void add_region(struct picture *picture, const nmt_range_info *region) {
  picture->region_count++;
  if (region->base > picture->address) picture->rows_above++;
  if (picture->rows_made >= MOST_REGIONS_DRAWN && picture->rows_above > MOST_REGIONS_DRAWN / 2)
    return;
  picture->rows[picture->rows_made % MOST_REGIONS_DRAWN] = (struct row){.region = *region};
  picture->rows_made++;
}

static void add_commit(struct row *row, const nmt_range_info *commit) {
  size_t start = commit->base - row->region.base, end = start + commit->bytes;
  for (size_t i = 0; i < PICTURE_COLUMNS; i++) {
    size_t from = MAX(start, column_offset(&row->region, i));
    size_t to = MIN(end, column_offset(&row->region, i + 1));
    if (from < to) row->committed[i] += to - from;
  }
}

static void add_range(void *context, const nmt_range_info *range) {
  struct picture *picture = context;
  picture->range_count++;
  if (!range->committed)
    add_region(picture, range);
  else if (picture->rows_made == picture->region_count)
    add_commit(&picture->rows[(picture->rows_made - 1) % MOST_REGIONS_DRAWN], range);
}

/* A picture takes a walk through the whole map, so the larger the map, the fewer are drawn. */
static void draw_map(struct tracer *tracer, nmt_tracker *tracker, uintptr_t address) {
  if (tracer->pictures_to_skip > 0) {
    tracer->pictures_to_skip--;
    return;
  }
  struct picture picture = {.address = address};
  nmt_visit_ranges(tracker, add_range, &picture);
  size_t drawn = MIN(picture.rows_made, MOST_REGIONS_DRAWN), more = picture.region_count - drawn;
  for (size_t i = picture.rows_made - drawn; i < picture.rows_made; i++)
    draw_row(&picture.rows[i % MOST_REGIONS_DRAWN]);
  if (drawn == 0) puts("       no regions");
  if (more > 0) printf("       and %zu more region%s\n", more, plural(more));

  tracer->pictures_to_skip = picture.range_count / RANGES_PER_OPERATION;
  if (tracer->pictures_to_skip > 0)
    printf("       the map has %zu ranges, so it is drawn again after %zu operations on it\n",
           picture.range_count, tracer->pictures_to_skip + 1);
}

static void print_moved_figures(const struct all_figures *before, const struct all_figures *after) {
  for (nmt_tag tag = 0; tag < NMT_TAG_COUNT; tag++) {
    for (nmt_figure figure = 0; figure < NMT_FIGURE_COUNT; figure++) {
      uint64_t old = before->of[tag][figure], new = after->of[tag][figure];
      if (old == new) continue;
      g_autofree char *from = size_text(old), *to = size_text(new),
                      *change = size_text(MAX(old, new) - MIN(old, new));
      printf("       %s.%s %s -> %s (%c%s)\n", nmt_tag_name(tag), nmt_figure_name(figure), from, to,
             new > old ? '+' : '-', change);
    }
  }
}

static void trace_step(void *context, struct backend *backend, const struct step *step,
                       struct outcome *outcome) {
  struct tracer *tracer = context;
  const struct op *op = step->op;
  g_autofree char *source = op_source(backend->scenario, op);
  printf("%s%5u  %s%s\n", colour(COLOUR_BOLD), op_line(backend->scenario, op), source,
         colour(COLOUR_PLAIN));
  struct all_figures figures;
  read_all_figures(backend, &figures);
  print_moved_figures(&tracer->figures, &figures);
  tracer->figures = figures;

  if (outcome->failures->len > tracer->failures_shown)
    printf("       %sfailed%s\n", colour(COLOUR_RED), colour(COLOUR_PLAIN));
  tracer->failures_shown = outcome->failures->len;
  if (op_family(op) == FAMILY_REGION || op_family(op) == FAMILY_OS)
    draw_map(tracer, reference_tracker(backend), step->address);
}

enum exit_status command_trace(char **arguments) {
  g_auto(single_t) single = {0};
  const GOptionEntry entries[] = {
      {"profile", 0, 0, G_OPTION_ARG_STRING, &single.profile_name, "Replay under this profile",
       "P"},
      {0},
  };
  g_auto(GStrv) operands = parse_options(
      arguments, "FILE",
      "Prints each operation with the counters that it moved and a picture of the regions,\nin "
      "which # is committed, + is partly committed and . is only reserved.",
      entries);
  enum exit_status status = single_open(&single, operands);
  if (status != EXIT_PASSED) return status;

  struct tracer tracer = {0};
  g_autoptr(outcome_t) outcome = replay_on_reference(
      single.scenario, single.profile, &(struct observer){.after = trace_step, .context = &tracer});
  return single_conclude(&single, outcome);
}

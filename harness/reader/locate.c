#include "reader/locate.h"

#include "reader/match.h"
#include "support/cli.h"
#include "support/text_file.h"

#define HEADING "Native Memory Tracking:"

static const struct {
  const char *text, *meaning;
} replies[] = {
    {"Native memory tracking is not enabled",
     "start the JVM with -XX:NativeMemoryTracking=summary or =detail"},
    {"native memory tracking is not enabled",
     "start the JVM with -XX:NativeMemoryTracking=summary or =detail"},
    {"Detail tracking is not enabled", "start the JVM with -XX:NativeMemoryTracking=detail"},
    {"No baseline for comparison", "run 'jcmd PID VM.native_memory baseline' first"},
    {"No detail baseline for comparison", "run 'jcmd PID VM.native_memory baseline' first"},
    {"Baseline succeeded", "now ask for summary.diff or detail.diff"},
    {"Baseline taken", "now ask for summary.diff or detail.diff"},
    {"Incorrect scale value", "ask again with scale=KB, MB or GB"},
    {"At most one of the following option", "ask for one kind of report"},
    {"Unknown argument", "see 'jcmd PID help VM.native_memory'"},
    {"Native Memory Tracking Statistics", "ask for summary, detail or one of their diffs"},
};

bool is_report_heading(struct slice line) {
  line = trimmed(line);
  return ends_with(line, HEADING) || starts_with(line, HEADING);
}

/* Prefixes are compared with every line, so one that is no log's must not cost more than a line. */
enum { LONGEST_PREFIX = 400 };

static const char *find_total(struct slice line) {
  const char *total = slice_find(line, "Total:");
  if (!total || total - line.start > LONGEST_PREFIX) return NULL;
  struct slice rest = {total + strlen("Total:"), line.end};
  skip_blanks(&rest);
  return starts_with(rest, "reserved=") ? total : NULL;
}

/* Takes a line off the back of text that ends in a line end. */
static struct slice take_last_line(struct slice *text) {
  const char *end = --text->end;
  while (text->end > text->start && !is_line_end(text->end[-1])) text->end--;
  return (struct slice){text->end, end};
}

/* The number on jcmd's first line, or 0. */
static guint pid_on(struct slice line) {
  struct slice rest = line;
  skip_digits(&rest);
  return slice_equals(rest, ":") ? (guint)g_ascii_strtoull(line.start, NULL, 10) : 0;
}

/* The announcement, without any remark after it; or an empty slice. */
static struct slice omissions_on(struct slice line) {
  struct slice rest = line;
  bool is_found = take(&rest, "(Omitting categories weighting less than 1") &&
                  (take(&rest, "KB)") || take(&rest, "MB)") || take(&rest, "GB)"));
  return (struct slice){line.start, is_found ? rest.start : line.start};
}

/* Walks up from the Total line, as far as the lines belong to the report. */
static void read_preamble(struct slice before, struct location *location) {
  guint blank_run = 0, number = location->start_line;
  while (!slice_is_empty(before)) {
    number -= before.end[-1] == '\n';
    struct slice raw = take_last_line(&before), line = without_margins(raw, location->margins);
    if (slice_is_empty(location->time)) location->time = find_time(raw);
    if (slice_is_empty(line)) {
      blank_run++;
      continue;
    }
    if (!location->has_heading && !location->omissions_line &&
        !slice_is_empty(omissions_on(line))) {
      location->omissions = omissions_on(line);
      location->first_line = location->omissions_line = number;
    } else if (!location->has_heading && is_report_heading(line)) {
      location->has_heading = true;
      location->first_line = number;
      location->double_spaced = blank_run >= 3;
    } else if (!location->pid && pid_on(line)) {
      location->pid = pid_on(line);
    } else {
      location->follows_scn_heading = starts_with(line, "=== ");
      location->follows_other_text = true;
      return;
    }
    blank_run = 0;
  }
}

void explain_absence(const char *path, const GString *text, GError **error) {
  guint number = 0, heading = 0;
  for (struct slice rest = slice_of(text); !slice_is_empty(rest);) {
    struct slice line = take_line(&rest);
    number++;
    if (!heading && is_report_heading(line)) heading = number;
    for (size_t i = 0; i < G_N_ELEMENTS(replies) && !heading; i++) {
      const char *reply = slice_find(line, replies[i].text);
      if (!reply) continue;
      set_error(error, "%s:%u:%td: this is the JVM's reply '%s', not a report; %s", path, number,
                reply - line.start + 1, replies[i].text, replies[i].meaning);
      return;
    }
  }
  if (heading)
    set_error(error,
              "%s:%u:1: the report that starts here is truncated: it has no 'Total: reserved='",
              path, heading);
  else if (require_utf8(path, text, error))
    set_error(error, "%s:1:1: no NMT report here: no line has '" HEADING "' or 'Total: reserved='",
              path);
}

/* A string in a program or a JSON log, and a cell of a table, close after the figures. */
static char closer_of(struct slice prefix, struct slice total) {
  for (const char *sign = "\"|"; *sign; sign++)
    if (memchr(prefix.start, *sign, slice_length(prefix)) &&
        memchr(total.start, *sign, slice_length(total)))
      return *sign;
  return '\0';
}

static bool has_more_than_total(const struct location *location) {
  static const char *const signs[] = {"(reserved=", "malloc: ", NULL};
  enum { LINES_TO_TRY = 4 };
  struct cursor cursor = {.margins = location->margins, .rest = location->text};
  for (int i = 0; i < LINES_TO_TRY && next_line_with_text(&cursor); i++)
    if (contains_any(cursor.text, signs)) return true;
  return false;
}

GArray *locate_reports(struct slice text) {
  GArray *locations = g_array_new(FALSE, FALSE, sizeof(struct location));
  for (struct cursor cursor = {.rest = text, .next_number = 1}; next_line(&cursor);) {
    struct slice line = cursor.raw;
    const char *total = find_total(line);
    if (!total) continue;
    struct slice prefix = {line.start, total};
    struct location found = {
        .text = {line.start, text.end},
        .margins = {prefix, closer_of(prefix, (struct slice){total, line.end})},
        .start_line = cursor.number,
        .first_line = cursor.number,
        .time = find_time(line)};
    read_preamble((struct slice){text.start, line.start}, &found);
    found.has_heading |= found.omissions_line || slice_find(prefix, HEADING);
    if (locations->len > 0)
      g_array_index(locations, struct location, locations->len - 1).text.end = line.start;
    g_array_append_val(locations, found);
  }
  for (guint i = 0; i < locations->len; i++) {
    struct location *location = &g_array_index(locations, struct location, i);
    location->is_lone_total = !location->has_heading && !has_more_than_total(location);
  }
  return locations;
}

/* Where a category's dash or an address stands, with a prefix before it; or the line's start. */
static const char *find_fragment(struct slice line) {
  struct slice front = slice_front(line, LONGEST_PREFIX);
  const char *address = slice_find(front, "[0x"), *figures = slice_find(front, "(reserved=");
  if (address) return address;
  const char *dash = figures ? memrchr(line.start, '-', (size_t)(figures - line.start)) : NULL;
  return dash ? dash : line.start;
}

bool locate_fragment(struct slice text, struct location *location) {
  const struct rows no_rows = {.is_broken = true};
  bool follows_other_text = false;
  for (struct cursor cursor = {.rest = text, .next_number = 1}; next_line_with_text(&cursor);) {
    const char *start = find_fragment(cursor.text);
    struct match match = match_line(&no_rows, (struct slice){start, cursor.text.end}, false);
    const char *figures = slice_find(cursor.text, "(reserved=");
    bool is_unreadable = match.fit == LINE_UNKNOWN && figures && match.reached > figures &&
                         slice_find(cursor.text, "committed=") && ends_with(cursor.text, ")");
    if (!is_unreadable &&
        (match.fit != LINE_FITS || (!match.is_frames && match.line.value_count == 0))) {
      follows_other_text = true;
      continue;
    }
    *location = (struct location){.text = {cursor.raw.start, text.end},
                                  .margins.prefix = {cursor.raw.start, start},
                                  .start_line = cursor.number,
                                  .first_line = cursor.number,
                                  .time = find_time(cursor.raw),
                                  .is_fragment = !is_unreadable,
                                  .is_unreadable = is_unreadable,
                                  .follows_other_text = follows_other_text};
    return true;
  }
  return false;
}

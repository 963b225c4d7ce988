#include "reader/locate.h"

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

void undo_typesetting(GString *text) {
  char *to = text->str;
  for (struct slice rest = {text->str, text->str + text->len}; !slice_is_empty(rest);) {
    size_t colours = starts_with(rest, "\033[") ? 2 + strspn(rest.start + 2, G_CSET_DIGITS ";") : 0;
    if (colours && (slice_at(rest, colours) == 'm' || slice_at(rest, colours) == 'K'))
      rest.start += colours + 1;
    else if (take(&rest, "\u00a0"))
      *to++ = ' ';
    else if (take(&rest, "\u2013"))
      *to++ = '-';
    else
      *to++ = *rest.start++;
  }
  g_string_truncate(text, (gsize)(to - text->str));
}

bool is_report_heading(struct slice line) {
  line = trimmed(line);
  return slice_length(line) >= strlen(HEADING) &&
         slice_equals((struct slice){line.end - strlen(HEADING), line.end}, HEADING);
}

static void skip_digits(struct slice *text) {
  while (g_ascii_isdigit(slice_at(*text, 0))) text->start++;
}

struct slice without_prefix(struct slice line, struct slice prefix) {
  struct slice rest = line, marks = trimmed(prefix);
  size_t margin = (size_t)(prefix.end - (slice_is_empty(marks) ? prefix.start : marks.end));
  while (!slice_is_empty(marks)) {
    skip_blanks(&marks);
    skip_blanks(&rest);
    if (g_ascii_isdigit(*marks.start) && g_ascii_isdigit(slice_at(rest, 0))) {
      skip_digits(&marks);
      skip_digits(&rest);
    } else if (slice_is_empty(rest) || *marks.start++ != *rest.start++) {
      return line;
    }
  }
  for (; margin > 0 && is_blank(slice_at(rest, 0)); margin--) rest.start++;
  return rest;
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

/* Takes a line off the back of text that ends in "\n". */
static struct slice take_last_line(struct slice *text) {
  const char *end = text->end - 1;
  const char *newline = memrchr(text->start, '\n', (size_t)(end - text->start));
  text->end = newline ? newline + 1 : text->start;
  return (struct slice){text->end, end};
}

static bool is_pid_line(struct slice line) {
  const char *start = line.start;
  skip_digits(&line);
  return line.start > start && slice_equals(line, ":");
}

static bool announces_omissions(struct slice line) {
  return take(&line, "(Omitting categories weighting less than 1") &&
         (take(&line, "K") || take(&line, "M") || take(&line, "G")) && slice_equals(line, "B)");
}

/* Walks up from the Total line, as far as the lines belong to the report. */
static void read_preamble(struct slice before, struct location *location) {
  bool has_heading = false;
  guint blank_run = 0;
  for (guint number = location->total_line - 1; number > 0; number--) {
    struct slice line = trimmed(without_prefix(take_last_line(&before), location->prefix));
    if (slice_is_empty(line)) {
      blank_run++;
      continue;
    }
    if (!has_heading && !location->omissions_line && announces_omissions(line)) {
      location->omissions = line;
      location->first_line = location->omissions_line = number;
    } else if (!has_heading && is_report_heading(line)) {
      has_heading = true;
      location->first_line = number;
      location->double_spaced = blank_run >= 3;
    } else if (!location->follows_pid && is_pid_line(line)) {
      location->follows_pid = true;
    } else {
      location->follows_scn_heading = starts_with(line, "=== ");
      location->follows_other_text = true;
      return;
    }
    blank_run = 0;
  }
}

static void explain_absence(const char *path, const GString *text, GError **error) {
  guint number = 0, heading = 0;
  for (struct slice rest = {text->str, text->str + text->len}; !slice_is_empty(rest);) {
    struct slice line = take_line(&rest);
    number++;
    if (!heading && is_report_heading(line)) heading = number;
    for (size_t i = 0; i < G_N_ELEMENTS(replies) && !heading; i++) {
      const char *reply = slice_find(line, replies[i].text);
      if (!reply) continue;
      g_set_error(error, SCN_ERROR, 0, "%s:%u:%td: this is the JVM's reply '%s', not a report; %s",
                  path, number, reply - line.start + 1, replies[i].text, replies[i].meaning);
      return;
    }
  }
  if (heading)
    g_set_error(error, SCN_ERROR, 0,
                "%s:%u:1: the report that starts here is truncated: it has no 'Total: reserved='",
                path, heading);
  else if (require_utf8(path, text, error))
    g_set_error(error, SCN_ERROR, 0,
                "%s:1:1: no NMT report here: no line has '" HEADING "' or 'Total: reserved='",
                path);
}

/* Prose may quote a Total line, so the first one under a heading goes before any without. */
bool locate_report(const char *path, const GString *text, struct location *location,
                   GError **error) {
  *location = (struct location){0};
  guint number = 0;
  for (struct slice rest = {text->str, text->str + text->len}; !slice_is_empty(rest);) {
    struct slice from_here = rest, line = take_line(&rest);
    const char *total = find_total(line);
    number++;
    if (!total) continue;
    struct location found = {.rest = from_here,
                             .prefix = {line.start, total},
                             .total_line = number,
                             .first_line = number};
    read_preamble((struct slice){text->str, line.start}, &found);
    bool has_heading = found.first_line < number;
    if (has_heading || !location->total_line) *location = found;
    if (has_heading) break;
  }
  if (!location->total_line) explain_absence(path, text, error);
  return location->total_line > 0;
}

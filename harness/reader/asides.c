/* The text that people and logs put in and around a report. Each function takes trimmed text. */
#include "reader/match.h"

enum { LONGEST_ELISION = 100 };

bool starts_with_remark_sign(struct slice text) {
  static const char *const signs[] = {"<-", "<=", "<<", "->", "-->", "=>", "//",
                                      "/*", "# ", "←",  "⬅",  "→",   NULL};
  return starts_with_any(text, signs) ||
         (slice_at(text, 0) == '<' && g_ascii_isdigit(slice_at(text, 1)));
}

bool mentions_figures(struct slice text) {
  static const char *const words[] = {"reserved=", "committed=", "malloc=", "arena=", "peak=",
                                      "overhead=", "classes #",  "+0x",     "[0x0",   NULL};
  return contains_any(text, words);
}

static bool is_start_of(struct slice text, const char *word) {
  return slice_length(text) <= strlen(word) && memcmp(text.start, word, slice_length(text)) == 0;
}

/* As what is left of a change, a count or a peak would. */
static bool starts_like_figure(struct slice tail) {
  bool is_sign = *tail.start == '+' || *tail.start == '-' || *tail.start == '#';
  return (is_sign && (slice_length(tail) == 1 || g_ascii_isdigit(slice_at(tail, 1)))) ||
         is_start_of(tail, "(at peak)") || is_start_of(tail, "(peak=");
}

bool is_remark(struct slice line, struct slice tail) {
  if (starts_with_remark_sign(tail)) return true;
  if (starts_like_figure(tail) || mentions_figures(tail)) return false;
  if (ends_with(line, ")") || *tail.start == '"' || *tail.start == '\'') return true;
  if (ends_with(line, "B") && (guchar)*tail.start >= 0x80) return true; /* Chinese has no blanks */
  /* No bracket closes the last figure, so the remark must stand clear of it. */
  ptrdiff_t blanks = tail.start - line.end;
  return blanks >= (g_ascii_isalnum(*tail.start) ? 2 : 1);
}

bool is_elision(struct slice line) {
  static const char *const dots[] = {"..", ". .", "…", "⋮", "。。", "··", NULL};
  static const char *const words[] = {"snip",       "omit",          "truncat", "skip", "elided",
                                      "more lines", "lines removed", "cut]",    "cut>", "省略",
                                      NULL};
  if (slice_length(line) > LONGEST_ELISION) return false;
  if (slice_equals(line, ".") || slice_equals(line, ":")) return true;
  struct slice inner = line;
  while (slice_at(inner, 0) && strchr("[(<{-#/* ", *inner.start)) inner.start++;
  if (starts_with_any(inner, dots)) return true;
  g_autofree char *lower = g_ascii_strdown(line.start, (gssize)slice_length(line));
  bool is_set_off = !g_ascii_isalnum(*line.start) || contains_any(line, dots);
  return is_set_off && !slice_find(line, "call sites weighting") &&
         contains_any((struct slice){lower, lower + strlen(lower)}, words);
}

bool is_fence(struct slice line) {
  static const char *const fences[] = {"```", "~~~", "{code", "{noformat", NULL};
  return starts_with_any(line, fences);
}

/* As in "(name=12" or "(name #12". */
static bool has_labelled_number(struct slice line) {
  for (size_t i = 1; i < slice_length(line); i++) {
    bool is_label = line.start[i] == '#' || (line.start[i] == '=' && line.start[i - 1] != ' ');
    if (is_label && g_ascii_isdigit(slice_at(line, i + 1))) return true;
  }
  return false;
}

bool resembles_report_line(struct slice line, bool is_unfinished) {
  static const char *const openings[] = {
      "[0x",    "[BOOTSTRAP]",        "-      ", "malloc:", "malloc=", "mmap:", "(malloc", "(mmap",
      "(arena", "Virtual memory map", NULL};
  if (starts_with_any(line, openings)) return true;
  for (size_t i = 0; is_unfinished && openings[i]; i++)
    if (is_start_of(line, openings[i])) return true;
  if (*line.start == '(' || *line.start == ':')
    return has_labelled_number(line) || (is_unfinished && !slice_find(line, ")"));
  return slice_find(line, "(reserved") && (*line.start == '-' || !slice_find(line, ")"));
}

/* A stretch of text that someone else owns. It may hold any byte, and has no terminator. */
#ifndef SCN_READER_SLICE_H
#define SCN_READER_SLICE_H

#include <glib.h>
#include <stdbool.h>

struct slice {
  const char *start, *end;
};

static inline bool is_blank(char c) { return c == ' ' || c == '\t'; }
static inline size_t slice_length(struct slice text) { return (size_t)(text.end - text.start); }
static inline bool slice_is_empty(struct slice text) { return text.start == text.end; }

/* The byte at `offset`, or NUL past the end. */
static inline char slice_at(struct slice text, size_t offset) {
  return (char)(offset < slice_length(text) ? text.start[offset] : '\0');
}

static inline void skip_blanks(struct slice *text) {
  while (is_blank(slice_at(*text, 0))) text->start++;
}

static inline struct slice trimmed(struct slice text) {
  skip_blanks(&text);
  while (text.end > text.start && is_blank(text.end[-1])) text.end--;
  return text;
}

static inline bool starts_with(struct slice text, const char *word) {
  return slice_length(text) >= strlen(word) && memcmp(text.start, word, strlen(word)) == 0;
}

static inline bool slice_equals(struct slice text, const char *word) {
  return slice_length(text) == strlen(word) && starts_with(text, word);
}

/* Steps over `word` if the text starts with it. */
static inline bool take(struct slice *text, const char *word) {
  if (!starts_with(*text, word)) return false;
  text->start += strlen(word);
  return true;
}

static inline const char *slice_find(struct slice text, const char *word) {
  return memmem(text.start, slice_length(text), word, strlen(word));
}

static inline bool ends_with(struct slice text, const char *word) {
  return slice_length(text) >= strlen(word) &&
         starts_with((struct slice){text.end - strlen(word), text.end}, word);
}

/* `words` ends in NULL. */
static inline bool starts_with_any(struct slice text, const char *const *words) {
  for (; *words; words++)
    if (starts_with(text, *words)) return true;
  return false;
}

static inline bool contains_any(struct slice text, const char *const *words) {
  for (; *words; words++)
    if (slice_find(text, *words)) return true;
  return false;
}

static inline struct slice slice_of(const GString *text) {
  return (struct slice){text->str, text->str + text->len};
}

/* The caller frees it. */
static inline char *slice_dup(struct slice text) {
  return g_strndup(text.start, slice_length(text));
}

/* At most the first `length` bytes. */
static inline struct slice slice_front(struct slice text, size_t length) {
  return (struct slice){text.start, text.start + MIN(length, slice_length(text))};
}

static inline void skip_digits(struct slice *text) {
  while (g_ascii_isdigit(slice_at(*text, 0))) text->start++;
}

/* "\r" ends a line of the report inside a line of the file: see undo_typesetting. */
static inline bool is_line_end(char c) { return c == '\n' || c == '\r'; }

/* Takes a line and its end off the front, and returns the line. */
static inline struct slice take_line(struct slice *text) {
  enum { STRIDE = 256 }; /* a text may have either end alone, so neither search may run far */
  struct slice line = {text->start, text->start};
  while (line.end < text->end && !is_line_end(*line.end)) {
    size_t length = MIN(STRIDE, (size_t)(text->end - line.end));
    const char *newline = memchr(line.end, '\n', length);
    if (newline) length = (size_t)(newline - line.end);
    const char *soft_end = memchr(line.end, '\r', length);
    line.end = soft_end ? soft_end : line.end + length;
  }
  text->start = line.end < text->end ? line.end + 1 : line.end;
  return line;
}

#endif

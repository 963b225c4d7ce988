/* What the tests of the reader share: captures of real JVMs, and ways to edit and read them. */
#ifndef TESTS_HARNESS_READER_CASES_H
#define TESTS_HARNESS_READER_CASES_H

#include "reader/dialect.h"
#include "support/string_sink.h"
#include "support/text_file.h"
#include "test.h"

#include <stdint.h>

/* As nmt_profile_at has them. */
static const char *const builds[] = {"8", "11", "17", "21.0.10", "25", "26", "27", "28"};
static const char *const kinds[] = {"summary", "detail-MB", "summary.diff", "detail.diff"};

static inline GString *capture(const char *build, const char *kind) {
  g_autofree char *path = g_strdup_printf(TEST_DATA "/reports/%s-%s.txt", build, kind);
  GString *text = read_text_file(path, 1, NULL);
  assert_non_null(text);
  return text;
}

static inline struct reading *read_copy(const char *text, GError **error) {
  g_autoptr(GString) copy = g_string_new(text);
  normalise_line_ends(copy);
  return read_report("r", copy, error);
}

static inline struct reading *must_read(const char *text) {
  g_autoptr(GError) error = NULL;
  struct reading *reading = read_copy(text, &error);
  if (!reading) {
    fail_msg("%s", error->message);
    abort();
  }
  return reading;
}

static inline char *converted(const char *text, const nmt_profile *profile) {
  g_autoptr(reading_t) reading = must_read(text);
  GString *out = g_string_new(NULL);
  nmt_report_render(reading->report, profile, string_sink(out));
  return g_string_free(out, FALSE);
}

static inline char *replaced(const char *text, const char *pattern, const char *replacement) {
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, NULL);
  return g_regex_replace(regex, text, -1, 0, replacement, 0, NULL);
}

static inline void check_error(const char *text, const char *expected) {
  g_autoptr(GError) error = NULL;
  g_autoptr(reading_t) reading = read_copy(text, &error);
  if (reading || !g_str_has_prefix(error->message, expected))
    fail_msg("expected '%s', got '%s'", expected, reading ? "a report" : error->message);
}

static inline void for_each_capture(void (*check)(const char *text, size_t profile, size_t kind)) {
  for (size_t profile = 0; profile < G_N_ELEMENTS(builds); profile++) {
    for (size_t kind = 0; kind < G_N_ELEMENTS(kinds); kind++) {
      g_autoptr(GString) text = capture(builds[profile], kinds[kind]);
      check(text->str, profile, kind);
    }
  }
}

#endif

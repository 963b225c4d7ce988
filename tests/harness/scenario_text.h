/* Scenarios that a test spells out. */
#ifndef SCN_TESTS_SCENARIO_TEXT_H
#define SCN_TESTS_SCENARIO_TEXT_H

#include "language/scenario.h"
#include "test.h"

/* The scenario "a.scn". A mistake in it fails the test. */
static inline struct scenario *scenario_of(const char *text) {
  g_autoptr(GError) error = NULL;
  struct scenario *scenario = scenario_parse("a.scn", g_string_new(text), &error);
  if (!scenario) g_error("%s", error->message);
  return scenario;
}

static inline void assert_has(const char *text, const char *part) {
  if (!strstr(text, part)) fail_msg("'%s' is not in:\n%s", part, text);
}

#endif

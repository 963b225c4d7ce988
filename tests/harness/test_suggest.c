#include "support/suggest.h"
#include "test.h"

#include <glib.h>

static void assert_suggests(const char *typed, const char *expected) {
  static const char *const known[] = {"uncommit", "commit", "release", "reserve", "pp"};
  struct suggestion suggestion = {.typed = typed};
  for (size_t i = 0; i < G_N_ELEMENTS(known); i++) suggestion_consider(&suggestion, known[i]);
  g_autofree char *text = suggestion_text(&suggestion);
  g_autofree char *wanted = expected ? g_strdup_printf("; did you mean '%s'?", expected) : NULL;
  assert_string_equal(text, wanted ? wanted : "");
}

TEST(finds_each_kind_of_slip) {
  assert_suggests("comit", "commit");
  assert_suggests("commmit", "commit");
  assert_suggests("commot", "commit");
  assert_suggests("ocmmti", "commit");
  assert_suggests("COMIT", "commit");
}

TEST(prefers_the_nearest) {
  assert_suggests("commits", "commit");
  assert_suggests("un-commit", "uncommit");
}

TEST(offers_nothing_for_another_word) {
  assert_suggests("malloc", NULL);
  assert_suggests("x", NULL);
  assert_suggests("", NULL);
  g_autofree char *long_word = g_strnfill(500, 'p');
  assert_suggests(long_word, NULL);
}

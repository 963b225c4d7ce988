#include "language/verbs.h"
#include "support/text_file.h"
#include "test.h"

TEST(usage_shows_what_is_optional) {
  g_autofree char *usage = verb_usage(&verbs[VERB_MALLOC]);
  assert_string_equal(usage, "malloc NAME SIZE tag= [site=] [fails=]");
}

TEST(man_page_has_the_form_of_each_verb) {
  g_autoptr(GString) page = read_text_file(SOURCE_ROOT "/harness/share/scn.1", 1, NULL);
  assert_non_null(page);
  g_string_replace(page, "\\-", "-", 0);
  for (enum verb verb = 0; verb < VERB_COUNT; verb++) {
    g_autofree char *usage = verb_usage(&verbs[verb]), *line = g_strconcat("\n", usage, "\n", NULL);
    if (!strstr(page->str, line)) fail_msg("harness/share/scn.1 lacks the line: %s", usage);
  }
}

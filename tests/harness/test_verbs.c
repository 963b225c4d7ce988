#include "language/verbs.h"
#include "support/text_file.h"

#include <setjmp.h>

#include <cmocka.h>

static void usage_shows_what_is_optional(void **state) {
  (void)state;
  g_autofree char *usage = verb_usage(&verbs[VERB_MALLOC]);
  assert_string_equal(usage, "malloc NAME SIZE tag= [site=] [fails=]");
}

static void man_page_has_the_form_of_each_verb(void **state) {
  (void)state;
  g_autoptr(GString) page = read_text_file(SOURCE_ROOT "/harness/share/scn.1", 1, NULL);
  assert_non_null(page);
  g_string_replace(page, "\\-", "-", 0);
  for (enum verb verb = 0; verb < VERB_COUNT; verb++) {
    g_autofree char *usage = verb_usage(&verbs[verb]), *line = g_strconcat("\n", usage, "\n", NULL);
    if (!strstr(page->str, line)) fail_msg("harness/share/scn.1 lacks the line: %s", usage);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(usage_shows_what_is_optional),
      cmocka_unit_test(man_page_has_the_form_of_each_verb),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

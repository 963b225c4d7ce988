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

/* A table that loses two rows in the copy of this program that the next test starts. */
static bool has_row(const struct op *op) {
  return !getenv("LOSE_ROWS") || (op->verb != VERB_FREE && op->verb != VERB_REALLOC);
}
REQUIRE_ROWS(blocks, op_family(op) == FAMILY_BLOCK, has_row(op))

TEST(a_program_whose_table_lacks_rows_names_each_and_does_not_start) {
  g_autofree char *self = g_file_read_link("/proc/self/exe", NULL), *out = NULL, *err = NULL;
  g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LOSE_ROWS", "1", TRUE);
  int status = 0;
  assert_null(getenv("LOSE_ROWS")); /* or that copy has started, and would start another */
  assert_true(g_spawn_sync(NULL, (char *[]){self, NULL}, environment, G_SPAWN_DEFAULT, NULL, NULL,
                           &out, &err, &status, NULL));
  assert_int_not_equal(status, 0);
  assert_string_equal(out, "");
  assert_non_null(strstr(err, "test_verbs.c: the table 'blocks' has no row for verb"));
  assert_non_null(strstr(err, "'free'"));
  assert_non_null(strstr(err, "'realloc'"));
}

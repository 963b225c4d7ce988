/* The shrinker, with goals that run nothing. Each try costs a replay, so they are counted. */
#include "fuzz/shrinker.h"
#include "test.h"

static void assert_groups(const GArray *lines, enum grouping by, const char *expected) {
  g_autoptr(GString) groups = g_string_new(NULL);
  for (size_t i = 0; i < lines->len; i++)
    g_string_append_printf(groups, "%u", g_array_index(lines, struct scenario_line, i).groups[by]);
  assert_string_equal(groups->str, expected);
}

TEST(lines_are_grouped_by_life_and_by_kind) {
  g_autoptr(GArray) lines = split_into_lines("report\n"
                                             "malloc a 1 tag=gc\n"
                                             "free a\n"
                                             "repeat 2\n"
                                             "  malloc a 2 tag=gc\n"
                                             "  free a\n"
                                             "end\n"
                                             "malloc a 3 tag=gc\n"
                                             "malloc b 4 tag=code\n"
                                             "malloc c 5 tag=gc\n");
  assert_groups(lines, BY_UNIT, "0113443789");
  assert_groups(lines, BY_KIND, "0113113787");
}

struct goal {
  size_t blocks;
  size_t tries;
};

static bool has_all_blocks(void *context, const char *text) {
  struct goal *goal = context;
  size_t blocks = 0;
  for (const char *at = text; *at; at = strchr(at, '\n') + 1) blocks += *at == 'm';
  goal->tries++;
  return blocks == goal->blocks;
}

/* Returns the tries that it took to find that no line can go. */
static size_t shrink_needed_blocks(size_t count, bool *gave_up) {
  g_autoptr(GString) text = g_string_new(NULL);
  for (size_t i = 0; i < count; i++)
    g_string_append_printf(text, "malloc b%zu 100 tag=gc site=here # A comment.\n", i);
  g_string_append(text, "report\n");
  struct goal goal = {.blocks = count};
  g_autofree char *shrunk = shrink_text(text->str, has_all_blocks, &goal, gave_up);
  assert_true(g_str_has_prefix(shrunk, "malloc b0 100 tag=gc\nmalloc b1 100 tag=gc\n"));
  return goal.tries;
}

TEST(a_thousand_needed_lines_are_each_tried_about_once) {
  bool gave_up = true;
  assert_in_range(shrink_needed_blocks(1000, &gave_up), 1000, 1500);
  assert_false(gave_up);
}

TEST(it_gives_up_on_many_more) {
  bool gave_up = false;
  assert_in_range(shrink_needed_blocks(20000, &gave_up), 1, 500);
  assert_true(gave_up);
}

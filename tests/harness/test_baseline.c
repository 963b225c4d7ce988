/* Where a baseline keeps each outcome, and which it calls orphans, as a decision table. */
#include "golden/baseline.h"
#include "scenario_text.h"
#include "scratch_folder.h"

/* Each step is a word and its operands, and steps are parted by "; ".
 *
 *   new FILE...    scenarios, each with a text of its own
 *   old FILE...    outcomes as release 1.1 left them, with no origin
 *   bless PATH...  stores each scenario's file name as its outcome
 *   cp A B, mv A B, rm A
 *
 * `found` is the place of each selected scenario in order, and then each orphan after a "!". */
static const struct row {
  const char *steps, *selected, *found;
} rows[] = {
    {"new s/r/a.scn s/m/a.scn", "s", "m/a r/a"},
    {"new s/r/a.scn; bless s", "s/r/a.scn", "r/a"},

    /* Two folders of one name. */
    {"new s/r/a.scn v/r/a.scn", "s v", "r/a v/r/a"},
    {"new s/r/a.scn v/r/a.scn; bless s", "v", "v/r/a"},
    {"new s/r/a.scn v/r/a.scn; bless s", "v s", "v/r/a r/a"},
    {"new s/r/a.scn v/r/a.scn; bless s/r/a.scn; bless v/r/a.scn", "v/r/a.scn", "v/r/a"},
    {"new s/r/a.scn v/r/a.scn; bless v s", "s", "s/r/a"},
    {"new x/s/r/a.scn y/s/r/a.scn z/s/r/a.scn; bless x; bless y", "z y x", "z/s/r/a s/r/a r/a"},
    {"new s/r/a.scn; cp s v; new s/r/b.scn v/r/b.scn; bless s", "v", "v/r/a v/r/b"},
    {"new s/r/a.scn; cp s v; new v/r/b.scn; bless s", "v", "v/r/a v/r/b"},
    {"new s/r/a.scn; cp s v; new s/r/b.scn; bless s", "v", "v/r/a"},
    {"new s/r/a.scn s/r/b.scn v/r/a.scn; bless s; rm s/r/a.scn", "v", "v/r/a"},

    /* Another checkout. */
    {"new s/r/a.scn; bless s; cp s c", "c", "r/a"},
    {"new s/r/a.scn s/r/b.scn s/r/c.scn; bless s; cp s c; new c/r/b.scn", "c/r/b.scn", "r/b"},
    {"new s/r/a.scn; bless s; mv s c", "c", "r/a"},
    {"new s/r/a.scn v/r/a.scn; bless s; mv s c; bless c", "v", "v/r/a"},
    {"new x/s/r/a.scn x/v/r/a.scn; bless x; mv x c", "c/v c/s", "v/r/a r/a"},

    /* Orphans. */
    {"new s/a.scn s/b.scn; bless s; rm s/b.scn", "s", "s/a !s/b"},
    {"new s/a.scn s/b.scn; bless s; rm s/b.scn", "s/a.scn", "s/a"},
    {"new s/r/a.scn s/m/b.scn; bless s; rm s/m", "s", "r/a !m/b"},
    {"new s/r/a.scn s/m/b.scn; bless s; rm s/m/b.scn", "s", "r/a !m/b"},
    {"new s/r/a.scn s/m/b.scn; bless s", "s/r", "r/a"},
    {"new s/r/a.scn v/m/b.scn; bless s v", "s", "r/a"},
    {"new s/r/a.scn s/m/b.scn; bless s; cp s c; rm c/m", "c", "r/a !m/b"},
    {"new s/r/a.scn s/m/b.scn v/p/c.scn; bless s v; mv s c; rm c/m", "c", "r/a !m/b"},
    {"new s/r/a.scn s/m/b.scn; bless s; rm s/m", "s/r", "r/a !m/b"},
    {"new s/r/a.scn s/p/c.scn s/m/x/b.scn; bless s; rm s/m", "s/r/a.scn s/p/c.scn", "r/a p/c !x/b"},
    {"new s/r/a.scn s/m/b.scn; bless s; mv s c", "c/r", "r/a"},
    {"new s/r/a.scn s/m/b.scn; bless s; mv s c; rm c/m", "c/r", "r/a !m/b"},
    {"new s/r/a.scn v/m/b.scn; bless s v; rm v", "s", "r/a !m/b"},

    /* Baselines of release 1.1. */
    {"new s/r/a.scn; old r/a", "s", "r/a"},
    {"new s/r/a.scn v/r/a.scn; old s/r/a v/r/a", "v/r/a.scn", "v/r/a"},
    {"new s/r/a.scn v/r/b.scn; old r/a", "v s", "v/r/b r/a"},
    {"new s/r/a.scn; old r/a m/b", "s", "r/a !m/b"},
    {"new s/r/a.scn; old r/a m/b; bless s", "s", "r/a !m/b"},
    {"new s/r/a.scn; old r/a m/b", "s/r", "r/a"},
    {"new s/r/a.scn v/m/b.scn; old r/a m/b; bless v", "s", "r/a"},
    {"new s/r/x/a.scn s/m/b.scn; old x/a m/b", "s/r", "x/a"},
    {"new s/r/a.scn v/b.scn; old r/a v/b", "s", "r/a"},
    {"new s/r/a.scn s/m/b.scn v/r/a.scn; old s/r/a m/b v/r/a", "v", "v/r/a"},

    /* Scenarios that have moved. */
    {"new s/r/a.scn; old tree/a", "s", "r/a !tree/a"},
    {"new s/r/a.scn; old tree/a tree/b; bless s", "s", "r/a !tree/b"},
    {"new s/r/a.scn s/m/b.scn; bless s; mv s/m s/n; bless s", "s", "n/b r/a"},
    {"new s/r/a.scn s/m/a.scn; bless s; rm s/m; bless s", "s", "r/a !m/a"},
};

static void bless(char **paths) {
  g_autoptr(selection_t) selection = selection_load(paths);
  g_autoptr(baseline_t) baseline = baseline_new("gate", selection);
  for (guint i = 0; i < selection->scenarios->len; i++) {
    const struct scenario *scenario = selection->scenarios->pdata[i];
    g_autoptr(GString) text = g_string_new(strrchr(scenario->path, '/') + 1);
    g_autofree char *path = baseline_path(baseline, scenario);
    assert_true(baseline_claim(baseline, scenario, NULL));
    g_free(baseline_follow_move(baseline, scenario, text));
    write_file(path, text->str);
  }
}

static void take_step(const char *step) {
  g_auto(GStrv) words = g_strsplit(step, " ", -1);
  int status = 0;
  if (g_str_equal(words[0], "bless")) bless(words + 1);
  if (g_str_equal(words[0], "mv")) status = rename(words[1], words[2]);
  if (g_str_equal(words[0], "rm")) remove_tree(words[1]);
  if (g_str_equal(words[0], "cp"))
    assert_true(g_spawn_sync(NULL, (char *[]){"cp", "-r", words[1], words[2], NULL}, NULL,
                             G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, &status, NULL));
  assert_int_equal(status, 0);
  for (char **word = words + 1; *word; word++) {
    g_autofree char *scenario = g_strconcat("report # ", *word, NULL);
    g_autofree char *outcome = g_strconcat("gate/", *word, ".outcome", NULL);
    g_autofree char *name = g_path_get_basename(outcome);
    g_strlcpy(strrchr(name, '.'), ".scn", sizeof ".scn");
    if (g_str_equal(words[0], "new")) write_file(*word, scenario);
    if (g_str_equal(words[0], "old")) write_file(outcome, name);
  }
}

/* "r/a" of text that starts with "gate/r/a.outcome". */
static void append_place(GString *found, const char *mark, const char *text) {
  text += strlen("gate/");
  g_string_append_printf(found, " %s%.*s", mark, (int)strcspn(text, "."), text);
}

static void check_row(const struct row *row) {
  g_auto(GStrv) steps = g_strsplit(row->steps, "; ", -1),
                paths = g_strsplit(row->selected, " ", -1);
  for (char **step = steps; *step; step++) take_step(*step);
  g_autoptr(selection_t) selection = selection_load(paths);
  g_autoptr(baseline_t) baseline = baseline_new("gate", selection);
  baseline_add_orphans(baseline, selection);
  g_autoptr(GString) found = g_string_new(NULL);
  for (guint i = 0; i < selection->scenarios->len; i++) {
    g_autofree char *path = baseline_path(baseline, selection->scenarios->pdata[i]);
    append_place(found, "", path);
  }
  for (guint i = 0; i < selection->orphans->len; i++)
    append_place(found, "!", selection->orphans->pdata[i]);
  if (!g_str_equal(found->str + 1, row->found))
    fail_msg("%s; select %s\nfound%s, expected %s", row->steps, row->selected, found->str,
             row->found);
}

TEST(each_row_of_the_table_holds) {
  for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
    assert_int_equal(g_mkdir_with_parents("row", 0777) | chdir("row"), 0);
    check_row(&rows[i]);
    assert_int_equal(chdir(".."), 0);
    remove_tree("row");
  }
}

TEST(an_orphan_with_another_text_is_not_moved) {
  take_step("new s/r/a.scn");
  write_file("gate/tree/a.outcome", "what an older build did");
  take_step("bless s");
  assert_true(g_file_test("gate/tree/a.outcome", G_FILE_TEST_EXISTS));
}

TEST(an_origin_names_no_path_of_the_machine) {
  take_step("new s/r/a.scn");
  take_step("bless s");
  g_autofree char *origin = NULL;
  assert_true(g_file_get_contents("gate/r/origin.txt", &origin, NULL, NULL));
  assert_string_equal(origin, "../s/r\n");
}

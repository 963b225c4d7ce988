#include "compare/print.h"
#include "test.h"

#include <stdint.h>

static const char transcript[] = "=== report detail\n"
                                 "Total: reserved=1040KB, committed=36KB\n"
                                 "\n"
                                 "-   Class (reserved=12KB, committed=12KB)\n"
                                 "      (malloc=5KB #1) (at peak)\n"
                                 "      (arena=7KB #2) (peak=9KB #3)\n"
                                 "      (  Metadata:   )\n"
                                 "      (    used=64KB)\n"
                                 "      (  Class space:)\n"
                                 "      (    used=32KB)\n"
                                 "\n"
                                 "-    Test (reserved=1028KB, committed=24KB)\n"
                                 "      (malloc=4KB #6) (at peak)\n"
                                 "      (mmap: reserved=1024KB, committed=20KB)\n"
                                 "\n"
                                 "[0x1000 - 0x2000] reserved 4KB for GC from\n"
                                 "    [0x10] inner+0x0\n"
                                 "    [0x20] outer+0x0\n"
                                 "\n"
                                 "[0x3000 - 0x5000] reserved 8KB for Code\n"
                                 "\n"
                                 "=== report summary.diff\n"
                                 "-  Symbol (reserved=30KB +2KB, committed=30KB)\n"
                                 "      (arena=30KB -6KB #8)\n";

static const char letters[CHANGE_KINDS] = {[CHANGE_VALUE] = 'V',
                                           [CHANGE_PRESENCE] = 'P',
                                           [CHANGE_MEANING] = 'M',
                                           [CHANGE_ORDER] = 'O',
                                           [CHANGE_WORDING] = 'W'};

/* Such as "V title\nW title\n". */
static char *describe(const char *old_text, const char *new_text) {
  g_autoptr(GString) old = g_string_new(old_text), new = g_string_new(new_text);
  g_autoptr(changes_t) changes = changes_new(true);
  changes_add(changes, "a.scn", old, new);
  changes_sort(changes);
  GString *text = g_string_new(NULL);
  for (guint i = 0; i < changes->groups->len; i++) {
    const struct change_group *group = changes->groups->pdata[i];
    g_string_append_printf(text, "%c %s\n", letters[group->kind], group->title->str);
  }
  return g_string_free(text, FALSE);
}

static void check_edits(const char *expected, const char *const *replacements) {
  g_autoptr(GString) edited = g_string_new(transcript);
  for (; *replacements; replacements += 2)
    assert_true(g_string_replace(edited, replacements[0], replacements[1], 0) > 0);
  g_autofree char *found = describe(transcript, edited->str);
  assert_string_equal(found, expected);
}

/* The changes expected after replacing each first string by the second. */
#define CHECK(expected, ...) check_edits(expected, (const char *const[]){__VA_ARGS__, NULL})
TEST(equal_text_has_no_change) { CHECK("", "Total", "Total"); }

TEST(a_new_word_is_one_group_across_lines) {
  CHECK("M \"committed\" became \"resident\"\n", "committed=", "resident=");
  CHECK("M \"at peak\" became \"highest so far\"\n", "at peak", "highest so far");
  CHECK("M \"Test\" became \"Trial\"\n", "Test", "Trial");
}

TEST(spacing_is_named_with_its_place) {
  CHECK("W blank added at the end of a line\n", "(at peak)", "(at peak) ");
  CHECK("W blank removed after \"]\"\n", "] inner", "]inner");
  CHECK("W spaces became a tab at the start of a line\n", "    [0x", "\t[0x");
  CHECK("W fewer blanks at the start of a line\n", "      (", " (");
  CHECK("W between lines, \"¶¶\" became \"¶·¶\"\n", "\n\n", "\n \n");
  CHECK("W between lines, \"¶\" became \"\"\n", "#8)\n", "#8)");
}

TEST(losing_or_gaining_layout_keeps_figures) {
  CHECK("W between lines, \"¶¶\" became \"¶\"\n", "\n\n", "\n");
  CHECK("W blank removed at the start of a line\n", "      (", "(");
  CHECK("W between lines, \"¶\" became \"¶¶\"\n", "\n      (", "\n\n      (");
}

TEST(a_line_cut_loose_from_its_category_is_no_call_site) {
  g_autofree char *found = describe("- GC 3\n  (malloc=3 tag=GC)\nSites:\n\n  (malloc=2 tag=GC)\n",
                                    "- GC 3\n(malloc=3 tag=GC)\nSites:\n\n  (malloc=2 tag=GC)\n");
  assert_string_equal(found, "W blank removed at the start of a line\n");
}

TEST(a_changed_figure_is_never_wording) {
  CHECK("V Test, mmap: committed\n", "committed=20KB", "committed=21KB");
  CHECK("V Test, mmap: committed\nM \"committed\" became \"resident\"\n", "committed=20KB",
        "committed=21KB", "committed=", "resident=");
  CHECK("V Class, malloc: malloc, malloc #\nM \"malloc=\" became \"heap\"\nM \"#\" became \"x\"\n",
        "(malloc=5KB #1)", "(heap 6KB x 2)");
  CHECK("V address range: address\n", "0x2000]", "0x2001]");
}

TEST(swapped_figures_changed) {
  CHECK("V Test, mmap: reserved, committed\n", "=1024KB, committed=20KB",
        "=20KB, committed=1024KB");
  CHECK("V Class, Metadata used: used\nV Class, Class space used: used\n", "=64KB", "=X", "=32KB",
        "=64KB", "=X", "=32KB");
  CHECK("V Class, malloc: malloc, malloc #\nV Test, malloc: malloc, malloc #\n", "5KB #1", "X",
        "4KB #6", "5KB #1", "X", "4KB #6");
}

static void check_value_first(const char *old, const char *new) {
  g_autoptr(GString) edited = g_string_new(transcript);
  assert_true(g_string_replace(edited, old, "\1", 0) > 0);
  g_string_replace(edited, new, old, 0);
  g_string_replace(edited, "\1", new, 0);
  g_autofree char *found = describe(transcript, edited->str);
  if (!g_str_has_prefix(found, "V")) fail_msg("'%s' for '%s' gave:\n%s", new, old, found);
}

TEST(swapped_labels_change_figures) {
  check_value_first("reserved=1024KB, committed=20KB", "committed=1024KB, reserved=20KB");
  check_value_first("reserved=1024KB, committed=20KB", "1024KB committed, 20KB reserved");
  check_value_first("reserved=1024KB, committed=20KB", "size=1024KB, reserved=20KB");
  check_value_first("(malloc=5KB", "(arena=5KB");
  check_value_first("(malloc=4KB", "(arena=4KB");
  check_value_first("(  Metadata:   )", "(  Class space:)");
  check_value_first("-   Class (", "-    Test (");
  check_value_first("Test (", "Module (");
  check_value_first("for GC", "for Compiler");
  check_value_first("[0x10] inner", "[0x20] outer");
}

TEST(values_that_reports_only_imply_count_too) {
  check_value_first("#6) (at peak)", "#6) (peak=8KB #7)");
  check_value_first("(peak=9KB #3)", "(at peak)");
  check_value_first("committed=30KB)", "committed=30KB +1KB)");
  check_value_first("30KB +2KB", "30KB");
  check_value_first("reserved 4KB", "reserved and committed 4KB");
}

TEST(a_unit_is_part_of_the_value) {
  check_value_first("=20KB", "=20MB");
  check_value_first("=20KB", "=20");
  check_value_first("-6KB", "+6KB");
  check_value_first("+2KB", "2KB");
  CHECK("W \"NKB\" became \"N KiB\" for the same value\n", "=20KB", "=20 KiB");
  CHECK("W \"NKB\" became \"NMB\" for the same value\n", "1024KB", "1MB");
  CHECK("W \"NKB\" became \"N,NKB\" for the same value\n", "1024KB", "1,024KB");
  CHECK("W \"NKB\" became \"N.NMB\" for the same value\n", "=64KB", "=0.0625MB");
  CHECK("M \"±NKB\" became \"±N\"\n", "-6KB", "-6");
  CHECK("W hex of 4 digits became hex of 6 digits for the same value\n", "0x3000", "0x003000");
}

TEST(an_added_figure_shifts_no_other) {
  CHECK("P \"average=N\" added\n", "4KB #6", "4KB average=1KB #6");
  CHECK("P \"spare=N,\" added\n", "1024KB, ", "1024KB, spare=20KB, ");
  CHECK("P \"(peak=N #N)\" removed\n", " (peak=9KB #3)", "");
  CHECK("W \"tag=TAG\" added\n", "4KB #6", "4KB tag=Test #6");
}

TEST(lines_come_and_go) {
  CHECK("P line removed: \"(malloc=N #N) (at peak)\"\n", "      (malloc=4KB #6) (at peak)\n", "");
  CHECK("P line added: \"Map:\"\n", "[0x1000", "Map:\n[0x1000");
  CHECK("W line added: \"----\"\n", "[0x1000", "----\n[0x1000");
  CHECK("P line removed: a stack frame\n", "    [0x20] outer+0x0\n", "");
  CHECK("P a whole report removed\nP a whole report added\n", "summary.diff", "detail.diff");
}

TEST(a_reply_in_place_of_a_report_is_one_change) {
  g_autofree char *found = describe("=== report\nIncorrect scale value: 1\n",
                                    "=== report\n\nNMT:\n\nTotal: 1\n- GC 1\n");
  assert_string_equal(found, "P a report in place of a one-line reply\n");
}

TEST(a_line_that_moves_to_another_category_is_refused) {
  CHECK(
      "P line removed: \"(arena=N #N) (peak=N #N)\"\nP line added: \"(arena=N #N) (peak=N #N)\"\n",
      "      (arena=7KB #2) (peak=9KB #3)\n", "", "=20KB)\n",
      "=20KB)\n      (arena=7KB #2) (peak=9KB #3)\n");
}

TEST(a_split_line_keeps_its_figures) {
  CHECK("W lines were joined, split or rearranged\nW \"(peak=N #N)\" got a line of its own\n",
        " (peak=9KB", "\n      (peak=9KB");
  check_value_first(" (peak=9KB", "\n      (peak=8KB");
}

TEST(frames_joined_on_a_line_are_one_change) {
  CHECK("W stack frames were joined on one line\n", "+0x0\n    [", "+0x0[");
  CHECK("V address range: address\nW stack frames were joined on one line\n", "+0x0\n    [0x20",
        "+0x0  [0x21");
}

/* Region `odd` has another size. */
static char *long_report(bool is_reversed, int odd) {
  enum { REGIONS = 1000 };
  GString *text = g_string_new("=== report detail\nVirtual memory map:\n");
  for (int i = 0; i < REGIONS; i++) {
    int region = is_reversed ? REGIONS - i : i + 1;
    g_string_append_printf(text,
                           "\n[0x%x000 - 0x%xfff] reserved %dKB for GC from\n    [0x10]%sf+0x0\n",
                           region, region, region == odd ? 5 : 4, is_reversed ? "" : " ");
  }
  return g_string_free(g_string_append(text, "\nDetails:\n"), FALSE);
}

TEST(a_long_report_gives_the_same_groups_as_a_short_one) {
  g_autofree char *old = long_report(false, 0), *new = long_report(true, 700);
  g_autofree char *found = describe(old, new);
  assert_string_equal(found, "V address range: reserved\nO address ranges stand in another order\n"
                             "W blank removed after \"]\"\n");
  g_autoptr(GString) longer = g_string_new(old);
  g_string_replace(longer, "\n[0x200000 ", "\n[0x1 - 0x2] reserved 0KB for GC\n\n[0x200000 ", 1);
  g_autofree char *added = describe(old, longer->str), *removed = describe(longer->str, old);
  assert_string_equal(added, "P line added: \"[ADDRESS - ADDRESS] reserved N for TAG\"\n");
  assert_string_equal(removed, "P line removed: \"[ADDRESS - ADDRESS] reserved N for TAG\"\n");
}

TEST(order_is_a_kind_of_its_own) {
  CHECK("O \"(mmap: reserved=N, committed=N)\" became \"(mmap: committed=N, reserved=N)\"\n",
        "reserved=1024KB, committed=20KB", "committed=20KB, reserved=1024KB");
  CHECK("O line moved: \"(malloc=N #N) (at peak)\"\n", "      (malloc=4KB #6) (at peak)\n", "",
        "=20KB)\n", "=20KB)\n      (malloc=4KB #6) (at peak)\n");
  CHECK("O address ranges stand in another order\n", "[0x3000 - 0x5000] reserved 8KB for Code\n\n",
        "", "[0x1000", "[0x3000 - 0x5000] reserved 8KB for Code\n\n[0x1000");
  g_autofree char *found = describe("=== a\n1\n=== b\n2\n", "=== b\n2\n=== a\n1\n");
  assert_string_equal(found, "M reports stand in another order\n");
}

TEST(text_that_is_no_transcript_still_differs) {
  g_autofree char *bytes = describe("\xff\n", "\xfe\n"), *bare = describe("a 1\n", "a 2\n");
  assert_string_equal(bytes, "M bytes that are not UTF-8 text differ\n");
  assert_string_equal(bare, "V a: a\n");
}

static GString *capture(const char *name) {
  g_autofree char *path = g_strconcat(TEST_DATA "/reports/", name, NULL), *text = NULL;
  assert_true(g_file_get_contents(path, &text, NULL, NULL));
  return g_string_new(strchr(text, '\n') + 1);
}

TEST(no_digit_of_a_real_report_can_change_under_new_wording) {
  g_autoptr(GString) old = capture("25-summary.diff.txt");
  g_autoptr(GString) new = g_string_new(old->str);
  static const char *const words[] = {
      "reserved=", "res ", "committed=", "in use: ", "(malloc=", "[heap ", " #", " n="};
  for (size_t i = 0; i < G_N_ELEMENTS(words); i += 2)
    g_string_replace(new, words[i], words[i + 1], 0);
  g_autofree char *reworded = describe(old->str, new->str);
  assert_int_equal(*reworded, 'M');
  for (char *at = new->str; *at; at++) {
    if (!g_ascii_isdigit(*at) || g_ascii_isdigit(at[1])) continue;
    *at ^= 1;
    g_autofree char *found = describe(old->str, new->str);
    if (!g_str_has_prefix(found, "V")) fail_msg("missed before '%.40s'", at);
    *at ^= 1;
  }
}

TEST(the_page_escapes_all_text) {
  g_autoptr(GString) old = g_string_new("=== pp <h>\n<b>&\t1 \n");
  g_autoptr(GString) new = g_string_new("=== pp <h>\n<u>&\t2\n\n");
  g_autoptr(changes_t) changes = changes_new(true);
  changes_add(changes, "<script>.scn", old, new);
  changes_sort(changes);
  g_autoptr(GString) page = changes_as_html(changes, (const char *const[]){"<old>", "<new>"});
  static const char *const raw[] = {"<h>", "<b>", "<u>", "<script", "<old>", "<new>"};
  for (size_t i = 0; i < G_N_ELEMENTS(raw); i++) assert_null(strstr(page->str, raw[i]));
  assert_non_null(strstr(page->str, "&lt;script&gt;.scn"));
  assert_non_null(strstr(page->str, "<mark class=value>2</mark>"));
}

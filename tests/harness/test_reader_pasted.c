/* Reports as people paste them: whole ones among other text, and ones that were cut. */
#include "reader_cases.h"

#define HEAP "- Java Heap (reserved=8192KB, committed=2048KB)\n"
#define HEAP_LINES HEAP "  (mmap: reserved=8192KB, committed=2048KB)\n\n"
#define OTHER "- Other (reserved=900KB, committed=900KB)\n  (malloc=900KB #9)\n\n"
#define TOTAL "Total: reserved=9092KB, committed=2948KB\n"
#define WHOLE TOTAL HEAP_LINES OTHER

static GPtrArray *read_with(const char *text, struct read_options options, GError **error) {
  g_autoptr(GString) copy = g_string_new(text);
  return read_reports("r", copy, options, error);
}

static struct reading *read_partial(const char *text) {
  g_autoptr(GPtrArray) readings = read_with(text, (struct read_options){.partial = true}, NULL);
  return readings ? g_ptr_array_steal_index(readings, 0) : NULL;
}

static void check_same(const char *text, const char *clean, size_t profile, const char *how) {
  g_autoptr(GError) error = NULL;
  g_autoptr(reading_t) reading = read_copy(text, &error);
  if (!reading) fail_msg("%s, %s: %s", builds[profile], how, error->message);
  g_autofree char *printed = converted(text, nmt_profile_at(profile));
  g_autofree char *expected = converted(clean, nmt_profile_at(profile));
  if (!g_str_equal(printed, expected)) fail_msg("%s differs after %s", builds[profile], how);
}

static void check_pastes(const char *text, size_t profile, size_t kind G_GNUC_UNUSED) {
  static const char *const pastes[][2] = {
      {"^-", " "},
      {"^- +", "* "},
      {"^- +", "• "},
      {"^-", "--> "},
      {"^- |#", "\\\\\\0"},
      {"^(- +)(.*?) \\(", "\\1**\\2** ("},
      {"committed=\\d+.B", "`\\0`"},
      {"^.+\\S.*$", "\\0   <--- was committed=1KB"},
      {"\\) ?$", ") ← 堆"},
      {"\\) ?$", ") grows (slowly)"},
      {"^(- .*|Total.*)$", "\\0 <1>"},
      {"^.*$", "{\"log\":\"\\0\\\\n\",\"stream\":\"stdout\"}"},
      {"^.*$", "  \"\\0\","},
      {"^.*$", "| 10:00:00 | \\0 | web |"},
      {"\n", "\\\\n"},
      {"\n", "#012"},
      {"\n", "<br/>"},
      {"^( *)(.*)$", "<span class=\"line\">&gt;&nbsp;\\2</span>"},
      {"^", "Dec 31 23:59:59 host java[7]: "},
      {"^.*\\S.*\n", "\\g<0>2024-05-01 10:00:00 INFO served /health\n"},
      {", committed", ",\ncommitted"},
      {" (\\(peak|\\(at peak|from$)", "\n\\1"},
      {"^(\\[0x\\w+\\] ?[^,\n]*,) ", "\\1\n"},
      {"(committed=\\d)(\\d+.B\\))", "\\1\n\\2"},
      {"\\z", "\nIt was:\n" OTHER},
      {"\\z", "```\n...\n```\n[0x10] f+0x1\n (malloc=1KB +1KB #1)\n"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(pastes); i++) {
    g_autofree char *pasted = replaced(text, pastes[i][0], pastes[i][1]);
    check_same(pasted, text, profile, pastes[i][1]);
  }
}

TEST(a_paste_changes_nothing) { for_each_capture(check_pastes); }

static void check_summary_pastes(const char *text, size_t profile, size_t kind) {
  static const char *const pastes[][2] = {
      {"\\s+", " "},
      {"^- ", "Here comes a category:\n- "},
      {"^- ", "```\nNext:\n```\n- "},
      {"^ +\\(.*\n", "\\0which is fine\n"},
      {"\\z", "\n- I think Other (reserved=900KB, committed=900KB) is large\n"},
      {"\\z", "\n(malloc is the one that grows)\n"},
      {"\\z", "\nOne line:\n\n (arena=500KB #1)\n"},
      {"\\z", "\nThe map has:\nVirtual memory map:\n[0x0 - 0x400] reserved 1KB for GC\n...\n"},
      {"\\z", "..."},
      {"\\z", "\nDetails:\nLinux, 4 cores\n"},
      {"^- ", "Note its committed=5KB.\n- "},
      {"^Total.*", "\\0总内存"},
  };
  if (kind != NMT_REPORT_SUMMARY && kind != NMT_REPORT_SUMMARY_DIFF) return;
  for (size_t i = 0; i < G_N_ELEMENTS(pastes); i++) {
    g_autofree char *pasted = replaced(text, pastes[i][0], pastes[i][1]);
    check_same(pasted, text, profile, pastes[i][1]);
  }
}

TEST(sums_vouch_for_a_summary_among_prose) { for_each_capture(check_summary_pastes); }

TEST(remarks_above_the_total_leave_the_dialect) {
  g_autoptr(GString) text = capture("17", "summary");
  g_autofree char *annotated = replaced(text->str, "^(Native|\\(Omit).*", "\\0 <- see");
  g_autoptr(reading_t) reading = must_read(annotated);
  assert_true(find_dialect(reading).is_exact);
  assert_int_equal(reading->first_line, 3);
}

TEST(mail_is_decoded) {
  check_same("> Total: reserved=3D9092KB, committed=3D29=\n48KB=20\n"
             "> - Java Heap (reserved=3D8192KB,\n> committed=3D2048KB)\n"
             "Is that -Xmx?\n"
             ">=C2=A0(mmap: reserved=3D8192KB, committed=3D2048KB)\n"
             "> - Other\n(reserved=3D900KB, committed=3D900KB)\n> (malloc=3D900KB #9)\n-- \nAnn\n",
             WHOLE, 0, "mail");
}

TEST(a_prefix_may_hold_an_id_and_cross_midnight) {
  check_same("Dec 31 9f3a " TOTAL "Jan 1 c07e " HEAP "Jan 1 77aa (mmap: reserved=8192KB, "
             "committed=2048KB)\n" OTHER,
             WHOLE, 0, "midnight");
  check_same("log:4:" TOTAL "log-5-" HEAP_LINES OTHER, WHOLE, 0, "grep");
  check_same("9" TOTAL "10" HEAP_LINES OTHER, WHOLE, 0, "numbering");
  check_same("Total: reserved=1KB, committed=1KB\nis old. Now:\n" WHOLE, WHOLE, 0, "a quotation");
}

TEST(what_may_be_a_figure_is_no_remark) {
  check_error(TOTAL HEAP_LINES "- Other (reserved=900KB, committed=900KB)\n(malloc=900KB #9) (at\n",
              "r:6:22: the line is truncated");
  check_error(TOTAL "- Java Heap (reserved=8192KB, committed=2048KB) | committed=9KB\n" OTHER,
              "r:2:49: no release prints '| committed=9KB'");
  check_error("Total: reserved=9092, committed=2,948\n", "r:1:34: no release prints ',948'");
  check_error("Total: reserved=1KB, committed=1KB   Total: reserved=2KB, committed=2KB\n",
              "r:1:1: two reports share this line");
}

TEST(an_excerpt_does_not_complete_a_report) {
  g_autoptr(reading_t) fenced =
      read_partial(TOTAL HEAP_LINES "```\nBefore:\n```\n- Other (reserved=5KB, committed=5KB)\n");
  assert_int_equal(fenced->row_lines->len, 3);
  g_autoptr(reading_t) too_large =
      read_partial(TOTAL HEAP_LINES "Later:\n- Other (reserved=5000KB, committed=5000KB)\n");
  assert_int_equal(too_large->row_lines->len, 3);
}

TEST(a_line_after_an_elision_goes_to_no_category) {
  g_autoptr(reading_t) reading = read_partial(TOTAL HEAP "[snip]\n (malloc=7KB #1)\n" OTHER);
  assert_int_equal(nmt_report_row(reading->report, 2)->kind, NMT_ROW_CATEGORY);
  assert_int_equal(g_array_index(reading->gaps, struct gap, 0).line, 3);
}

/* Each row as text with its frames, under the heading that it belongs to. */
static GPtrArray *facts_of(const nmt_report *report, bool with_frames) {
  GPtrArray *facts = g_ptr_array_new_with_free_func(g_free);
  uint64_t region = 0;
  const nmt_row *row = NULL;
  for (size_t i = 0; (row = nmt_report_row(report, i)); i++) {
    if (row->kind == NMT_ROW_REGION) region = amount_of(report, i, NMT_FIELD_START);
    const nmt_frame *frame = with_frames ? nmt_report_frame(report, i, 0) : NULL;
    for (nmt_field field = 0; field <= NMT_FIELD_ALL_COMMITTED; field++) {
      const nmt_value *value = nmt_report_value(report, i, field);
      if (!value) continue;
      g_ptr_array_add(
          facts, g_strdup_printf("row %d '%s' in %lx: field %d is %lu %+ld at %s", row->kind,
                                 row->title, row->kind == NMT_ROW_COMMITTED ? region : 0, field,
                                 value->amount, value->change, frame ? frame->symbol : ""));
    }
  }
  return facts;
}

static GHashTable *true_facts(const char *text) {
  GHashTable *facts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(reading_t) reading = must_read(text);
  for (int with_frames = 0; with_frames < 2; with_frames++) {
    g_autoptr(GPtrArray) list = facts_of(reading->report, with_frames);
    for (guint i = 0; i < list->len; i++) g_hash_table_add(facts, g_strdup(list->pdata[i]));
  }
  return facts;
}

/* Returns how many figures were read. */
static guint check_no_misread(const char *piece, GHashTable *truth, bool with_frames) {
  g_autoptr(reading_t) reading = read_partial(piece);
  if (!reading) return 0;
  g_autoptr(GError) error = NULL;
  g_autoptr(reading_t) whole = read_copy(piece, &error);
  assert_int_equal(reading_is_incomplete(reading), !whole);
  if (error) assert_non_null(strstr(error->message, "--partial"));
  g_autoptr(GPtrArray) facts = facts_of(reading->report, with_frames);
  for (guint i = 0; i < facts->len; i++)
    if (!g_hash_table_contains(truth, facts->pdata[i]))
      fail_msg("misread %s in:\n%s", (char *)facts->pdata[i], piece);
  return facts->len;
}

static void check_pieces(const char *text, size_t profile G_GNUC_UNUSED,
                         size_t kind G_GNUC_UNUSED) {
  enum { TRIALS = 25 };
  g_autoptr(GHashTable) truth = true_facts(text);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  guint figures = 0;
  for (int trial = 0; trial < TRIALS; trial++) {
    int length = (int)strlen(text), cut = g_rand_int_range(random, 0, length);
    g_autofree char *start = g_strndup(text, (gsize)cut);
    figures += check_no_misread(start, truth, true);
    const char *line = strchr(text + cut, '\n') + 1;
    figures += check_no_misread(line, truth, false);
    const char *later = strchr(text + g_rand_int_range(random, cut, length), '\n') + 1;
    g_autofree char *shortened = g_strdup_printf("%.*s...\n%s", (int)(line - text), text, later);
    figures += check_no_misread(shortened, truth, false);
  }
  assert_true(figures > TRIALS * 50);
}

TEST(no_piece_of_a_report_is_misread) { for_each_capture(check_pieces); }

TEST(a_diff_that_ends_in_dots_was_cut) {
  g_autoptr(GString) text = capture("17", "detail.diff");
  check_error(g_string_append(text, "... 200 more lines\n")->str,
              "r:191:1: the report was cut here");
}

#define RACED(blocks)                                                                              \
  "1:\nTotal: reserved=70MB, committed=60MB\nmalloc: 50MB #" blocks "\n"                           \
  "mmap: reserved=20MB, committed=10MB\n"                                                          \
  "- Metaspace (reserved=20MB, committed=10MB)\n(mmap: reserved=20MB, committed=10MB)\n"

TEST(a_few_large_blocks_in_the_total_alone_are_a_race) {
  g_autoptr(reading_t) reading = must_read(RACED("2"));
  assert_non_null(strstr(reading->notes->pdata[0], "JDK-8298992"));
  check_error(
      RACED("250000"),
      "r:6:1: the report is truncated after this line: 50MB of the total is in no category, "
      "unless a busy JVM counted blocks in its total alone (JDK-8298992); --partial");
}

TEST(jdk7_has_details_and_diffs_of_its_own) {
  g_autoptr(reading_t) detail =
      must_read("Total:  reserved=72KB,  committed=12KB\n \n- GC (reserved=72KB, committed=12KB)\n"
                "(malloc=8KB, #2)\n(mmap: reserved=64KB, committed=4KB)\nVirtual memory map:\n"
                "[0x10000 - 0x20000] reserved 64KB for GC\n\t\tfrom [Table::make(int)+0x2a]\n"
                "\t[0x10000 - 0x11000] committed 4KB from [Table::grow()+0x1]\nDetails:\n"
                "[0x4000]      (malloc=8KB #2)\n[0x5000] Table::make(int)+0x2a\n"
                "(mmap: reserved=64KB, committed=4KB)\n");
  assert_true(detail->is_jdk7);
  assert_int_equal(nmt_report_get_kind(detail->report), NMT_REPORT_DETAIL);
  assert_string_equal(nmt_report_frame(detail->report, 4, 0)->symbol, "Table::make(int)+0x2a");
  assert_string_equal(nmt_report_frame(detail->report, 5, 0)->symbol, "Table::grow()+0x1");
  assert_int_equal(amount_of(detail->report, 6, NMT_FIELD_SIZE), 8);
  assert_int_equal(nmt_report_row(detail->report, 7)->kind, NMT_ROW_MMAP_SITE);

  g_autoptr(reading_t) diff =
      must_read("1:\nTotal:  reserved=908KB  +0KB, committed=908KB +0KB\n"
                "- Thread (reserved=8KB, committed=8KB)\n(thread #1)\n"
                "(stack: reserved=900KB, committed=900KB)\n(malloc=8KB, #2 +1)\n");
  assert_int_equal(nmt_report_get_kind(diff->report), NMT_REPORT_SUMMARY_DIFF);
  assert_int_equal(diff->notes->len, 0);
}

TEST(each_report_of_a_log_has_its_place) {
  g_autoptr(GPtrArray) readings =
      read_with(OTHER "[12.500s] " WHOLE "Total: reserved=1KB, committed=1KB was the start\n"
                      "a\nb\nSat Dec 26 19:09:52 UTC 2026\n77:\nNative Memory Tracking:\n" WHOLE,
                (struct read_options){.all = true}, NULL);
  assert_int_equal(readings->len, 2);
  const struct reading *first = readings->pdata[0], *second = readings->pdata[1];
  assert_string_equal(first->time, "12.500s");
  assert_non_null(strstr(first->notes->pdata[0], "r:1:1: note: this line seems to be of a report"));
  assert_non_null(strstr(first->notes->pdata[1], "r:11:1: note: this Total line stands alone"));
  assert_string_equal(second->time, "Dec 26 19:09:52");
  assert_int_equal(second->pid, 77);
  assert_int_equal(second->first_line, 16);
}

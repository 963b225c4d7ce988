#include "reader_cases.h"

static void check_edit(const char *kind, const char *pattern, const char *replacement,
                       const char *expected) {
  g_autoptr(GString) text = capture("25", kind);
  g_autofree char *edited = replaced(text->str, pattern, replacement);
  check_error(edited, expected);
}

static void check_round_trip(const char *text, size_t profile, size_t kind) {
  g_autofree char *printed = converted(text, nmt_profile_at(profile));
  assert_string_equal(printed, strchr(text, '\n') + 1);
  g_autoptr(reading_t) reading = must_read(text);
  assert_int_equal(nmt_report_get_kind(reading->report), kind);
  assert_int_equal(reading->notes->len, 0);
  struct dialect dialect = find_dialect(reading);
  assert_true(dialect.is_exact);
  /* JDK 26, 27 and 28 print alike, as a later release may, of which there is no capture. */
  unsigned mainline = 7U << 5, own = 1U << profile;
  assert_int_equal(dialect.profiles & 0xff, own & mainline ? mainline : own);
}

TEST(captures_come_back_byte_for_byte) { for_each_capture(check_round_trip); }

static void check_conversions(const char *text, size_t own G_GNUC_UNUSED, size_t kind) {
  for (size_t i = 0; nmt_profile_at(i); i++) {
    g_autofree char *fixture = converted(text, nmt_profile_at(i));
    g_autofree char *again = converted(fixture, nmt_profile_at(i));
    assert_string_equal(again, fixture);
    g_autoptr(reading_t) reading = must_read(fixture);
    assert_int_equal(nmt_report_get_kind(reading->report), kind);
  }
}

TEST(a_fixture_for_another_release_can_be_read) { for_each_capture(check_conversions); }

static void check_manglings(const char *text, size_t profile, size_t kind G_GNUC_UNUSED) {
  static const char *const manglings[][2] = {
      {"\n", "\r\n"},
      {"\n", "\n\n"},
      {" - ", " \u2013 "},
      {"(reserved|Total)", "\033[01;31m\033[K\\1\033[m"},
      {" +$", ""},
      {"\t", "    "},
      {" {8}", "\t"},
      {"^ +", ""},
      {" +", " "},
      {"  ", "\u00a0 "},
      {"^", "    "},
      {"^", "> "},
      {"^(.?)", "> > \\1"},
      {"^ *$|^(.+)", ">\\1"},
      {"\\s+\\z", ""},
      {"^ *\n", ""},
      {"\\.(\\d\\d%)", ",\\1"},
      {"\\A\\d+:\n", ""},
      {"\\A[^T]*Tracking:\\s*(\\(Om.*)?", ""},
      {"\\A((?s).*)", "Total: reserved=1KB is odd. Native Memory Tracking:\n```\n\\1```\n- Ann\n"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(manglings); i++) {
    g_autofree char *mangled = replaced(text, manglings[i][0], manglings[i][1]);
    g_autofree char *printed = converted(mangled, nmt_profile_at(profile));
    if (!g_str_equal(printed, strchr(text, '\n') + 1))
      fail_msg("%s-%s differs after mangling %zu", builds[profile], kinds[kind], i);
  }
}

TEST(a_ticket_changes_nothing) { for_each_capture(check_manglings); }

TEST(a_log_prefix_may_count_up) {
  g_autoptr(GString) text = capture("17", "detail-MB");
  g_autoptr(GString) log = g_string_new("[1.0s] app | started\n");
  g_auto(GStrv) lines = g_strsplit(text->str, "\n", 0);
  for (int i = 0; lines[i]; i++)
    g_string_append_printf(log, "[%4d.5s] app | %s\n", i * 7, lines[i]);
  g_autofree char *printed = converted(log->str, nmt_profile_find("jdk17"));
  assert_string_equal(printed, strchr(text->str, '\n') + 1);
}

TEST(other_text_is_owned_up_to) {
  g_autoptr(GString) text = capture("21.0.10", "hs_err-nmt");
  g_autofree char *twice = g_strconcat(text->str, text->str, NULL);
  g_autoptr(reading_t) reading = must_read(twice);
  assert_int_equal(reading->notes->len, 2);
  assert_string_equal(reading->notes->pdata[0], "r:6:1: note: read the report in lines 6 to 94; "
                                                "the text before and after it is not part of it");
  assert_string_equal(
      reading->notes->pdata[1],
      "r:109:1: note: another report starts here, and was not read; --all reads every one");
}

/* A cut may pass only if it takes no more than rounding can hide: 14 units. */
static void check_cuts(const char *text, size_t profile, size_t kind) {
  if (kind == NMT_REPORT_DETAIL_DIFF) return; /* nothing adds up to the sites of a diff */
  g_autoptr(GRegex) large = g_regex_new("reserved=\\d{3}", 0, 0, NULL);
  for (size_t length = 0; text[length]; length += kind == NMT_REPORT_DETAIL ? 97 : 7) {
    if (!g_regex_match(large, text + length, 0, NULL)) break;
    g_autofree char *start = g_strndup(text, length);
    g_autoptr(GError) error = NULL;
    g_autoptr(reading_t) reading = read_copy(start, &error);
    bool is_whole_summary = reading && kind == NMT_REPORT_DETAIL &&
                            nmt_report_get_kind(reading->report) == NMT_REPORT_SUMMARY;
    if (reading && !is_whole_summary)
      fail_msg("%s-%s passed, cut at byte %zu", builds[profile], kinds[kind], length);
  }
}

TEST(a_cut_is_noticed) { for_each_capture(check_cuts); }

#define CUT "the report is truncated after this line: "

TEST(a_cut_names_its_line) {
  check_edit("summary", "(?s)Total.*", "", "r:3:1: the report that starts here is truncated");
  check_edit("summary", "(?s) +mmap:  .*", "", "r:8:1: " CUT "it lacks its total of mmap");
  check_edit("summary", "(?s)^- +Class.*", "", "r:12:1: " CUT);
  check_edit("summary", "(?s)(Class \\(res).*", "\\1", "r:14:33: the line is truncated");
  check_edit("summary", "(?s) +\\( +used.*", "",
             "r:20:1: " CUT "it lacks the rest of its metaspace");
  check_edit("summary", "(?s) +\\(stack.*", "",
             "r:29:1: " CUT "it lacks the line for the threads'");
  check_edit("detail-MB", "(?s)Details:.*", "", "r:");
  check_edit("detail.diff", "(?s)(\\+0x\\w+\n).*", "\\1", "r:");
}

TEST(a_damaged_line_is_named) {
  check_edit("summary", "classes #", "klasses #", "r:15:30: no release prints 'klasses #");
  check_edit("summary",
             "=2097152KB, committed=", "=2097152MB, committed=", "r:11:46: no release prints 'MB");
  check_edit("summary", "Total: reserved=", "Total: reserved=99999999999999999",
             "r:7:17: no release");
  check_edit("detail.diff", "^\\[0x.*\n(?=\\[0x)", "\\0GC(3) Pause Young\n",
             "r:93:1: no release prints 'GC(3)");
  check_edit("summary", "^- +Code .*\n", "", "r:34:29: '(malloc=");
  check_edit("summary", "Java Heap", "Java\033Heap", "r:11:23: byte 0x1b is not printable");
  check_edit("summary", "(\\(classes #\\d+)", "\\1 +1", "r:15:29: '(classes #");
  check_edit("detail-MB", " from$", " from here", "r:");
  check_error("1:\nNo baseline for comparison\n", "r:2:1: this is the JVM's reply 'No baseline");
  check_error("", "r:1:1: no NMT report here");
  check_error("\xff\xfeN", "r:1:1: the file is not UTF-8");
}

TEST(a_gap_that_no_cut_explains_is_a_note) {
  g_autoptr(GString) text = capture("25", "summary");
  g_autofree char *edited = replaced(text->str, "^.*tag=GC #.*\n", "");
  g_autoptr(reading_t) reading = must_read(edited);
  assert_int_equal(reading->notes->len, 1);
  assert_non_null(strstr(reading->notes->pdata[0], "KB of the category is on none of its lines"));
}

TEST(an_unknown_category_keeps_its_place) {
  g_autoptr(GString) text = capture("25", "detail.diff");
  g_autofree char *edited = replaced(text->str, "(  |=)Other\\b", "\\1N (x)");
  g_autofree char *printed = converted(edited, nmt_profile_find("jdk25"));
  assert_string_equal(printed, strchr(edited, '\n') + 1);
}

static void check_unchanged_diff(const char *text, size_t profile, size_t kind) {
  if (kind != NMT_REPORT_SUMMARY_DIFF) return;
  g_autofree char *unchanged = replaced(text, " [-+]\\d+(KB)?", "");
  g_autofree char *printed = converted(unchanged, nmt_profile_at(profile));
  assert_string_equal(printed, strchr(unchanged, '\n') + 1);
}

TEST(a_diff_without_changes_is_still_a_diff) { for_each_capture(check_unchanged_diff); }

TEST(builds_between_the_profiles_are_read) {
  g_autoptr(GString) stray_letter = capture("21.0.2", "summary.diff-shrunk");
  g_autofree char *mended = converted(stray_letter->str, nmt_profile_find("jdk21"));
  assert_non_null(strstr(stray_letter->str, " -6d #"));
  assert_non_null(strstr(mended, " -6KB #"));

  g_autoptr(GString) joined_frames = capture("24", "detail-MB");
  g_autofree char *parted = converted(joined_frames->str, nmt_profile_find("jdk25"));
  assert_true(g_regex_match_simple("0x\\w+\\[0x", joined_frames->str, 0, 0));
  assert_false(g_regex_match_simple("0x\\w+\\[0x", parted, 0, 0));
  g_autoptr(reading_t) reading = must_read(joined_frames->str);
  assert_false(find_dialect(reading).is_exact);
  assert_int_equal(find_dialect(reading).odd_line, 8);
}

TEST(bytes_become_kilobytes_for_a_release_without_them) {
  g_autofree char *printed = converted("Total: reserved=1636, committed=1636\n"
                                       "- GC (reserved=1536, committed=1536)\n (malloc=1536 #1)\n"
                                       "- Test (reserved=100, committed=100)\n (malloc=100 #1)\n"
                                       "Virtual memory map:\nDetails:\n"
                                       "[0x1]\n (malloc=1536 type=GC #1)\n"
                                       "[0x2]\n (malloc=100 type=Test #1)\n",
                                       nmt_profile_find("jdk8"));
  assert_non_null(strstr(printed, "GC (reserved=2KB, committed=2KB)"));
  assert_non_null(strstr(printed, "(malloc=2KB type=GC #1)"));
  assert_null(strstr(printed, "Test"));
}

TEST(what_the_source_lacks_is_not_invented) {
  g_autoptr(GString) text = capture("8", "summary");
  g_autofree char *printed = converted(text->str, nmt_profile_find("jdk25"));
  static const char *const absent[] = {"peak", "malloc:", "instance", "Metadata", "readonly"};
  for (size_t i = 0; i < G_N_ELEMENTS(absent); i++) assert_null(strstr(printed, absent[i]));
  assert_non_null(strstr(printed, " tag=Arena Chunk)\n"));
}

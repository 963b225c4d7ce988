#include "compare/gist.h"
#include "compare/print.h"
#include "test.h"

#include <stdint.h>

#define CLASS                                                                                      \
  "-   Class (reserved=12KB, committed=12KB)\n"                                                    \
  "      (classes #5)\n"                                                                           \
  "      (  instance classes #3, array classes #2)\n"                                              \
  "      (malloc=5KB #1) (at peak)\n"                                                              \
  "      (arena=7KB #2) (peak=9KB #3)\n"                                                           \
  "      (  Metadata:   )\n"                                                                       \
  "      (    used=64KB)\n"                                                                        \
  "      (    free=0KB)\n"                                                                         \
  "      (    waste=8KB =12.50%)\n"                                                                \
  "      (  Class space:)\n"                                                                       \
  "      (    used=32KB)\n\n"
#define COMMIT "\t[0x1000 - 0x1400] committed 1KB from\n      [0x30] touch+0x0\n\n"
#define GC_REGION                                                                                  \
  "[0x1000 - 0x2000] reserved 4KB for GC from\n"                                                   \
  "    [0x10] inner+0x0\n"                                                                         \
  "    [0x20] Table::operator()+0x0\n\n" COMMIT
#define CODE_REGION "[0x3000 - 0x5000] reserved 8KB for Code\n\n"
#define FIRST_SITE "[0x40] first+0x0 in libjli.so\n      (malloc=2KB type=Class #1)\n\n"
#define SECOND_SITE "[0x50] type+0x0\n      (malloc=2KB type=Class #1)\n\n"

static const char golden[] =
    "=== report detail\n\nNative Memory Tracking:\n\n"
    "Total: reserved=1040KB, committed=36KB\n\n" CLASS
    "-    Synchronizer (reserved=1028KB, committed=24KB)\n"
    "      (thread #2)\n"
    "      (mmap: reserved=1024KB, committed=20KB)\n\n"
    "Virtual memory map:\n\n" GC_REGION CODE_REGION "Memory map of heap.bin\n\n"
    "[0x0 - 0x1000] allocated 4KB for Test\n\n"
    "Details:\n\n" FIRST_SITE SECOND_SITE "=== report summary.diff\n"
    "-  Symbol (reserved=30KB +2KB, committed=30KB)\n"
    "      (arena=30KB -6KB #8)\n"
    "=== pp a\n0x7000 into live malloced block starting at 0x7000, size 16, tag mtTest\n"
    "=== pp b\n0x8000 malloc'd 16 bytes by GC\n"
    "=== report detail.diff\nNo detail baseline for comparison\n"
    "=== free c\n0x9000: a5 a5>00 1b\n";

static char *refusal_of(const char *old_text, const char *new_text) {
  g_autoptr(GString) old = g_string_new(old_text), new = g_string_new(new_text);
  return format_only_refusal(old, new);
}

static void check(bool is_blessed, const char *const *replacements) {
  g_autoptr(GString) edited = g_string_new(golden);
  for (const char *const *pair = replacements; *pair; pair += 2)
    assert_true(g_string_replace(edited, pair[0], pair[1], 0) > 0);
  g_autofree char *there = refusal_of(golden, edited->str), *back = refusal_of(edited->str, golden);
  if (is_blessed ? there || back : !there || !back)
    fail_msg("'%s' to '%s': %s", replacements[0], replacements[1],
             there  ? there
             : back ? back
                    : "blessed");
}

/* Each first string is replaced by the second. The verdict holds in both directions. */
#define BLESSED(...) check(true, (const char *const[]){__VA_ARGS__, NULL})
#define REFUSED(...) check(false, (const char *const[]){__VA_ARGS__, NULL})
#define SWAP(a, b) a, "\1", b, a, "\1", b
TEST(blanks_and_punctuation_are_format) {
  BLESSED("      (", "\t(", ")\n", ") \n");
  BLESSED("\n\n", "\n");
  BLESSED(")\n", ")\n\n");
  BLESSED("] ", "]");
  BLESSED("d=", "d: ", ", c", "; c");
  BLESSED("(malloc=2KB type=Class #1)", "((malloc=2KB type=Class #1))");
  BLESSED("(  Metadata:   )", ": (  Metadata)");
  BLESSED(" - 0x", ", 0x");
  BLESSED("Total", "TOTAL");
}

TEST(lines_may_be_joined_or_split) {
  BLESSED("+0x0\n    [", "+0x0[");
  BLESSED(" (peak=9KB", "\n      (peak=9KB");
  BLESSED("#5)\n      (", "#5) (");
  BLESSED(", committed", ",\n   committed");
  BLESSED("from\n    [", "from [");
}

TEST(known_respellings_are_format) {
  BLESSED("type=", "tag=");
  BLESSED("(thread #", "(threads #");
  BLESSED("Synchronizer", "Synchronization");
  BLESSED("by GC", ", tag mtGC");
  BLESSED("5KB #1", "5KB tag=Class #1");
  BLESSED("Memory map of", "Memory file details\n\nMemory map of");
  BLESSED("=1024KB", "=1 MiB", "=1040KB", "=1,040KB", "0x3000", "0x00003000");
}

TEST(entries_may_move_with_all_that_they_own) {
  BLESSED(CLASS, "", "Virtual", CLASS "Virtual");
  BLESSED(SWAP(GC_REGION, CODE_REGION), "] ", "]");
  BLESSED(SWAP(FIRST_SITE, SECOND_SITE));
  BLESSED(SWAP("(malloc=5KB #1) (at peak)", "(arena=7KB #2) (peak=9KB #3)"));
  BLESSED("reserved=30KB +2KB, committed=30KB", "committed=30KB, reserved=30KB +2KB");
}

TEST(a_word_that_carries_a_fact_is_refused) {
  REFUSED("live", "dead");
  REFUSED("into", "just outside of");
  REFUSED(SWAP("instance", "array"));
  g_autofree char *both_zero = refusal_of("(instance classes #0, array classes #0)\n",
                                          "(array classes #0, instance classes #0)\n");
  assert_non_null(both_zero);
  REFUSED("free=", "used=");
  REFUSED("by GC", "by Code");
  REFUSED("by GC", "by GC (freed)");
  REFUSED("Synchronizer", "(null)");
  REFUSED("5KB #1", "5KB tag=Test #1");
  REFUSED("2KB type=Class", "2KB");
  REFUSED(" (at peak)", "");
  REFUSED("No detail baseline for comparison", "Detail tracking is not enabled");
  REFUSED("Details:\n", "Details:\nTracking is degraded\n");
}

TEST(an_unknown_word_is_refused) { REFUSED("committed", "resident"); }

TEST(a_renaming_is_format_once_it_is_vouched_for) {
  REFUSED("peak", "highest");
  assert_true(accept_renaming("peak=highest"));
  BLESSED("peak", "highest");
  REFUSED("peak=9KB", "highest=8KB");
  assert_true(accept_renaming("malloc = C heap"));
  BLESSED(SWAP("(malloc=5KB #1) (at peak)", "(arena=7KB #2) (peak=9KB #3)"), "malloc=", "C heap=");
  assert_true(accept_renaming("Synchronizer=Locks"));
  BLESSED("Synchronizer", "Locks");
  assert_false(accept_renaming("peak") || accept_renaming("peak=") || accept_renaming("1=2"));
}

TEST(a_line_of_a_dump_keeps_its_heading) {
  g_autofree char *refusal = refusal_of("Header, 0x10:\n  0x10: a5\nFooter, 0x20:\n  0x10: 00\n",
                                        "Header, 0x10:\n  0x10: 00\nFooter, 0x20:\n  0x10: a5\n");
  assert_non_null(refusal);
}

TEST(a_name_is_taken_letter_for_letter) {
  REFUSED(SWAP("first", "touch"));
  REFUSED(SWAP("inner", "Table::operator()"));
  REFUSED("operator()", "operator[]");
  REFUSED("inner", "Inner");
  REFUSED("type+", "tag+");
  REFUSED("] inner", "] ::inner");
  REFUSED("libjli", "libJLI");
  REFUSED("heap.bin", "heap bin");
}

TEST(signs_and_units_are_facts) {
  REFUSED("+2KB", "2KB");
  REFUSED("-6KB", "-6");
  REFUSED("=0KB", "=0GB");
  REFUSED("#8", "8");
  REFUSED("#8", "#8B");
  REFUSED("%", "");
  REFUSED("=64KB", "<64KB");
  REFUSED("=64KB", "= - 64KB");
  REFUSED("a5 a5>00", "a5>a5 00");
  REFUSED("00 1b", "00 01");
}

TEST(a_line_may_not_change_its_owner) {
  REFUSED(COMMIT, "", CODE_REGION, (CODE_REGION COMMIT));
  REFUSED(CODE_REGION, "", "Details", (CODE_REGION "Details"));
  REFUSED("      (    free=0KB)\n", "", "=32KB)\n", "=32KB)\n      (    free=0KB)\n");
  REFUSED(SWAP("[0x10] inner", "[0x20] Table::operator()"));
  REFUSED(SWAP("(at peak)", "(peak=9KB #3)"));
}

TEST(the_refusal_shows_the_words) {
  g_autofree char *refusal =
      refusal_of("=== pp\n0x1 into live block\n", "=== pp\n0x1 into dead block\n");
  assert_string_equal(refusal, "it may no longer say the same\n"
                               "  \"live\" became \"dead\" (1 time)\n"
                               "    - 0x1 into live block\n"
                               "    + 0x1 into dead block\n");
}

TEST(no_letter_or_digit_can_change_under_a_new_layout) {
  g_autoptr(GString) edited = g_string_new(golden);
  g_string_replace(edited, GC_REGION CODE_REGION, CODE_REGION GC_REGION, 0);
  g_string_replace(edited, "      (", " [", 0);
  assert_null(refusal_of(golden, edited->str));
  for (char *at = edited->str; *at; at++) {
    char before = *at;
    if (!g_ascii_isalnum(before)) continue;
    *at = g_ascii_isdigit(before) ? (char)(before ^ 1) : 'q';
    g_autofree char *refusal = refusal_of(golden, edited->str);
    if (!refusal) fail_msg("blessed before '%.40s'", at);
    *at = before;
  }
}

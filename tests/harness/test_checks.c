/* The checks of regions, lines, mappings and threads can fail, and so can a check that could not.
 */
#include "backends/reference/reference_calls.h"
#include "outcomes.h"
#include "replay/outcome_text.h"

static void assert_refused(const char *text, const char *message) {
  g_autoptr(GError) error = NULL;
  g_autoptr(scenario_t) scenario = scenario_parse("a.scn", g_string_new(text), &error);
  if (scenario) fail_msg("this parsed:\n%s", text);
  assert_has(error->message, message);
}

TEST(a_check_that_cannot_fail_is_a_failure) {
  assert_fails("level summary\nmalloc a 9 tag=gc site=g\nexpect gc.malloc.size == 0 site=g",
               "sites are kept only at detail level");
  assert_fails("malloc a 9 tag=gc\nfail-alloc 5\nexpect gc.malloc.size == 9",
               "2: fail-alloc 5\n  no allocation failed");
  assert_fails("fail-alloc 2\nfail-alloc\nmalloc a 9 tag=gc fails=out-of-memory", "a.scn:1: ");
  assert_refused("report statistics\npp 0", "an expect-line must follow");
  assert_refused("expect-no-line x", "no earlier line prints");
  assert_refused("fail-records\npp 0", "in which the tracker allocates");
  assert_refused("repeat 2 site-step=1\nmalloc a 1 tag=gc site=f\nend", "this block has none");
}

TEST(a_region_has_its_base_and_size) {
  assert_passes("reserve a 1M at=4M\nexpect-region a 1M");
  assert_fails("reserve a 1M at=4M\nexpect-region a 2M", "found a region of 1M at 0x400000");
  assert_fails("reserve a 1M at=4M\nexpect-region a+4K 1M", "found a region of 1M at 0x400000");
  assert_fails("reserve a 1M at=4M\nexpect-region a+1M 1M", "found no region");
}

TEST(a_line_is_looked_for_in_the_last_report) {
  assert_passes("reserve a 4K tag=gc\nreport\nbaseline\nexpect-line \"GC (\"\nexpect-no-line Code");
  assert_fails("reserve a 4K tag=gc\nreport\nrelease a\nreport\nexpect-line \"GC (\"",
               "no line has this text");
  assert_fails("reserve a 4K tag=gc\nreport\nexpect-no-line \"GC (\"", "GC (reserved=4KB");
}

TEST(the_overhead_is_a_figure) {
  assert_fails("malloc a 1 tag=gc\nmalloc b 1 tag=gc\nexpect total.malloc.overhead == 32",
               "found 36");
  assert_refused("expect gc.malloc.overhead == 0", "write total.malloc.overhead");
}

TEST(each_round_may_have_its_own_site) {
  assert_passes(
      "repeat 3 site-step=16\nmalloc a 8 tag=gc site=0x100\nmalloc b 8 tag=gc site=f\nend\n"
      "expect gc.malloc.size == 8 site=0x120\nexpect gc.malloc.size == 24 site=f");
}

TEST(touched_pages_are_committed_until_the_thread_ends) {
  assert_passes("thread-start t 64K\ntouch t+56K 8K\nexpect mtThreadStack.mmap.committed == 8K\n"
                "thread-end t\nthread-start t 64K\nexpect mtThreadStack.mmap.committed == 0");
  assert_fails("reserve a 64K\ntouch a 4K\nreport", "not-a-stack");
}

static struct step_result only_record_releases(struct backend *backend, const struct step *step) {
  if (step->op->verb != VERB_OS_RELEASE) return honest->apply(backend, step);
  return step_status(nmt_record_release(reference_tracker(backend), step->address, step->bytes));
}

static struct step_result only_record_uncommits(struct backend *backend, const struct step *step) {
  if (step->op->verb != VERB_OS_UNCOMMIT) return honest->apply(backend, step);
  return step_status(nmt_record_uncommit(reference_tracker(backend), step->address, step->bytes));
}

TEST(records_must_agree_with_mappings) {
  const char *text = "os-reserve a 1M align=4M\nos-commit a 8K\nos-uncommit a 4K\nos-release a\n"
                     "expect total.mmap.reserved == 0";
  assert_passes(text);
  assert_outcome(text, (struct backend_functions){.apply = only_record_releases},
                 "the page at 0x200000400000 is mapped, and the tracker has no region");
  assert_outcome("os-reserve a 1M\nos-commit a 8K\nos-uncommit a 4K\nreport",
                 (struct backend_functions){.apply = only_record_uncommits},
                 "committed bytes moved by -4096");
  assert_fails("reserve a 4K\nos-commit a 4K\nreport", "no os-reserve has mapped");
  assert_refused("os-reserve a 100", "whole pages");
  assert_refused("os-reserve a 4K align=12K", "a power of two");
  assert_refused("os-reserve a 4K align=8K at=1G", "not both");
}

#define MANY_MAPPINGS "repeat 1000 step=64K\nos-reserve m 8K\nos-commit m 4K\nend\n"

TEST(records_must_agree_among_threads_and_many_mappings) {
  struct backend_functions faulty = {.apply = only_record_uncommits};
  assert_outcome("together 2\nos-reserve a 1M\nos-commit a 8K\nos-uncommit a 4K\nend\npp 0\n"
                 "expect gc.mmap.reserved == 0",
                 faulty, "against the accessible ones\n  by -8192");
  assert_passes("together 2 step=4K\nos-reserve a 1M\nreserve b 4K\ncommit b 4K\nend\n"
                "expect total.mmap.committed == 8K");
  assert_outcome(MANY_MAPPINGS "os-uncommit m 4K\nreport", faulty, "bytes moved by -4096");
  assert_passes(MANY_MAPPINGS "os-commit m 8K\nreserve r 4K\ncommit r 4K\nos-commit m 8K\n"
                              "release m 8K\nreport");
}

#define TOGETHER                                                                                   \
  "together 4\nrepeat 50\nmalloc a 8 tag=gc\nos-reserve r 64K\nos-commit r 4K\nos-release r 64K\n" \
  "end\nreport\nend\n"

static struct step_result print_a_wrapped_size(struct backend *backend, const struct step *step) {
  if (step->op->verb != VERB_REPORT) return honest->apply(backend, step);
  g_string_assign(step->printed, "[0xffffffffffffffff]\n(malloc=17179869183GB #1)\n");
  return step_status(NMT_OK);
}

TEST(threads_leave_exact_figures_and_their_blocks) {
  assert_passes(TOGETHER "expect gc.malloc.count == 200\nexpect total.mmap.reserved == 0\n"
                         "repeat 200\nfree a\nend\nexpect gc.malloc.count == 0");
  assert_outcome(TOGETHER "expect gc.malloc.count == 200",
                 (struct backend_functions){.apply = print_a_wrapped_size},
                 "a counter has wrapped\n  (malloc=17179869183GB #1)");
}

static const char *report_text;

static struct step_result print_report_text(struct backend *backend, const struct step *step) {
  if (step->op->verb != VERB_REPORT) return honest->apply(backend, step);
  g_string_assign(step->printed, report_text);
  return step_status(NMT_OK);
}

TEST(a_report_among_threads_must_add_up) {
  static const char *const reports[][2] = {
      {"\nTotal: reserved=9, committed=0\n\n-  GC (reserved=4, committed=0)\n   (malloc=1 #1)\n"
       "-  Code (reserved=4, committed=0)\n",
       "its total has 9 reserved, and its categories have 8"},
      {"(less than 1KB)\nTotal: reserved=1KB +1KB\n-  G1 (reserved=65KB +1KB)\n",
       "its total has 1 reserved, and its categories have 65"},
      {"\n[0x10 - 0x20] reserved\n\t[0x10 - 0x20] committed\n\t[0x18 - 0x21] committed\n",
       "a commit lies outside its region\n  \t[0x18 - 0x21]"},
      {"-  GC (reserved=4)\n", "its total has 0 reserved"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(reports); i++) {
    report_text = reports[i][0];
    assert_outcome(TOGETHER "expect gc.malloc.count == 200",
                   (struct backend_functions){.apply = print_report_text}, reports[i][1]);
  }
  assert_passes("together 2\nmalloc a 1M tag=mtThreadStack\nmalloc b 600 tag=gc\nreport scale=1\n"
                "end\nexpect gc.malloc.count == 2");
}

TEST(nothing_that_depends_on_timing_is_checked_exactly) {
  assert_refused(TOGETHER "report", "the scenario checks nothing");
  assert_refused(TOGETHER "expect gc.malloc.peak == 1600", "a peak depends on timing");
  assert_refused("together 2\nexpect gc.malloc.size == 0\nend", "cannot stand in a 'together'");
  assert_refused("malloc a 1 tag=gc\ntogether 2\nfree a\nend", "blocks and arenas of its own");
  assert_refused("together 2\nreserve a 4K\nrelease a\nend", "needs its SIZE");
  assert_refused("together 65\nbaseline\nend", "from 2 to 64 threads");
  assert_refused("repeat 2\ntogether 2\nbaseline\nend\nend", "cannot stand in a repeat");
}

#define EARLY "malloc a 8 tag=gc\nstart-tracking\n"

TEST(only_blocks_come_before_tracking) {
  assert_refused("reserve a 4K\nstart-tracking\nreport", "1:1: only blocks can stand above");
  assert_refused("malloc a 8 tag=gc fails=limit\nstart-tracking", "the only refusal is");
  assert_refused("start-tracking\nreport", "no operation stands above");
  assert_refused(EARLY "start-tracking\nreport", "one 'start-tracking' line at most");
  assert_refused("repeat 2\n" EARLY "end\nreport", "cannot stand in a repeat");
  assert_refused("embed libc-heap\n" EARLY "report", "does not go with 'embed'");
  assert_fails(EARLY "free a\nfree a fails=double-free", "nothing guards a block from before");
  assert_fails(EARLY "free a+1 fails=wild-pointer", "nothing guards a block from before");
  assert_passes(EARLY "realloc a 9\nwrite a+9 0\nfree a fails=overrun");
  assert_passes("free 0\n" EARLY "limit gc 8\nrealloc a 9 fails=limit\nfree a");
}

TEST(an_outcome_has_each_figure_and_refusal_in_order) {
  g_autoptr(scenario_t) scenario =
      scenario_of("RESERVE a 0x1000 Tag=gc\nrepeat 3\nexpect gc.mmap.reserved>1\nend\npp 4K\n"
                  "reserve b 8K at=a fails=overlap\ncommit a+8K 4K");
  g_autoptr(outcome_t) outcome = replay_on_reference(scenario, nmt_profile_default(), NULL);
  g_autoptr(GString) text = outcome_print(outcome, WHOLE_OUTCOME);
  assert_string_equal(text->str, "=== expect mtGC.mmap.reserved > 1\nfound 4096\n=== pp 4K\n"
                                 "=== reserve b 8K at=a fails=overlap\nrefused with overlap\n"
                                 "=== commit a+8K 4K\nrefused with not-reserved\n");
}

TEST(a_crash_is_told_without_what_differs_between_runs) {
  g_autoptr(outcome_t) outcome = outcome_new();
  g_autoptr(scenario_t) scenario = scenario_of("report");
  outcome_add_crash(outcome, scenario, 0, "crash",
                    "fatal error (os.cpp:71): block at 0x00007f0012345678\nmore");
  assert_string_equal(section_at(outcome, 0)->text, "fatal error: block at 0x\n");
}

TEST(no_event_keeps_the_source_line_of_a_fatal_error) {
  g_autoptr(outcome_t) outcome = outcome_new();
  g_autoptr(scenario_t) scenario = scenario_of("report");
  outcome_add_event(outcome, scenario, 0, EVENT_CRASH,
                    "record 3: a fatal error (os.cpp:71): fatal error (a:b) fatal error (");
  assert_string_equal(section_at(outcome, 0)->text,
                      "record 3: a fatal error: fatal error (a:b) fatal error (\n");
}

static uint32_t profiles_of(const char *line) {
  g_autofree char *text = g_strconcat(line, "\nreport", NULL);
  g_autoptr(scenario_t) scenario = scenario_of(text);
  return scenario->profiles & 0xff;
}

TEST(a_range_of_releases_may_have_an_open_end) {
  assert_int_equal(profiles_of("profiles all"), 0x1f);
  assert_int_equal(profiles_of("profiles jdk11..jdk21"), 0x0e);
  assert_int_equal(profiles_of("profiles ..jdk11 jdk26.."), 0xe3);
  assert_int_equal(profiles_of("profiles jdk27.. jdk8"), 0xc1);
  assert_refused("skip jdk21..jdk11 \"why\"", "from the older to the newer");
  assert_refused("skip jdk21..jdk99 \"why\"", "unknown profile 'jdk99'");
  assert_refused("skip jdk21.. \"why\"\nxfail jdk28 \"why\"", "jdk28 already has");
}

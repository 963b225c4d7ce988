/* The audit's laws, with this process in the place of a JVM. */
#include "backends/reference/reference.h"
#include "record/laws/laws.h"
#include "scenario_text.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGES = 16, ENDED_THREAD = INT_MAX };
#define PAGE ((size_t)4096)

static const struct build_tag test_tag = {"mtTest", false, NMT_TAG_TEST},
                              shared_tag = {"mtClassShared", false, NMT_TAG_CLASS_SHARED},
                              stack_tag = {"mtThreadStack", false, NMT_TAG_THREAD_STACK},
                              heap_tag = {"mtJavaHeap", false, NMT_TAG_JAVA_HEAP},
                              no_tag = {"mtNone", false, NMT_TAG_NONE},
                              new_tag = {"mtNew", true, NMT_TAG_NONE};

static struct {
  struct build build;
  uint64_t thread_count, max_heap, uses_zgc, malloc_counters[3 * 4];
  pid_t thread; /* that makes the calls */
  char *memory;
} jvm;
static struct laws *laws;
static GPtrArray *findings;

#define BIND(binding, variable)                                                                    \
  (jvm.build.symbols[binding] = (struct symbol){.address = &(variable), .bytes = sizeof(variable)})

static void start_as(const char *profile_name) {
  if (laws) laws_free(laws);
  jvm.build.profile = nmt_profile_find(profile_name);
  jvm.build.release = (int)nmt_profile_release(jvm.build.profile);
  laws = laws_new(&jvm.build);
  findings = laws_evidence(laws)->findings;
}

BEFORE_EACH_TEST {
  memset(&jvm, 0, sizeof jvm);
  jvm.build = (struct build){
      .pid = getpid(), .version = "25", .tags = {no_tag}, .tag_count = 1, .counter_words = 4};
  BIND(BIND_THREAD_COUNT, jvm.thread_count);
  BIND(BIND_MAX_HEAP_FLAG, jvm.max_heap);
  BIND(BIND_ZGC_FLAG, jvm.uses_zgc);
  BIND(BIND_MALLOC_COUNTERS, jvm.malloc_counters);
  jvm.thread = getpid();
  start_as("jdk25");
  /* Far from where the kernel puts things, so that nothing lands in a hole by chance. */
  jvm.memory =
      mmap((void *)0x7e8000000000, PAGES * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  assert_true(jvm.memory != MAP_FAILED);
}

AFTER_EACH_TEST {
  g_clear_pointer(&laws, laws_free);
  assert_int_equal(munmap(jvm.memory, PAGES * PAGE), 0);
}

static char *page(size_t number) { return jvm.memory + number * PAGE; }
static struct span pages(size_t first, size_t count) {
  return span_of((uintptr_t)page(first), count * PAGE);
}

static void set_access(size_t first, size_t count, int access) {
  assert_int_equal(mprotect(page(first), count * PAGE, access), 0);
}

static void tell_call(struct tracker_call call, size_t first, size_t count) {
  call.op.address = (uintptr_t)page(first);
  call.op.bytes = count * PAGE;
  call.op.has_address = call.op.has_bytes = call.op.has_tag = true;
  call.thread = jvm.thread;
  jvm.thread_count += call.op.verb == VERB_THREAD_START;
  jvm.thread_count -= call.op.verb == VERB_THREAD_END;
  assert_int_equal(laws_take_call(laws, &call), NMT_OK);
}

static void tell(enum verb verb, size_t first, size_t count, const struct build_tag *tag) {
  tell_call((struct tracker_call){.op.verb = (uint8_t)verb, .tag = tag}, first, count);
}

static void notice(enum notice_kind kind, size_t first, size_t count) {
  laws_take_notice(laws, &(struct notice){kind, pages(first, count), .thread = jvm.thread,
                                          .shared_file = -1, .report = ""});
}

static void look(enum look kind, int times) {
  for (int i = 0; i < times; i++) assert_true(laws_look(laws, kind));
}

static void settle(void) {
  look(LOOK_AT_REST, 1);
  look(LOOK_THAT_COUNTS, LOOKS_THAT_SETTLE_A_DOUBT);
  assert_true(laws_evidence(laws)->oldest_doubt == UINT64_MAX);
  laws_conclude(laws);
}

static void assert_quiet(void) {
  settle();
  if (findings->len > 0) fail_msg("%s", finding_description(findings->pdata[0]));
}

static const struct finding *only_finding(enum law law, const char *words) {
  settle();
  assert_int_equal(findings->len, 1);
  const struct finding *finding = findings->pdata[0];
  assert_int_equal(finding->what.law, law);
  g_autofree char *description = finding_description(finding);
  if (!strstr(description, words)) fail_msg("no '%s' in:\n%s", words, description);
  return finding;
}

/* Its scenario must pass on the reference, and have this line. */
static const struct finding *only_finding_at(enum law law, size_t first, size_t count,
                                             const char *line) {
  const struct finding *finding = only_finding(law, "");
  assert_int_equal(finding->example.start, (uintptr_t)page(first));
  assert_int_equal(span_bytes(finding->example), count * PAGE);
  g_autofree char *text = finding_scenario(finding, &jvm.build);
  if (!strstr(text, line)) fail_msg("no '%s' in:\n%s", line, text);
  g_autoptr(scenario_t) scenario = scenario_parse("finding.scn", g_string_new(text), NULL);
  assert_non_null(scenario);
  g_autoptr(outcome_t) outcome = replay_on_reference(scenario, jvm.build.profile, NULL);
  assert_int_equal(outcome->failures->len, 0);
  return finding;
}

TEST(holes_that_last_are_one_finding) {
  tell(VERB_RESERVE, 0, PAGES, &test_tag);
  munmap(page(2), PAGE);
  munmap(page(8), 3 * PAGE);
  look(LOOK_THAT_COUNTS, 3);
  assert_int_equal(laws_evidence(laws)->oldest_doubt, 1);
  assert_int_equal(findings->len, 0);
  only_finding_at(LAW_RESERVED_IS_MAPPED, 8, 3, "reserve region 64K");
  only_finding(LAW_RESERVED_IS_MAPPED, "the largest of 2 like it, with 16K in all");
}

TEST(a_record_that_comes_late_is_no_finding_however_long_its_thread_is_kept_waiting) {
  tell(VERB_RESERVE, 0, PAGES, &test_tag);
  tell(VERB_COMMIT, 0, 1, NULL);
  munmap(page(12), 4 * PAGE);
  set_access(4, 1, PROT_READ);
  look(PLAIN_LOOK, 5 * LOOKS_THAT_SETTLE_A_DOUBT);
  look(LOOK_THAT_COUNTS, 5);
  tell(VERB_RELEASE, 12, 4, NULL);
  tell(VERB_UNCOMMIT, 0, 1, NULL);
  tell(VERB_COMMIT, 4, 1, NULL);
  assert_quiet();
}

/* The kernel gives the hole away before any look, so here it is never made. */
static void leave_hole_in_shared_space(void) {
  start_as("jdk21");
  tell(VERB_RESERVE, 0, PAGES, &shared_tag);
  notice(NOTICE_UNMAP, 4, 2);
  tell(VERB_RELEASE, 4, 2, NULL);
}

TEST(a_hole_that_a_stranger_fills_is_still_found) {
  leave_hole_in_shared_space();
  notice(NOTICE_MAP, 4, 2);
  tell(VERB_RESERVE, 4, 2, &test_tag);
  set_access(4, 2, PROT_READ);
  notice(NOTICE_REMAP, 4, 2);
  assert_non_null(
      only_finding_at(LAW_RESERVED_IS_MAPPED, 4, 2, "release region+16K 8K\n#")->what.known_defect);
}

TEST(a_hole_that_its_owner_fills_is_not) {
  leave_hole_in_shared_space();
  notice(NOTICE_REMAP, 4, 2);
  assert_quiet();
}

TEST(a_release_that_is_never_told_is_found_though_the_range_is_reserved_again) {
  start_as("jdk28");
  tell(VERB_RESERVE, 0, 4, &shared_tag);
  notice(NOTICE_UNMAP, 0, 4);
  notice(NOTICE_MAP, 0, 4);
  tell(VERB_RESERVE, 0, 4, &test_tag);
  assert_null(only_finding(LAW_RESERVED_IS_MAPPED, "under mtClassShared")->what.known_defect);
}

TEST(only_protection_that_the_jvm_asked_for_is_explained) {
  tell(VERB_RESERVE, 0, PAGES, &test_tag);
  for (int i = 0; i < 500; i++) tell(i % 2 ? VERB_COMMIT : VERB_UNCOMMIT, 0, 4, NULL);
  set_access(2, 2, PROT_READ);
  notice(NOTICE_PROTECT, 0, 2);
  assert_quiet();
  notice(NOTICE_UNPROTECT, 1, 1);
  assert_in_range(
      only_finding_at(LAW_COMMITTED_IS_ACCESSIBLE, 1, 1, "commit region 16K\n#")->calls->len, 2,
      10);
}

TEST(what_is_accessible_must_be_committed) {
  tell(VERB_RESERVE, 0, PAGES, &test_tag);
  set_access(0, 8, PROT_READ);
  tell(VERB_COMMIT, 0, 2, NULL);
  only_finding_at(LAW_ACCESSIBLE_IS_COMMITTED, 2, 6, "reserve region 64K");
}

TEST(so_must_what_was_made_accessible_and_then_protected) {
  tell(VERB_RESERVE, 0, PAGES, &test_tag);
  notice(NOTICE_PROTECT, 8, 1); /* as the page below a heap is */
  assert_quiet();
  laws_take_notice(
      laws, &(struct notice){NOTICE_REMAP, pages(0, 1), .shared_file = -1, .is_accessible = true});
  notice(NOTICE_PROTECT, 0, 1);
  only_finding_at(LAW_ACCESSIBLE_IS_COMMITTED, 0, 1, "reserve region 64K");
}

TEST(what_the_library_maps_must_be_tracked) {
  notice(NOTICE_MAP, 0, 12);
  notice(NOTICE_UNMAP, 0, 2); /* as an aligned reservation trims its start */
  tell(VERB_RESERVE, 2, 10, &test_tag);
  assert_quiet();
  tell(VERB_RELEASE, 8, 4, NULL);
  assert_null(finding_scenario(only_finding(LAW_MAPPED_IS_TRACKED, ": 16K in ["), &jvm.build));
}

TEST(a_region_needs_a_tag_once_start_up_is_over) {
  tell(VERB_RESERVE, 0, 4, &no_tag);
  tell(VERB_RESERVE, 8, 4, &new_tag);
  assert_quiet();
  notice(NOTICE_START_UP_ENDS, 0, 0);
  look(LOOK_THAT_COUNTS, 2 * LOOKS_THAT_SETTLE_A_DOUBT);
  assert_int_equal(findings->len, 0);
  only_finding_at(LAW_ALL_IS_TAGGED, 0, 4, "tag=mtNone");
}

TEST(so_does_a_block) {
  jvm.malloc_counters[COUNTER_BYTES] = 24;
  assert_quiet();
  notice(NOTICE_START_UP_ENDS, 0, 0);
  only_finding(LAW_ALL_IS_TAGGED, "Blocks have 24 bytes");
}

static void start_thread(size_t first, size_t count) {
  notice(NOTICE_THREAD_ENTERS, first + count - 1, 0);
  tell(VERB_THREAD_START, first, count, &stack_tag);
}

TEST(a_thread_that_tells_of_its_start_and_end_is_right) {
  jvm.thread = ENDED_THREAD;
  start_thread(0, 8);
  look(LOOK_THAT_COUNTS, 2); /* the rest is not yet read */
  tell(VERB_THREAD_END, 0, 8, NULL);
  notice(NOTICE_THREAD_LEAVES, 0, 0);
  assert_quiet();
}

TEST(a_thread_without_a_stack_is_found_while_it_runs) {
  notice(NOTICE_THREAD_ENTERS, 7, 0);
  only_finding(LAW_THREAD_HAS_STACK, "1 thread ran");
}

TEST(a_thread_without_a_stack_is_found_however_short_it_lives) {
  notice(NOTICE_THREAD_ENTERS, 7, 0);
  notice(NOTICE_THREAD_LEAVES, 0, 0);
  only_finding(LAW_THREAD_HAS_STACK, "1 thread ran");
}

TEST(a_thread_must_run_on_the_stack_that_it_tells_of) {
  tell(VERB_THREAD_START, 0, 4, &stack_tag);
  notice(NOTICE_THREAD_ENTERS, 7, 0);
  only_finding(LAW_THREAD_HAS_STACK, "1 thread ran");
}

TEST(a_stack_that_the_tracker_ignores_is_none) {
  start_as("jdk21");
  tell(VERB_RESERVE, 0, PAGES, &shared_tag);
  start_thread(4, 4);
  assert_non_null(only_finding(LAW_THREAD_HAS_STACK, "1 thread ran")->what.known_defect);
}

TEST(an_ended_thread_is_one_finding_whatever_becomes_of_its_stack) {
  jvm.thread = ENDED_THREAD;
  start_thread(0, 8);
  notice(NOTICE_THREAD_DETACHES, 0, 0);
  munmap(page(0), 8 * PAGE);
  assert_null(only_finding_at(LAW_ENDED_THREAD_HAS_NO_STACK, 0, 8, "thread-start stack 32K")
                  ->what.known_defect);
}

TEST(each_thread_is_counted) {
  start_thread(0, 8);
  assert_quiet();
  jvm.thread_count = 0;
  only_finding(LAW_THREADS_ARE_COUNTED, "counts 0 threads, and was told of 1");
}

TEST(the_heap_is_within_its_maximum) {
  tell(VERB_RESERVE, 0, PAGES, &heap_tag);
  set_access(0, 4, PROT_READ);
  tell(VERB_COMMIT, 0, 4, NULL);
  jvm.max_heap = 4 * PAGE;
  assert_quiet();
  jvm.max_heap = 3 * PAGE;
  only_finding(LAW_HEAP_IS_WITHIN_MAXIMUM, "has 16384 bytes committed, and MaxHeapSize is 12288");
}

TEST(the_heap_of_zgc_is_judged_by_its_file) {
  jvm.uses_zgc = true;
  jvm.max_heap = PAGES * PAGE;
  int file = memfd_create("heap", 0);
  assert_int_equal(posix_fallocate(file, 0, 2 << 20), 0); /* a whole huge page, if they are on */
  tell(VERB_RESERVE, 0, PAGES, &heap_tag);
  set_access(0, 8, PROT_READ);
  laws_take_notice(laws, &(struct notice){NOTICE_REMAP, pages(0, 8), .shared_file = file});
  struct tracker_call call = {.op = {.verb = VERB_FILE_ALLOC, .bytes = jvm.max_heap = 2 << 20},
                              .tag = &heap_tag};
  assert_int_equal(laws_take_call(laws, &call), NMT_OK);
  assert_quiet();
  assert_int_equal(ftruncate(file, 0), 0);
  only_finding(LAW_HEAP_IS_ITS_FILE, "has 2097152 bytes committed, and the file takes 0");
  close(file);
}

static void take_report(int total) {
  g_autofree char *text = g_strdup_printf(
      "Total: 7 of something else\nNative Memory Tracking:\n\nTotal: reserved=%d, committed=8\n"
      "-   Java Heap (reserved=64, committed=8)\n-   Test (reserved=16, committed=0)\n",
      total);
  laws_take_report(laws, text);
}

TEST(each_report_adds_up) {
  take_report(80);
  assert_quiet();
  take_report(81);
  only_finding(LAW_REPORT_ADDS_UP, "its total has 81 reserved, and its categories have 80");
}

TEST(before_jdk_23_only_reports_that_never_add_up_are_found) {
  start_as("jdk21");
  take_report(81);
  take_report(81);
  take_report(80);
  assert_quiet();
  start_as("jdk21");
  take_report(81);
  assert_quiet();
  take_report(81);
  only_finding(LAW_REPORT_ADDS_UP, "In the first of 2");
}

static void allocate_from(const struct site *site) {
  laws_take_notice(laws, &(struct notice){NOTICE_NEW_SITE, .tag = &test_tag, .site = site});
}

static char *whole_frames[] = {"first", "second", "third", "fourth", NULL};

TEST(no_stack_starts_in_the_walker) {
  static const struct site right = {.number = 1,
                                    .top_symbol = "_ZN5Arena4growEm",
                                    .frames = whole_frames},
                           wrong = {.number = 2,
                                    .top_symbol = "_ZN15NativeCallStackC1Ei",
                                    .frames = whole_frames};
  allocate_from(&right);
  assert_quiet();
  allocate_from(&wrong);
  only_finding(LAW_SITE_STARTS_IN_CALLER, "Recorded from:\n    first\n");
}

TEST(stacks_are_whole_as_a_rule) {
  static const struct site whole = {.number = 1, .top_symbol = "", .frames = whole_frames},
                           cut = {.number = 2, .top_symbol = "", .frames = whole_frames + 2};
  notice(NOTICE_START_UP_ENDS, 0, 0);
  allocate_from(&whole);
  for (int i = 0; i < 10; i++) allocate_from(&cut);
  assert_quiet();
  allocate_from(NULL);
  only_finding(LAW_SITES_ARE_WHOLE, "2 of 3 of blocks");
}

TEST(a_change_needs_the_lock_once_start_up_is_over) {
  struct tracker_call call = {.op.verb = VERB_RESERVE, .tag = &test_tag, .lacks_map_lock = true};
  tell_call(call, 0, 1);
  notice(NOTICE_START_UP_ENDS, 0, 0);
  tell(VERB_RESERVE, 1, 1, &test_tag);
  assert_quiet();
  tell_call(call, 2, 1);
  only_finding(LAW_CALLS_HOLD_THE_LOCK, "without its lock");
}

/* As HotSpot's probe would, if it found these pages. */
static void probe(size_t first, size_t count) {
  notice(NOTICE_BEFORE_PROBE, 0, 0);
  tell_call((struct tracker_call){.op.verb = VERB_COMMIT, .is_of_probe = true}, first, count);
  notice(NOTICE_AFTER_PROBE, 0, 0);
}

static const struct finding *miss_the_lower_of_two_stacks(void) {
  set_access(0, PAGES, PROT_READ | PROT_WRITE);
  tell(VERB_THREAD_START, 0, 8, &stack_tag);
  tell(VERB_THREAD_START, 8, 8, &stack_tag);
  *page(15) = 1;
  probe(15, 1);
  assert_quiet();
  *page(6) = *page(7) = *page(14) = 1;
  probe(14, 2);
  return only_finding_at(LAW_RESIDENT_STACK_IS_COUNTED, 0, 8, "touch stack+24K 8K");
}

TEST(resident_pages_that_a_probe_misses_are_found) {
  const struct finding *finding = miss_the_lower_of_two_stacks();
  assert_int_equal(finding->total_bytes, 2 * PAGE);
  assert_null(finding->what.known_defect);
}

TEST(the_known_defect_explains_only_a_stack_below_another) {
  start_as("jdk28");
  assert_non_null(miss_the_lower_of_two_stacks()->what.known_defect);
  *page(13) = 1;
  probe(15, 1);
  assert_int_equal(findings->len, 2);
  assert_null(((const struct finding *)findings->pdata[1])->what.known_defect);
}

TEST(pages_that_an_earlier_report_hid_are_not_found) {
  set_access(0, PAGES, PROT_READ | PROT_WRITE);
  tell(VERB_THREAD_START, 0, PAGES, &stack_tag);
  *page(10) = 1;
  tell_call((struct tracker_call){.op.verb = VERB_COMMIT, .is_of_probe = true}, 10, 1);
  *page(9) = *page(15) = 1;
  probe(15, 1);
  assert_quiet();
}

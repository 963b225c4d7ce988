/* The audit's checks, with this process in the place of a JVM. */
#include "backends/reference/reference.h"
#include "record/audit_parts.h"
#include "scenario_text.h"

#include <sys/mman.h>
#include <unistd.h>

enum { PAGE = 4096, PAGES = 16, ENOUGH_LOOKS = 25 };

static const struct build_tag test_tag = {"mtTest", false, NMT_TAG_TEST},
                              shared_tag = {"mtClassShared", false, NMT_TAG_CLASS_SHARED},
                              stack_tag = {"mtThreadStack", false, NMT_TAG_THREAD_STACK};

static struct {
  struct evidence evidence;
  struct map_check *map;
  struct stack_check *stacks;
  char *memory;
} audit;

BEFORE_EACH_TEST {
  const nmt_profile *profile = nmt_profile_find("jdk25");
  audit.evidence =
      (struct evidence){getpid(), ledger_new(profile), {profile, tmpfile(), 0}, findings_new()};
  audit.map = map_check_new(&audit.evidence);
  audit.stacks = stack_check_new(&audit.evidence);
  /* Far from where the kernel puts things, so that nothing lands in a hole by chance. */
  audit.memory = mmap((void *)0x7e8000000000, (size_t)PAGES * PAGE, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  assert_true(audit.memory != MAP_FAILED);
}

AFTER_EACH_TEST {
  stack_check_free(audit.stacks);
  map_check_free(audit.map);
  g_ptr_array_unref(audit.evidence.findings);
  fclose(audit.evidence.log.file);
  ledger_free(audit.evidence.ledger);
  assert_int_equal(munmap(audit.memory, (size_t)PAGES * PAGE), 0);
}

static char *page(size_t number) { return audit.memory + number * PAGE; }

static void tell_call(struct tracker_call call, size_t first, size_t count) {
  call.op.address = (uintptr_t)page(first);
  call.op.bytes = count * PAGE;
  call.op.has_address = call.op.has_bytes = call.op.has_tag = true;
  assert_int_equal(evidence_take_call(&audit.evidence, &call), NMT_OK);
  map_check_follow(audit.map, &call);
  stack_check_follow(audit.stacks, &call);
}

static void tell(enum verb verb, size_t first, size_t count, const struct build_tag *tag) {
  tell_call((struct tracker_call){.op.verb = (uint8_t)verb, .tag = tag}, first, count);
}

static void notice(enum notice_kind kind, size_t first, size_t count) {
  map_check_notice(audit.map,
                   &(struct notice){kind, span_of((uintptr_t)page(first), count * PAGE)});
}

static void look(int times) {
  for (int i = 0; i < times; i++) assert_true(map_check_look(audit.map));
}

static void assert_quiet(void) {
  look(ENOUGH_LOOKS);
  assert_false(map_check_is_in_doubt(audit.map));
  assert_int_equal(audit.evidence.findings->len, 0);
}

/* Its scenario must pass on the reference, and have this line. */
static const struct finding *only_finding(enum finding_kind kind, size_t first, size_t count,
                                          const char *line) {
  assert_int_equal(audit.evidence.findings->len, 1);
  const struct finding *finding = g_ptr_array_index(audit.evidence.findings, 0);
  assert_int_equal(finding->kind, kind);
  assert_int_equal(finding->example.start, (uintptr_t)page(first));
  assert_int_equal(span_bytes(finding->example), count * PAGE);
  struct build jvm = {.version = "25", .profile = audit.evidence.log.profile};
  g_autofree char *text = finding_scenario(finding, &jvm);
  if (!strstr(text, line)) fail_msg("no '%s' in:\n%s", line, text);
  g_autoptr(scenario_t) scenario = scenario_parse("finding.scn", g_string_new(text), NULL);
  assert_non_null(scenario);
  g_autoptr(outcome_t) outcome = replay_on_reference(scenario, jvm.profile, NULL);
  assert_int_equal(outcome->failures->len, 0);
  return finding;
}

TEST(holes_that_last_are_one_finding) {
  tell(VERB_RESERVE, 0, PAGES, &test_tag);
  munmap(page(2), PAGE);
  munmap(page(8), (size_t)3 * PAGE);
  look(3);
  assert_true(map_check_is_in_doubt(audit.map));
  assert_int_equal(audit.evidence.findings->len, 0);
  look(3 * ENOUGH_LOOKS);
  const struct finding *finding = only_finding(FOUND_UNMAPPED, 8, 3, "reserve region 64K");
  g_autofree char *description = finding_description(finding);
  assert_non_null(strstr(description, "the largest of 2 like it, with 16K in all"));
}

TEST(a_record_that_comes_late_is_no_finding) {
  tell(VERB_RESERVE, 0, PAGES, &test_tag);
  tell(VERB_COMMIT, 0, PAGES, NULL);
  munmap(page(12), (size_t)4 * PAGE);
  mprotect(page(0), PAGE, PROT_NONE);
  look(5);
  tell(VERB_RELEASE, 12, 4, NULL);
  tell(VERB_UNCOMMIT, 0, 1, NULL);
  assert_quiet();
}

static void map_again(size_t first, size_t count) {
  assert_ptr_equal(
      mmap(page(first), count * PAGE, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0),
      page(first));
}

static void leave_hole_in_shared_space(void) {
  tell(VERB_RESERVE, 0, PAGES, &shared_tag);
  munmap(page(4), (size_t)2 * PAGE);
  tell(VERB_RELEASE, 4, 2, NULL);
  map_again(4, 2);
}

TEST(a_hole_that_a_stranger_fills_is_still_found) {
  leave_hole_in_shared_space();
  tell(VERB_RESERVE, 4, 2, &test_tag);
  look(ENOUGH_LOOKS);
  only_finding(FOUND_UNMAPPED, 4, 2, "release region+16K 8K\n#");
}

TEST(a_hole_that_its_owner_fills_is_not) {
  leave_hole_in_shared_space();
  tell(VERB_RESERVE, 4, 2, &shared_tag);
  assert_quiet();
}

TEST(only_protection_that_the_jvm_asked_for_is_explained) {
  tell(VERB_RESERVE, 0, PAGES, &test_tag);
  for (int i = 0; i < 500; i++) tell(i % 2 ? VERB_COMMIT : VERB_UNCOMMIT, 0, 4, NULL);
  tell(VERB_COMMIT, 8, 1, NULL);
  notice(NOTICE_PROTECT, 0, 2);
  mprotect(page(0), (size_t)2 * PAGE, PROT_NONE);
  assert_quiet();
  notice(NOTICE_UNPROTECT, 1, 1);
  look(ENOUGH_LOOKS);
  assert_in_range(only_finding(FOUND_INACCESSIBLE, 1, 1, "commit region 16K\n#")->calls->len, 2,
                  10);
}

/* As HotSpot's probe would, if it found these pages. */
static void probe(size_t first, size_t count) {
  assert_true(stack_check_before_probe(audit.stacks));
  tell_call((struct tracker_call){.op.verb = VERB_COMMIT, .is_of_probe = true}, first, count);
  assert_true(stack_check_after_probe(audit.stacks));
}

TEST(resident_pages_that_a_probe_misses_are_found) {
  tell(VERB_THREAD_START, 0, 8, &stack_tag);
  tell(VERB_THREAD_START, 8, 8, &stack_tag);
  *page(15) = 1;
  probe(15, 1);
  assert_int_equal(audit.evidence.findings->len, 0);
  *page(6) = *page(7) = *page(14) = 1;
  probe(14, 2);
  assert_int_equal(only_finding(FOUND_UNCOUNTED_STACK, 0, 8, "touch stack+24K 8K")->total_bytes,
                   2 * PAGE);
}

TEST(pages_that_our_own_probe_hid_are_not) {
  tell(VERB_THREAD_START, 0, PAGES, &stack_tag);
  *page(10) = 1;
  probe(10, 1);
  *page(9) = *page(15) = 1;
  probe(15, 1);
  assert_int_equal(audit.evidence.findings->len, 0);
}

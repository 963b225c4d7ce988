/* Each check of the language can fail, and a tracker that misbehaves is caught. */
#include "backends/reference/reference_calls.h"
#include "outcomes.h"

TEST(each_comparison_holds_and_fails_at_its_edge) {
  static const char *const cases[][2] = {{"== 5", "== 4"}, {"!= 4", "!= 5"}, {"<= 5", "<= 4"},
                                         {">= 5", ">= 6"}, {"< 6", "< 5"},   {"> 4", "> 5"}};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *text =
        g_strdup_printf("malloc a 5 tag=gc\nexpect gc.malloc.size %s\nexpect gc.malloc.size %s",
                        cases[i][0], cases[i][1]);
    assert_fails(text, "a.scn:3: ");
  }
}

TEST(a_refusal_must_be_the_one_that_is_named) {
  assert_passes("commit 4K 4K fails=not-reserved");
  assert_fails("reserve a 4K fails=overlap", "expected it to fail with overlap, but it succeeded");
  assert_fails("commit 4K 4K fails=overlap", "but it was refused with not-reserved");
}

TEST(an_unexpected_refusal_stops_the_scenario) {
  assert_fails("commit 4K 4K\nexpect total.mmap.committed == 4K", "expected success");
}

TEST(a_line_in_a_repeat_fails_once) {
  assert_fails("repeat 9\nmalloc a 1 tag=gc\nexpect gc.malloc.count < 3\nend", "found 3");
}

TEST(nested_steps_add_up_and_end_with_their_repeat) {
  assert_passes("reserve a 1M\nrepeat 3 step=64K\nrepeat 2 step=8K\ncommit a 4K\nend\nend\n"
                "expect total.mmap.committed == 24K\n"
                "uncommit a+136K 4K\nuncommit a 4K\nexpect total.mmap.committed == 16K");
}

TEST(a_name_in_a_repeat_frees_newest_first) {
  assert_passes("thread-per-step\nrepeat 3\nmalloc a 8 tag=gc\nend\nrealloc a 100\nfree a\n"
                "expect gc.malloc.size == 16\nfree a\nfree a\nfree a fails=double-free");
  assert_fails("arena a tag=gc\nrepeat 2\narena-destroy a\nend\nreport", "already destroyed");
}

TEST(the_old_place_of_a_block_is_the_last_that_it_left) {
  assert_passes("malloc a 8 tag=gc\nrepeat 3\nwrite a 1\nrealloc a 9 old=b\nend\nwrite a 2\n"
                "expect-bytes b 1\nfail-alloc\nrealloc a 9 old=b fails=out-of-memory\nfree a");
  assert_fails("malloc a 8 tag=gc\nrepeat 2\nrealloc a 9 old=a\nend\nreport",
               "old= names a block that is live");
}

TEST(bytes_are_checked) {
  assert_fails("malloc a 8 tag=gc\nwrite a 7 count=8\nwrite a+5 1\nexpect-bytes a 7 count=8",
               "expected 0x07, found 0x01 at offset 5");
}

TEST(damage_is_checked) {
  assert_passes(OVERRUN "expect-damage a+8 site=f");
  assert_fails(OVERRUN "expect-damage a+9", "found it reported at offset 8");
  assert_fails(OVERRUN "expect-damage a+8 site=g", "the report names another site");
  assert_fails("malloc a 8 tag=gc\nexpect-damage a", "no corruption was reported");
}

TEST(the_chosen_allocation_fails) {
  assert_passes("fail-alloc 2\nmalloc a 1 tag=gc\nrealloc a 1M fails=out-of-memory\nrealloc a 1M");
}

static struct step_result apply_and_refuse(struct backend *backend, const struct step *step) {
  honest->apply(backend, step);
  return step_status(NMT_ERR_OVERLAP);
}

TEST(a_refusal_that_changes_a_counter_is_caught) {
  assert_outcome("reserve a 4K fails=overlap",
                 (struct backend_functions){.apply = apply_and_refuse},
                 "refused, but mtNone.mmap.reserved went from 0 to 4096");
}

static struct step_result swallow_failures(struct backend *backend, const struct step *step) {
  honest->apply(backend, step);
  return step_status(NMT_OK);
}

static struct step_result reserve_before_failing(struct backend *backend, const struct step *step) {
  struct step_result result = honest->apply(backend, step);
  if (result.status != NMT_OK) honest->apply(backend, step);
  return result;
}

static struct step_result (*faulty_call)(struct backend *backend, const struct step *step);

static struct step_result fail_each_record(struct backend *backend, const struct step *step) {
  return call_past_every_failure(backend, &((struct reference *)backend)->records, step,
                                 faulty_call);
}

TEST(each_record_fails_in_turn) {
  assert_passes("fail-every-record\nreserve a 4K\nexpect none.mmap.reserved == 4K");
  assert_passes("reserve a 4K\nfail-records\nbaseline\nfail-records\nreport detail.diff");
  const char *text = "reserve a 4K\nexpect none.mmap.reserved == 4K";
  faulty_call = swallow_failures;
  assert_outcome(text, (struct backend_functions){.apply = fail_each_record},
                 "the tracker went on without its record number 1");
  faulty_call = reserve_before_failing;
  assert_outcome(text, (struct backend_functions){.apply = fail_each_record},
                 "refused, but mtNone.mmap.reserved went from 0 to 4096");
}

TEST(records_past_their_limit_are_refused) {
  assert_passes("record-limit 64K\nreserve a 1G\nrepeat 100 step=8K\ncommit a 4K\nend\nreport");
  assert_fails("record-limit 64K\nreserve a 1G\nrepeat 9999 step=8K\ncommit a 4K\nend\nreport",
               "\n  the tracker's own records would pass the record-limit of 64K");
  assert_passes("record-limit 1\nembed mappings\nreserve a 4K fails=out-of-memory");
  assert_fails("record-limit 1\nlevel summary\nreport fails=out-of-memory\nfail-alloc\n"
               "malloc a 1 tag=gc",
               "it was refused with out-of-memory");
}

TEST(an_alignment_moves_the_name_and_takes_no_room_from_the_next) {
  assert_passes("reserve a 1M at=5M align=4M\ncommit 8M 1M\nuncommit a 4K\n"
                "expect total.mmap.committed == 1020K");
  assert_passes("reserve a 1M\nreserve b 1G align=64G\nreserve c 100G\nrelease b\n"
                "reserve b 1G align=64G\nexpect total.mmap.reserved == 103425M");
}

TEST(a_report_that_is_reread_must_be_taken_whole) {
  const char *text = "reserve a 4K\nreport reread=jdk8";
  assert_passes(text);
  g_autoptr(scenario_t) scenario = scenario_of("reserve a 4K\nreport");
  g_autoptr(outcome_t) outcome = replay_on_reference(scenario, nmt_profile_default(), NULL);
  g_autoptr(GString) report = outcome_print(outcome, TRANSCRIPT);
  g_string_replace(report, "reserved=4KB, committed=0KB)", "reserved=9KB, committed=0KB)", 0);
  g_autofree char *problem = reread_report(report, nmt_profile_default());
  assert_has(problem, "scn read does not take it whole: the report:");
  assert_fails("report summary.diff reread=jdk8", "scn read does not take it whole");
}

static void leak(void *of_records, struct backend *backend, const struct step *step,
                 struct outcome *result) {
  (void)step;
  (void)result;
  void *block = NULL;
  set_running_call(&(struct call){.site = &(nmt_stack){{0}}});
  if (*(bool *)of_records)
    ((struct reference *)backend)->records.live_bytes++;
  else
    nmt_malloc(reference_tracker(backend), 1, NMT_TAG_GC, &block);
  set_running_call(NULL);
}

TEST(a_leak_fails_the_scenario) {
  g_autoptr(scenario_t) scenario = scenario_of("report");
  for (int i = 0; i < 2; i++) {
    bool of_records = i;
    g_autoptr(outcome_t) result = replay_on_reference(
        scenario, nmt_profile_default(), &(struct observer){.after = leak, .context = &of_records});
    assert_int_equal(result->failures->len, 1);
    assert_has(g_array_index(result->failures, struct failure, 0).message,
               of_records ? "has leaked records" : "has leaked blocks or chunks");
  }
}

static const char *find_broken_rule(struct backend *backend) {
  (void)backend;
  return "sums differ";
}

TEST(validators_run_at_each_report_and_at_the_end) {
  struct backend_functions faults = {.validate = find_broken_rule};
  assert_outcome("report\nbaseline", faults,
                 "a.scn:1: report\n  after this, an invariant is broken: sums differ");
  assert_outcome("expect gc.mmap.peak == 0\nbaseline", faults, "a.scn:2: baseline");
}

/* Gives the block mtGC's tag, and a seal to match. */
#define SEALED_DAMAGE                                                                              \
  "level summary\nmalloc a 100 tag=test\nwrite a-9 6\nwrite a-4 0x4c\nwrite a-3 0xaa\nfree a\n"

TEST(a_broken_invariant_passes_only_where_it_is_expected) {
  assert_passes("validate");
  assert_fails("validate fails=inconsistent", "expected it to fail with inconsistent");
  assert_fails(SEALED_DAMAGE "report", "a peak must be at least the present value");
  assert_passes(SEALED_DAMAGE "validate fails=inconsistent\nreport");
  assert_fails(SEALED_DAMAGE "validate fails=inconsistent\nvalidate\nreport",
               "8: validate\n  after this, an invariant is broken: a peak must");
}

TEST(a_lookup_fails_only_if_that_is_asked_for) {
  assert_passes("pp 4K\npp 4K fails=unknown-pointer");
  assert_fails("reserve a 4K\npp a fails=unknown-pointer", "but it succeeded");
  assert_passes("reserve all 0x7fffffff0000 at=4K\nmalloc a 8K tag=gc\n"
                "pp a+6K fails=unknown-pointer");
}

static struct step_result lack_baselines(struct backend *backend, const struct step *step) {
  if (step->op->verb == VERB_BASELINE) return step_unavailable("no baselines");
  return honest->apply(backend, step);
}

TEST(what_a_tracker_lacks_stops_without_a_failure) {
  g_autoptr(scenario_t) scenario = scenario_of("report\nbaseline\nexpect gc.mmap.peak == 1");
  g_autoptr(outcome_t) result =
      replay_with(scenario, (struct backend_functions){.apply = lack_baselines});
  assert_string_equal(result->lacks, "no baselines");
  assert_true(result->stopped);
  assert_int_equal(result->failures->len, 0);
}

TEST(a_result_survives_packing) {
  g_autoptr(scenario_t) scenario = scenario_of("expect gc.mmap.peak == 1\nreport\nbaseline");
  g_autoptr(outcome_t) result =
      replay_with(scenario, (struct backend_functions){.apply = lack_baselines});
  g_autoptr(GBytes) packed = outcome_pack(result);
  g_autoptr(outcome_t) copy = outcome_unpack(packed);
  assert_false(outcomes_differ(copy, result, WHOLE_OUTCOME));
  assert_int_equal(section_at(copy, 1)->op, 1);
  assert_string_equal(g_array_index(copy->failures, struct failure, 0).message,
                      "expected 1, found 0");
  assert_string_equal(copy->lacks, "no baselines");
  assert_true(copy->stopped);
}

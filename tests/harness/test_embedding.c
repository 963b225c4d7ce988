/* Each part of an `embed` line catches a tracker that misbehaves, and changes no transcript. */
#include "backends/reference/embedding/real_frames.h"
#include "backends/reference/reference_calls.h"
#include "outcomes.h"
#include "support/text_file.h"

static struct step_result commit_no_pages(struct backend *backend, const struct step *step) {
  if (step->op->verb != VERB_COMMIT) return honest->apply(backend, step);
  set_running_call(&(struct call){.site = step->site});
  return step_status(nmt_record_commit(reference_tracker(backend), step->address, step->bytes));
}

static struct step_result release_no_pages(struct backend *backend, const struct step *step) {
  if (step->op->verb != VERB_RELEASE) return honest->apply(backend, step);
  return step_status(nmt_record_release(reference_tracker(backend), step->address, step->bytes));
}

static struct step_result reserve_elsewhere(struct backend *backend, const struct step *step) {
  struct step moved = *step;
  moved.address += MEGABYTE;
  return honest->apply(backend, &moved);
}

TEST(pages_that_differ_from_the_records_are_caught_at_once) {
  const char *text =
      "embed mappings\nreserve a 1M at=16M align=4M\ncommit a+64K 64K\nretag a 1M gc\nrelease a\n"
      "expect total.mmap.reserved == 0";
  assert_passes(text);
  assert_outcome(text, (struct backend_functions){.apply = commit_no_pages},
                 "a.scn:4: retag a 1M gc\n  after this, an invariant is broken: the page at "
                 "0x1010000 is reserved, and recorded as committed");
  assert_outcome(text, (struct backend_functions){.apply = release_no_pages},
                 "the page at 0x1000000 is reserved, and recorded as unmapped");
  assert_outcome(text, (struct backend_functions){.apply = reserve_elsewhere},
                 "the region starts at 0x1400000, not at 0x1100000");
}

TEST(a_call_without_a_status_fails_as_its_fault_or_for_want_of_memory) {
  assert_passes("embed libc-heap fast-calls\n" OVERRUN "expect-damage a+8 site=f");
  assert_passes("embed fast-calls\nlimit gc 1\nmalloc a 2 tag=gc fails=out-of-memory\n"
                "limit gc 1 mode=fatal\nmalloc a 2 tag=gc fails=fatal-limit");
}

static char *transcript_of(const char *embed_line, const char *text) {
  g_autofree char *whole = g_strconcat(embed_line, text, NULL);
  g_autoptr(scenario_t) scenario = scenario_of(whole);
  g_autoptr(outcome_t) result = replay_on_reference(scenario, nmt_profile_default(), NULL);
  assert_int_equal(result->failures->len, 0);
  return g_string_free(outcome_print(result, TRANSCRIPT), FALSE);
}

#define SIXTEEN_FRAMES "site s a b c d\nsite t e f g h\nsite u i j k l\nsite v m n o p\n"

TEST(embedding_leaves_a_transcript_as_it_is) {
  const char *text = SIXTEEN_FRAMES
      "thread-per-step\nfail-every-record\nmalloc a 20 tag=gc site=v\nmalloc b 20 tag=gc site=s\n"
      "file f\nfile-alloc f 0 4K tag=gc site=t\nexpect gc.malloc.size == 20 site=v\n"
      "write a+20 0\nfree a fails=overrun\nexplain\npp a\npp 4K\nlimit total 1 mode=fatal\n"
      "arena x tag=gc site=u fails=fatal-limit\nexplain\n"
      "arena y tag=gc storage=caller site=u fails=fatal-limit\nreport detail scale=1 as=jdk17\n"
      "report detail scale=1\nreport summary.diff";
  g_autofree char *plain = transcript_of("", text);
  assert_has(plain, "]p+0x0\n");
  static const char *const lines[] = {"embed stdio\n", "embed real-stacks\n",
                                      "embed stdio real-stacks libc-heap fast-calls mappings\n"};
  for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
    g_autofree char *embedded = transcript_of(lines[i], text);
    assert_string_equal(embedded, plain);
  }
}

TEST(real_damage_names_its_site) {
#define REAL_OVERRUN                                                                               \
  "embed real-stacks\n" SIXTEEN_FRAMES                                                             \
  "malloc a 8 tag=gc site=t\nwrite a+8 0\nfree a fails=overrun\n"
  assert_passes(REAL_OVERRUN "expect-damage a+8 site=t");
  assert_fails(REAL_OVERRUN "expect-damage a+8 site=u", "the report names another site");
}

TEST(a_frame_with_the_wrong_name_is_left_in_the_text) {
  g_autoptr(scenario_t) scenario = scenario_of(SIXTEEN_FRAMES "report");
  nmt_stack stack = real_stack_of(&g_array_index(scenario->sites, nmt_stack, 1));
  g_autofree char *wrong = g_strdup_printf("[0x%016zx]main+0x0\n", (size_t)stack.frames[0]);
  g_autoptr(GString) text = g_string_new(wrong);
  show_scenario_frames(text, scenario);
  assert_string_equal(text->str, wrong);
}

static nmt_status print_and_go_on(struct call *call) {
  g_string_append(call->reference->console.standard_error, "NMT: overrun");
  return NMT_ERR_OVERRUN;
}

static nmt_status abort_in_silence(struct call *call) {
  divert_libc(&call->diversion);
  abort();
}

TEST(a_fault_must_be_both_printed_and_fatal) {
  g_autoptr(scenario_t) scenario = scenario_of("embed stdio\nreport");
  for (int aborts = 0; aborts < 2; aborts++) {
    struct reference *self =
        (struct reference *)reference_backend_new(scenario, nmt_profile_default());
    struct damage damage = {0};
    struct call call = {self, &(struct step){.damage = &damage},
                        .diversion.console = &self->console};
    call_until_abort(&call, aborts ? abort_in_silence : print_and_go_on);
    reference_backend_free(&self->backend);
    g_free(damage.text);
    g_autofree char *problem = call.misbehaviour;
    assert_has(problem,
               aborts ? "aborted and named no fault" : "went on after this:\nNMT: overrun");
  }
}

#include "fuzz/trial.h"

#include <inttypes.h>

static const double HANG_SECONDS = 5, KNOWN_HANG_SECONDS = 0.1, KNOWN_HANG_TRIALS = 20;

struct referee {
  const struct trial_setup *setup;
  const struct scenario *scenario;
  struct model *model;
  struct trial *trial;
  struct defect_memory memory;
  bool is_invalid;
  uint64_t tags_used; /* a bit for each */
  struct page seen[MODEL_PAGES];
  size_t ranges_seen;
  bool sites_differ;
};

static void note_range(void *context, const nmt_range_info *range) {
  struct referee *referee = context;
  const struct model *model = referee->model;
  referee->ranges_seen++;
  uint64_t start = range->base - MODEL_BASE;
  for (uint64_t offset = start; offset < start + range->bytes; offset += model->page_bytes) {
    size_t i = MIN(offset / model->page_bytes, MODEL_PAGES - 1);
    referee->seen[i].tag = range->tag;
    referee->seen[i].committed = range->committed;
    if (!range->committed) referee->seen[i].region = (unsigned)referee->ranges_seen;
    const nmt_stack *site =
        &g_array_index(referee->scenario->sites, nmt_stack, shown_site(model, i, range->committed));
    if (memcmp(&range->site, site, sizeof *site) != 0) referee->sites_differ = true;
  }
}

static bool continues_region(const struct page *pages, size_t i) {
  return i > 0 && pages[i].region == pages[i - 1].region;
}

static bool maps_agree(struct referee *referee, nmt_tracker *tracker) {
  memset(referee->seen, 0, sizeof referee->seen);
  nmt_visit_ranges(tracker, note_range, referee);
  const struct page *seen = referee->seen, *pages = referee->model->pages;
  for (size_t i = 0; i < MODEL_PAGES; i++) {
    if ((seen[i].region == 0) != (pages[i].region == 0)) return false;
    if (continues_region(seen, i) != continues_region(pages, i)) return false;
    if (seen[i].tag != pages[i].tag || seen[i].committed != pages[i].committed) return false;
  }
  return !referee->sites_differ;
}

/* An expect line with the model's value of the tag's first figure that differs, or NULL. */
static char *differing_figure_of(const struct model *model, nmt_tracker *tracker, nmt_tag tag,
                                 nmt_figure *differing) {
  for (nmt_figure figure = 0; figure < NMT_FIGURE_COUNT; figure++) {
    uint64_t expected = model_figure(model, tag, figure);
    if (nmt_tag_figure(tracker, tag, figure) == expected) continue;
    *differing = figure;
    return g_strdup_printf("expect %s.%s == %" PRIu64,
                           tag == NMT_TAG_TOTAL ? "total" : nmt_tag_name(tag),
                           nmt_figure_name(figure), expected);
  }
  return NULL;
}

/* A tag's figure says more than the total's, so the total comes last. */
static char *differing_figure(const struct referee *referee, nmt_tracker *tracker,
                              nmt_figure *differing) {
  for (nmt_tag tag = 0; tag < NMT_TAG_COUNT; tag++) {
    if (!(referee->tags_used & tag_bit(tag))) continue;
    char *line = differing_figure_of(referee->model, tracker, tag, differing);
    if (line) return line;
  }
  return differing_figure_of(referee->model, tracker, NMT_TAG_TOTAL, differing);
}

static void compare_with_model(void *context, struct backend *backend, const struct step *step,
                               struct outcome *outcome) {
  struct referee *referee = context;
  const struct op *op = step->op;
  outcome->stopped |= referee->is_invalid;
  if (outcome->stopped || (!is_map_op(op) && !is_heap_op(op))) return;
  model_apply(referee->model, op);
  referee->tags_used |= tag_bit(op->tag) | tag_bit(op->high_tag);

  nmt_tracker *tracker = reference_tracker(backend);
  nmt_figure figure = 0;
  uint32_t index = (uint32_t)(op - scenario_op(backend->scenario, 0));
  const char *broken_rule = backend->functions->validate(backend);
  referee->trial->expect_line = differing_figure(referee, tracker, &figure);
  if (referee->trial->expect_line) {
    g_autofree char *message =
        g_strconcat("after this, the model would ", referee->trial->expect_line, NULL);
    outcome_add_failure(outcome, index, nmt_figure_name(figure), message);
  } else if (broken_rule) {
    outcome_add_failure(outcome, index, "broken invariant", broken_rule);
  } else if (op_family(op) == FAMILY_REGION && !maps_agree(referee, tracker)) {
    outcome_add_failure(outcome, index, "map",
                        "after this, the regions, commits or their sites are not the model's");
  }
  outcome->stopped = outcome->failures->len > 0;
}

/* A hang near a known defect is passed over, so the wait is short there. It grows on a slow
 * machine, where every case would look hung. */
static double time_limit(const struct referee *referee) {
  if (!referee->trial->risked) return HANG_SECONDS;
  return MAX(KNOWN_HANG_SECONDS, KNOWN_HANG_TRIALS * referee->setup->quickest_trial_seconds);
}

/* Shrinking makes cases that the generator never would, and that prove nothing. */
static void check_op(void *context, uint32_t index) {
  struct referee *referee = context;
  const struct op *op = scenario_op(referee->scenario, index);
  referee->is_invalid |=
      !model_allows(referee->model, op) || model_refusal(referee->model, op) != op->fails;
  if (!referee->is_invalid && referee->setup->jvm && jvm_has_asserts(referee->setup->jvm))
    referee->is_invalid = breaks_precondition(referee->model, op);
  if (referee->is_invalid) return;
  referee->trial->risked |= defects_risked(referee->model, &referee->memory, op);
  if (referee->setup->jvm) jvm_set_time_limit(referee->setup->jvm, time_limit(referee));
  remember_for_defects(&referee->memory, referee->model, op);
}

struct trial run_trial(const struct trial_setup *setup, const char *text) {
  struct trial trial = {0};
  GString *source = g_string_new(text);
  /* The model checks a case that has been shrunk past its last report, but the parser wants a
   * check. */
  if (!strstr(text, "\nreport")) g_string_append(source, "expect total.malloc.count >= 0\n");
  g_autoptr(GError) error = NULL;
  g_autoptr(scenario_t) scenario = scenario_parse("case", source, &error);
  if (!scenario) return (struct trial){.trouble = g_strdup(error->message)};
  trial.operations = scenario->operation_count;

  g_autofree struct model *model = model_new(setup->release, setup->page_bytes, scenario->level);
  /* These three are counted under with no operation that names them. */
  uint64_t tags = tag_bit(NMT_TAG_CHUNK) | tag_bit(NMT_TAG_THREAD_STACK) | tag_bit(NMT_TAG_NONE);
  struct referee referee = {setup, scenario, model, &trial, .tags_used = tags};
  struct observer observer = {check_op, compare_with_model, &referee};
  g_auto(verdict_t) verdict = {.scenario = scenario,
                               .profile = setup->release->profile,
                               .jvm = setup->jvm,
                               .observer = &observer,
                               .on_its_own = true};
  verdict_reach(&verdict);
  trial.trouble =
      referee.is_invalid ? g_strdup("the model cannot follow the case") : why_not_run(&verdict);
  if (verdict.judgement == SKIPPED || trial.trouble) trial.operations = 0;
  if (verdict.judgement != FAILED || trial.operations == 0) return trial;

  trial.kind = verdict_kind(&verdict);
  if (verdict.reference->failures->len > 0) trial.risked = 0; /* the fault is ours */
  return trial;
}

char *why_not_run(const struct verdict *verdict) {
  if (!verdict->real || !verdict->real->bad_input) return NULL;
  return g_strdup(g_array_index(verdict->real->failures, struct failure, 0).message);
}

void trial_clear(struct trial *trial) {
  g_free(trial->kind);
  g_free(trial->expect_line);
  g_free(trial->trouble);
}

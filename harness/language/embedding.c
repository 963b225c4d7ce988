/* What each part of an `embed` line rules out. */
#include "language/parser.h"

/* The thread library maps stacks, and some releases record their pages as they are not. */
static bool maps_a_thread_stack(const struct op *op) {
  bool has_stack_tag = op->tag == NMT_TAG_THREAD_STACK || op->high_tag == NMT_TAG_THREAD_STACK;
  return op->verb == VERB_THREAD_START || (op->verb <= VERB_SPLIT && has_stack_tag);
}

static bool needs_a_site(const struct op *op) {
  for (const struct operand *operand = verbs[op->verb].operands; operand->label; operand++)
    if (operand->type == OPERAND_SITE) return op->has_site || op->verb < VERB_EXPECT;
  return false;
}

static const char *real_stack_problem(const struct scenario *scenario, const struct op *op) {
  if (op->verb == VERB_REPORT && op->choice == NMT_REPORT_DETAIL_DIFF)
    return "with 'embed real-stacks', the order of a detail.diff would differ from run to run";
  if (!needs_a_site(op)) return NULL;
  const nmt_stack *site = &g_array_index(scenario->sites, nmt_stack, op->site);
  for (size_t i = 0; i < NMT_STACK_DEPTH; i++) {
    const struct named_frame *frame = scenario_frame(scenario, site->frames[i]);
    if (!frame || frame->library)
      return "with 'embed real-stacks', this needs a site= of four named frames with no library";
    if (site->frames[i] >= named_frame_address(MOST_REAL_FRAMES))
      return "with 'embed real-stacks', only the scenario's first 16 frames can be used";
  }
  return NULL;
}

const char *embedding_problem(const struct scenario *scenario, const struct op *op) {
  if (scenario->embeds[EMBED_MAPPINGS] && maps_a_thread_stack(op))
    return "a scenario with 'embed mappings' can have no thread stacks";
  if (scenario->embeds[EMBED_STDIO] && op->verb == VERB_EXPECT_DAMAGE)
    return "with 'embed stdio', damage is only printed; use 'explain' to check the text";
  return scenario->embeds[EMBED_REAL_STACKS] ? real_stack_problem(scenario, op) : NULL;
}

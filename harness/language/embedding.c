/* The syntax of the lines that test libnmt itself, and what each part of `embed` rules out. */
#include "language/parser.h"

bool parse_record_limit(struct parser *parser) {
  struct scanner *scanner = &parser->scanner;
  uint64_t *limit = &parser->scenario->record_limit;
  parser->scenario->tests_libnmt = true;
  return only_once(parser, &(bool){*limit > 0}) && scan_size(scanner, "SIZE", limit) &&
         (*limit > 0 || scan_fail(scanner, scanner->word_start, "a record-limit is above 0"));
}

bool parse_embed(struct parser *parser) {
  static const char *const words[] = {"libc-heap", "fast-calls",  "mappings",
                                      "stdio",     "real-stacks", NULL};
  if (!only_once(parser, &parser->has_embed)) return false;
  parser->scenario->tests_libnmt = true;
  do {
    uint8_t part = 0;
    if (!scan_choice(&parser->scanner, "part", words, &part)) return false;
    parser->scenario->embeds[part] = true;
  } while (!scan_at_end(&parser->scanner));
  return true;
}

/* The thread library maps stacks, and some releases record their pages as they are not. */
static bool maps_a_thread_stack(const struct op *op) {
  bool has_stack_tag = op->tag == NMT_TAG_THREAD_STACK || op->high_tag == NMT_TAG_THREAD_STACK;
  return op->verb == VERB_THREAD_START || (op_family(op) == FAMILY_REGION && has_stack_tag);
}

static bool needs_a_site(const struct op *op) {
  for (const struct operand *operand = verbs[op->verb].operands; operand->label; operand++)
    if (operand->type == OPERAND_SITE) return op->has_site || !op_has_flag(op, CHECKS);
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
  if (op->verb == VERB_START_TRACKING)
    return "'start-tracking' does not go with 'embed', 'record-limit' or 'fail-every-record'";
  if (op->verb == VERB_TOGETHER)
    return "'together' does not go with 'embed', 'record-limit' or 'fail-every-record'";
  if (scenario->embeds[EMBED_REAL_STACKS] && op->verb == VERB_REPEAT && op->loop.site_step)
    return "with 'embed real-stacks', a repeat has no site-step=";
  if (scenario->embeds[EMBED_MAPPINGS] && maps_a_thread_stack(op))
    return "a scenario with 'embed mappings' can have no thread stacks";
  if (scenario->embeds[EMBED_STDIO] && op->verb == VERB_EXPECT_DAMAGE)
    return "with 'embed stdio', damage is only printed; use 'explain' to check the text";
  return scenario->embeds[EMBED_REAL_STACKS] ? real_stack_problem(scenario, op) : NULL;
}

/* The rules that the rows of verbs.c name.
 *
 * What an operation may not do, though each of its operands is well-formed. */
#include "language/parser.h"
#include "language/verbs.h"
#include "support/text_file.h"

enum { WORD_BYTES = 8, MOST_BYTES_WRITTEN = MEGABYTE };

const char *byte_run_problem(G_GNUC_UNUSED const struct parser *parser, const struct op *op) {
  if (op->byte > UINT8_MAX) return "BYTE must be at most 0xff";
  return op->bytes == 0 || op->bytes > MOST_BYTES_WRITTEN ? "count= must be from 1 to 1M" : NULL;
}

const char *metaspace_problem(G_GNUC_UNUSED const struct parser *parser, const struct op *op) {
  const struct metaspace_figures *space = &op->metaspace;
  if ((space->reserved | space->committed | space->used | space->free) % WORD_BYTES)
    return "metaspace sizes are multiples of 8";
  bool fits = space->committed <= space->reserved && space->used <= space->committed &&
              space->free <= space->committed - space->used;
  return fits ? NULL : "used= and free= must fit in committed=, and that in reserved=";
}

static bool is_peak(uint8_t figure) {
  return figure == NMT_MMAP_PEAK || figure == NMT_MALLOC_PEAK || figure == NMT_MALLOC_PEAK_COUNT ||
         figure == NMT_ARENA_PEAK;
}

const char *expect_problem(G_GNUC_UNUSED const struct parser *parser, const struct op *op) {
  if (op->figure == FIGURE_OVERHEAD && op->tag != NMT_TAG_TOTAL)
    return "the overhead is one figure for all tags: write total.malloc.overhead";
  if (op->has_site && op->tag == NMT_TAG_TOTAL)
    return "a site has figures for each tag, and no total";
  bool is_exact = op->choice == IS_EQUAL || op->choice == IS_NOT_EQUAL;
  return op->depends_on_timing && is_peak(op->figure) && is_exact
             ? "after 'together' a peak depends on timing; give it bounds with >= and <="
             : NULL;
}

const char *report_problem(G_GNUC_UNUSED const struct parser *parser, const struct op *op) {
  if (op->choice == REPORT_AT_EXIT && (op->text || op->formats.as))
    return "the exit report takes no scale= and no as=";
  return op_is_hotspots_own(op) && (op->text || op->formats.as || op->formats.reread || op->fails)
             ? "this report takes no keys"
             : NULL;
}

const char *pages_problem(G_GNUC_UNUSED const struct parser *parser, const struct op *op) {
  return (op->address | op->bytes) % PAGE_BYTES || (op->has_bytes && op->bytes == 0)
             ? "this takes whole pages of 4K"
             : NULL;
}

const char *mapping_problem(const struct parser *parser, const struct op *op) {
  if (op->alignment && op->has_address) return "an os-reserve takes at= or align=, not both";
  if (op->alignment && (op->alignment < PAGE_BYTES || (op->alignment & (op->alignment - 1))))
    return "align= is a power of two, at least 4K";
  return pages_problem(parser, op);
}

const char *realloc_problem(G_GNUC_UNUSED const struct parser *parser, const struct op *op) {
  return op->mark && !op->object ? "old= needs a BLOCK that has a name" : NULL;
}

const char *fail_alloc_problem(G_GNUC_UNUSED const struct parser *parser, const struct op *op) {
  return op->nth == 0 ? "N counts from 1, which is the next allocation" : NULL;
}

const char *start_problem(const struct parser *parser, G_GNUC_UNUSED const struct op *op) {
  const struct scenario *scenario = parser->scenario;
  if (parser->depth > 0) return "'start-tracking' cannot stand in a repeat";
  if (scenario->ops->len == 0)
    return parser->mistakes->len ? NULL
                                 : "no operation stands above this line, so it tests nothing";
  return scenario_op(scenario, 0)->is_early ? "a scenario has one 'start-tracking' line at most"
                                            : NULL;
}

const char *explain_problem(const struct parser *parser, G_GNUC_UNUSED const struct op *op) {
  return parser->has_refusal ? NULL : "no earlier line has a fails= to explain";
}

const char *line_check_problem(const struct parser *parser, const struct op *op) {
  if (parser->output == NO_OUTPUT)
    return parser->is_in_together ? "no earlier line of this block prints a report to look in"
                                  : "no earlier line prints a report to look in";
  return parser->output == REFUSED_OUTPUT && op->verb == VERB_EXPECT_NO_LINE
             ? "the last report or pp has a fails=, so there is no report to look in"
             : NULL;
}

const char *op_problem(const struct parser *parser, const struct op *op) {
  const char *problem = live_problem(parser, op);
  if (!problem && parser->is_in_together) problem = problem_in_together(parser, op);
  return problem || !verbs[op->verb].problem ? problem : verbs[op->verb].problem(parser, op);
}

const char *successor_problem(const struct op *op, const struct op *next) {
  if (op_is_hotspots_own(op) && !(next && op_has_flag(next, LOOKS_AT_TEXT)))
    return "no golden has this report, so an expect-line must follow it";
  if (op->verb == VERB_FAIL_RECORDS && !(next && op_has_flag(next, MAKES_RECORDS)))
    return "an operation must follow in which the tracker allocates, such as a malloc or a report";
  if (op->is_early && !op_has_flag(op, RUNS_EARLY))
    return "only blocks can stand above 'start-tracking'; move this below it";
  if (op->is_early && op->fails && op->fails != NMT_ERR_OUT_OF_MEMORY)
    return "above 'start-tracking' the only refusal is out-of-memory";
  return NULL;
}

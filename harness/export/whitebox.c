#include "export/statements.h"

static const struct test_figure test_figures[] = {
    {NMT_MMAP_RESERVED, NMT_ROW_MMAP, NMT_FIELD_RESERVED, "mmap: reserved=(\\d+)",
     "mmap: reserved=\\d+ ([+-]\\d+)"},
    {NMT_MMAP_COMMITTED, NMT_ROW_MMAP, NMT_FIELD_COMMITTED, "mmap: .* committed=(\\d+)",
     "mmap: .* committed=\\d+ ([+-]\\d+)"},
    {NMT_MALLOC_SIZE, NMT_ROW_MALLOC, NMT_FIELD_SIZE, "malloc=(\\d+)",
     "malloc=[^#]* ([+-]\\d+) ?[#)]"},
    {NMT_MALLOC_COUNT, NMT_ROW_MALLOC, NMT_FIELD_COUNT, "malloc=[^#)]*#(\\d+)", NULL},
    {NMT_ARENA_SIZE, NMT_ROW_ARENA, NMT_FIELD_SIZE, "arena=(\\d+)", "arena=\\d+ ([+-]\\d+)"},
    {NMT_ARENA_COUNT, NMT_ROW_ARENA, NMT_FIELD_COUNT, "arena=[^#)]*#(\\d+)", NULL},
};

const struct test_figure *test_figure_at(size_t index) {
  return index < G_N_ELEMENTS(test_figures) ? &test_figures[index] : NULL;
}

const struct test_figure *test_figure_of(nmt_figure figure) {
  for (size_t i = 0; i < G_N_ELEMENTS(test_figures); i++)
    if (test_figures[i].figure == figure) return &test_figures[i];
  return NULL;
}

int fixed_tag_number(nmt_tag tag) {
  static const nmt_tag first_tags[] = {NMT_TAG_JAVA_HEAP,    NMT_TAG_CLASS, NMT_TAG_THREAD,
                                       NMT_TAG_THREAD_STACK, NMT_TAG_CODE,  NMT_TAG_GC};
  for (size_t number = 0; number < G_N_ELEMENTS(first_tags); number++)
    if (first_tags[number] == tag) return (int)number;
  return -1;
}

bool arenas_disturb(const struct scenario *scenario, const struct test_figure *figure) {
  for (size_t i = 0; figure->row == NMT_ROW_MALLOC && i < scenario->ops->len; i++)
    if (scenario_op(scenario, i)->verb == VERB_ARENA) return true;
  return false;
}

static const char *lack_of_reserve(const struct op *op) {
  if (op->tag != NMT_TAG_TEST) return "WhiteBox reserves only with tag=mtTest";
  return op->alignment ? "WhiteBox has no call that reserves with align=" : NULL;
}

static const char *lack_of_malloc(const struct op *op) {
  if (op->tag == NMT_TAG_THREAD || op->tag == NMT_TAG_THREAD_STACK)
    return "a report may not name this tag at a site, so a test cannot find it; use mtTest or mtGC";
  if (op->tag == NMT_TAG_TEST || fixed_tag_number(op->tag) >= 0) return NULL;
  return "WhiteBox takes a tag by its number, and this one's depends on the release; use mtTest, "
         "mtGC, mtCode or mtClass";
}

static bool lists_sites(const struct op *op) {
  return op->verb == VERB_REPORT &&
         (op->choice == NMT_REPORT_DETAIL || op->choice == NMT_REPORT_DETAIL_DIFF);
}

/* A JVM's summary mixes these blocks with its own, so a test sees them only at their sites. */
static bool has_unseen_blocks(const struct scenario *scenario) {
  bool is_test_mixed = arenas_disturb(scenario, test_figure_of(NMT_MALLOC_SIZE)), has_any = false;
  for (size_t i = 0; i < scenario->ops->len; i++) {
    const struct op *op = scenario_op(scenario, i);
    if (lists_sites(op)) return false;
    has_any |= op->verb == VERB_MALLOC && (op->tag != NMT_TAG_TEST || is_test_mixed);
  }
  return has_any;
}

static const char *lack_of_report(const struct scenario *scenario, const struct op *op) {
  if (op->choice == REPORT_AT_EXIT || op_is_hotspots_own(op))
    return "a test can check only a summary, a detail report and their diffs";
  if (op->formats.as || op->formats.reread) return "a JVM prints only its own format";
  if (!has_unseen_blocks(scenario)) return NULL;
  return "a JVM's summary mixes these blocks with its own, so a test would not see them; use "
         "'report detail', or tag=mtTest and no arena";
}

static const char *lack_of_expect(const struct scenario *scenario, const struct op *op) {
  if (op->tag != NMT_TAG_TEST)
    return "a test can expect only mtTest's figures, as the JVM's own memory is in the others";
  if (op->has_site || op->site) return "a test cannot expect a site's figure; use 'report detail'";
  if (!test_figure_of(op->figure)) return "a test can expect only sizes and counts, not peaks";
  if (!arenas_disturb(scenario, test_figure_of(op->figure))) return NULL;
  return "WhiteBox's arenas are blocks of mtTest themselves, so this figure would differ";
}

const char *whitebox_lacks(const struct scenario *scenario, const struct op *op) {
  if (op->fails) return "WhiteBox does not tell why it refuses, so fails= has no test";
  if (op->verb == VERB_RESERVE || op->verb == VERB_OS_RESERVE) return lack_of_reserve(op);
  if (op->verb == VERB_MALLOC) return lack_of_malloc(op);
  if (op->verb == VERB_FREE && (!op->object || op->address != 0))
    return "a test can free only the start of a block";
  if (op->verb == VERB_ARENA && op->tag != NMT_TAG_TEST)
    return "WhiteBox makes arenas only with tag=mtTest";
  if (op->verb == VERB_REPORT) return lack_of_report(scenario, op);
  return op->verb == VERB_EXPECT ? lack_of_expect(scenario, op) : NULL;
}

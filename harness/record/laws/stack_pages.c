/* Pages of stacks that were resident before a probe are committed after it. */
#include "record/laws/laws.h"
#include "record/procfs.h"

#include <errno.h>

struct stack {
  struct span span;
  const struct site *site;
};

struct stack_state {
  GHashTable *stacks; /* by lowest address */
  spans_t *resident;  /* before the latest probe, in the stacks that are still there */
  spans_t *found;     /* by reports */
  spans_t *covered;   /* the byte below each stack that was there during the latest probe */
};

static void start(void *state) {
  *(struct stack_state *)state = (struct stack_state){
      g_hash_table_new_full(NULL, NULL, NULL, g_free), spans_new(), spans_new(), spans_new()};
}

static void clear(void *pointer) {
  struct stack_state *state = pointer;
  g_hash_table_unref(state->stacks);
  g_array_unref(state->resident);
  g_array_unref(state->found);
  g_array_unref(state->covered);
}

static void take_call(void *pointer, G_GNUC_UNUSED struct evidence *evidence,
                      const struct tracker_call *call) {
  struct stack_state *state = pointer;
  if (call->op.verb == VERB_THREAD_START) {
    struct stack stack = {call_span(call), call->site};
    g_hash_table_insert(state->stacks, GSIZE_TO_POINTER(call->op.address),
                        g_memdup2(&stack, sizeof stack));
    spans_add(state->covered, span_of(call->op.address - 1, 1));
  }
  if (call->op.verb == VERB_THREAD_END)
    g_hash_table_remove(state->stacks, GSIZE_TO_POINTER(call->op.address));
  if (call_reserves(call) || call->op.verb == VERB_THREAD_END) {
    spans_remove(state->resident, call_span(call));
    spans_remove(state->found, call_span(call));
  }
  if (call->is_of_probe) spans_add(state->found, call_span(call));
}

/* HotSpot does not look below pages that a report once found apart from the stack's top. Whether a
 * report meets such a gap is chance, and the audit's own reports would add to it. */
static struct span part_to_judge(const struct stack_state *state, struct span stack) {
  g_autoptr(spans_t) found = spans_within(state->found, stack);
  for (size_t i = 0; i < found->len; i++)
    if (spans_at(found, i).end < stack.end) stack.start = spans_at(found, i).end;
  return stack;
}

/* A JVM that is killed while it waits has no pages to ask about. */
static void add_resident(struct evidence *evidence, const spans_t *within, spans_t *resident) {
  if (!procfs_resident_pages(evidence->jvm->pid, within, resident) && errno != ESRCH &&
      errno != ENOENT)
    evidence->page_errno = errno;
}

static void before_probe(struct stack_state *state, struct evidence *evidence) {
  g_array_set_size(state->covered, 0);
  g_array_set_size(state->resident, 0);
  g_autoptr(spans_t) all = spans_new();
  g_autoptr(GList) stacks = g_hash_table_get_values(state->stacks);
  for (const GList *link = stacks; link; link = link->next) {
    struct span stack = ((const struct stack *)link->data)->span;
    spans_add(all, part_to_judge(state, stack));
    spans_add(state->covered, span_of(stack.start - 1, 1));
  }
  g_autoptr(spans_t) tracked =
      ledger_claims(evidence->ledger, CLAIM_RESERVED, NMT_TAG_THREAD_STACK);
  spans_keep_only(all, tracked);
  add_resident(evidence, all, state->resident);
}

/* The scenario also has the stack that touches this one from above, if there is one. */
static void set_example(const struct stack_state *state, const struct evidence *evidence,
                        struct finding *finding, const struct stack *stack,
                        uint64_t uncounted_bytes) {
  const struct stack *above = g_hash_table_lookup(state->stacks, GSIZE_TO_POINTER(stack->span.end));
  struct span focus = {stack->span.start, above ? above->span.end : stack->span.end};
  finding_set_example(finding, stack->span, uncounted_bytes,
                      call_log_excerpt(&evidence->log, focus, evidence->log.length),
                      spans_within(state->resident, focus));
  finding->site = stack->site;
}

/* One finding stands for all the stacks that the known defect explains, and one for the others, as
 * they were at the probe that missed the most. */
static void report(const struct stack_state *state, struct evidence *evidence,
                   const spans_t *uncounted, bool of_known) {
  const struct stack *worst = NULL;
  uint64_t worst_bytes = 0, total_bytes = 0, count = 0;
  bool joins_stacks = nmt_profile_has(evidence->jvm->profile, NMT_FEATURE_TREE_MAP);
  g_autoptr(GList) stacks = g_hash_table_get_values(state->stacks);
  for (const GList *link = stacks; link; link = link->next) {
    const struct stack *stack = link->data;
    if (of_known != (joins_stacks && spans_hold(state->covered, stack->span.end - 1))) continue;
    g_autoptr(spans_t) own = spans_within(uncounted, stack->span);
    count += own->len > 0;
    total_bytes += spans_bytes(own);
    if (spans_bytes(own) <= worst_bytes) continue;
    worst = stack;
    worst_bytes = spans_bytes(own);
  }
  if (!worst) return;
  struct finding *finding = findings_group(
      evidence->findings, (struct law_case){LAW_RESIDENT_STACK_IS_COUNTED, NMT_TAG_THREAD_STACK,
                                            NULL, of_known ? TOUCHING_STACKS_DEFECT : NULL});
  finding->is_in_every_jvm = of_known;
  if (finding->total_bytes >= total_bytes) return;
  finding->range_count = count;
  finding->total_bytes = total_bytes;
  set_example(state, evidence, finding, worst, worst_bytes);
}

static void after_probe(struct stack_state *state, struct evidence *evidence) {
  g_autoptr(spans_t) committed = ledger_claims(evidence->ledger, CLAIM_COMMITTED, NMT_TAG_TOTAL);
  g_autoptr(spans_t) not_committed = g_array_copy(state->resident);
  spans_remove_all(not_committed, committed);
  g_autoptr(spans_t) uncounted = spans_new(); /* a page may have left since */
  add_resident(evidence, not_committed, uncounted);
  report(state, evidence, uncounted, true);
  report(state, evidence, uncounted, false);
}

static void take_notice(void *state, struct evidence *evidence, const struct notice *notice) {
  if (notice->kind == NOTICE_BEFORE_PROBE) before_probe(state, evidence);
  if (notice->kind == NOTICE_AFTER_PROBE) after_probe(state, evidence);
}

const struct check stack_page_check = {sizeof(struct stack_state), start, take_call, take_notice,
                                       .clear = clear};

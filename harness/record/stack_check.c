#include "record/audit_parts.h"
#include "record/process.h"

struct stack {
  struct span span;
  const struct site *site;
};

struct stack_check {
  struct evidence *evidence;
  GHashTable *stacks; /* by lowest address */
  spans_t *resident;  /* before the latest probe, in the stacks that are still there */
  bool is_probing;
  spans_t *found; /* by the audit's own probes */
};

struct stack_check *stack_check_new(struct evidence *evidence) {
  struct stack_check *check = g_new(struct stack_check, 1);
  *check = (struct stack_check){evidence, g_hash_table_new_full(NULL, NULL, NULL, g_free),
                                .resident = spans_new(), .found = spans_new()};
  return check;
}

void stack_check_free(struct stack_check *check) {
  g_hash_table_unref(check->stacks);
  g_array_unref(check->resident);
  g_array_unref(check->found);
  g_free(check);
}

void stack_check_follow(struct stack_check *check, const struct tracker_call *call) {
  if (call->op.verb == VERB_THREAD_START) {
    struct stack stack = {call_span(call), call->site};
    g_hash_table_insert(check->stacks, GSIZE_TO_POINTER(call->op.address),
                        g_memdup2(&stack, sizeof stack));
  }
  if (call->op.verb == VERB_THREAD_END)
    g_hash_table_remove(check->stacks, GSIZE_TO_POINTER(call->op.address));
  if (call->op.verb == VERB_THREAD_START || call->op.verb == VERB_THREAD_END) {
    spans_remove(check->resident, call_span(call));
    spans_remove(check->found, call_span(call));
  }
  if (call->is_of_probe && check->is_probing) spans_add(check->found, call_span(call));
}

/* HotSpot does not look below pages that it once found apart from the stack's top. Where the
 * audit's own probe found them, the JVM alone might have counted the rest. */
static struct span part_to_judge(const struct stack_check *check, struct span stack) {
  g_autoptr(spans_t) found = spans_within(check->found, stack);
  for (size_t i = 0; i < found->len; i++)
    if (spans_at(found, i).end < stack.end) stack.start = spans_at(found, i).end;
  return stack;
}

bool stack_check_before_probe(struct stack_check *check) {
  g_autoptr(spans_t) all = spans_new();
  g_autoptr(GList) stacks = g_hash_table_get_values(check->stacks);
  for (const GList *link = stacks; link; link = link->next)
    spans_add(all, part_to_judge(check, ((const struct stack *)link->data)->span));
  check->is_probing = true;
  g_array_set_size(check->resident, 0);
  return process_resident_pages(check->evidence->pid, all, check->resident);
}

/* The scenario also has the stack that touches this one from above, if there is one. */
static void set_example(const struct stack_check *check, struct finding *finding,
                        const struct stack *stack, uint64_t uncounted_bytes) {
  const struct stack *above = g_hash_table_lookup(check->stacks, GSIZE_TO_POINTER(stack->span.end));
  struct span focus = {stack->span.start, above ? above->span.end : stack->span.end};
  const struct call_log *log = &check->evidence->log;
  finding_set_example(finding, stack->span, uncounted_bytes,
                      call_log_excerpt(log, focus, log->length),
                      spans_within(check->resident, focus));
}

/* One finding stands for all stacks, as they were at the probe that missed the most. */
static void report(const struct stack_check *check, const spans_t *uncounted) {
  struct finding *finding = NULL;
  for (size_t i = 0; i < check->evidence->findings->len; i++) {
    struct finding *known = g_ptr_array_index(check->evidence->findings, i);
    if (known->kind == FOUND_UNCOUNTED_STACK) finding = known;
  }
  if (finding && finding->total_bytes >= spans_bytes(uncounted)) return;
  if (!finding)
    finding = findings_group(check->evidence->findings, FOUND_UNCOUNTED_STACK, NMT_TAG_THREAD_STACK,
                             NULL);
  const struct stack *worst = NULL;
  uint64_t worst_bytes = finding->range_count = 0;
  g_autoptr(GList) stacks = g_hash_table_get_values(check->stacks);
  for (const GList *link = stacks; link; link = link->next) {
    const struct stack *stack = link->data;
    g_autoptr(spans_t) own = spans_within(uncounted, stack->span);
    finding->range_count += own->len > 0;
    if (spans_bytes(own) <= worst_bytes) continue;
    worst = stack;
    worst_bytes = spans_bytes(own);
  }
  g_assert(worst);
  finding->total_bytes = spans_bytes(uncounted);
  finding->site = worst->site;
  finding->is_in_every_jvm = nmt_profile_has(check->evidence->log.profile, NMT_FEATURE_TREE_MAP);
  set_example(check, finding, worst, worst_bytes);
}

bool stack_check_after_probe(struct stack_check *check) {
  check->is_probing = false;
  g_autoptr(spans_t) committed = ledger_claims(check->evidence->ledger, CLAIM_COMMITTED);
  g_autoptr(spans_t) not_committed = g_array_copy(check->resident);
  spans_remove_all(not_committed, committed);
  g_autoptr(spans_t) uncounted = spans_new(); /* a page may have left since */
  if (!process_resident_pages(check->evidence->pid, not_committed, uncounted)) return false;
  if (uncounted->len > 0) report(check, uncounted);
  return true;
}

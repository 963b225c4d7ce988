/* Each thread of the JVM has its stack in the tracker, and one that has ended has none. A thread
 * tells the tracker of its own stack, so the order of its messages decides most cases. */
#include "record/laws/laws.h"
#include "record/procfs.h"

struct thread {
  uint64_t stack_pointer; /* 0 unless it is in the JVM */
  bool has_told;          /* of its stack, since it last left the JVM */
  bool has_detached;
  struct span stack; /* until it is released */
  const struct site *site;
  uint64_t log_length; /* when the stack was told */
  struct doubt doubt;
};

struct thread_state {
  GHashTable *threads; /* by the kernel's id */
};

static void start(void *state) {
  ((struct thread_state *)state)->threads = g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

static void clear(void *state) { g_hash_table_unref(((struct thread_state *)state)->threads); }

static struct thread *thread_of(struct thread_state *state, pid_t id) {
  struct thread *thread = g_hash_table_lookup(state->threads, GINT_TO_POINTER(id));
  if (!thread)
    g_hash_table_insert(state->threads, GINT_TO_POINTER(id), thread = g_new0(struct thread, 1));
  return thread;
}

static void report_stackless(struct evidence *evidence, const struct thread *thread) {
  struct entry there = ledger_entry(evidence->ledger, CLAIM_RESERVED, thread->stack_pointer);
  bool is_in_hole = there.tag == NMT_TAG_CLASS_SHARED &&
                    evidence->jvm->release <= LAST_RELEASE_WITH_ARCHIVE_HOLES;
  struct finding *finding = findings_group(
      evidence->findings, (struct law_case){LAW_THREAD_HAS_STACK, NMT_TAG_THREAD_STACK,
                                            thread->site, is_in_hole ? ARCHIVE_HOLE_DEFECT : NULL});
  finding->range_count++;
  finding_set_remark(finding, "%" G_GUINT64_FORMAT " thread%s ran where the tracker has no stack.",
                     finding->range_count, plural(finding->range_count));
}

/* A thread enters the JVM and tells of its stack in either order. The list ignores a stack that
 * lies in some other regions, whose end is then not the stack's. */
static void check_stack(struct evidence *evidence, const struct thread *thread) {
  uint64_t pointer = thread->stack_pointer;
  if (!pointer || !thread->has_told) return;
  bool is_ignored = !nmt_profile_has(evidence->jvm->profile, NMT_FEATURE_TREE_MAP) &&
                    pointer + ledger_bytes_from(evidence->ledger, pointer) > thread->stack.end;
  if (is_ignored || !span_holds(thread->stack, pointer)) report_stackless(evidence, thread);
}

static void take_call(void *state, struct evidence *evidence, const struct tracker_call *call) {
  if (call->op.verb == VERB_THREAD_END) thread_of(state, call->thread)->stack = (struct span){0};
  if (call->op.verb != VERB_THREAD_START) return;
  struct thread *thread = thread_of(state, call->thread);
  *thread = (struct thread){thread->stack_pointer, .has_told = true, .stack = call_span(call),
                            .site = call->site, .log_length = evidence->log.length};
  check_stack(evidence, thread);
}

static void take_notice(void *state, struct evidence *evidence, const struct notice *notice) {
  if (notice->kind == NOTICE_THREAD_ENTERS) {
    struct thread *thread = thread_of(state, notice->thread);
    if (thread->stack_pointer) return; /* libc gives an ending thread its Thread once more */
    thread->stack_pointer = notice->span.start;
    check_stack(evidence, thread);
  } else if (notice->kind == NOTICE_THREAD_LEAVES || notice->kind == NOTICE_THREAD_DETACHES) {
    struct thread *thread = thread_of(state, notice->thread);
    if (thread->stack_pointer && !thread->has_told && !is_settled(thread->doubt))
      report_stackless(evidence, thread);
    *thread = (struct thread){.has_detached = notice->kind == NOTICE_THREAD_DETACHES,
                              .stack = thread->stack,
                              .site = thread->site,
                              .log_length = thread->log_length};
  }
}

static void report_lost_stack(struct evidence *evidence, const struct thread *thread) {
  bool is_known =
      thread->has_detached && evidence->jvm->release <= LAST_RELEASE_THAT_KEEPS_DETACHED_STACKS;
  struct finding *finding =
      findings_group(evidence->findings,
                     (struct law_case){LAW_ENDED_THREAD_HAS_NO_STACK, NMT_TAG_THREAD_STACK,
                                       thread->site, is_known ? DETACHED_THREAD_DEFECT : NULL});
  finding->range_count++;
  finding->total_bytes += span_bytes(thread->stack);
  if (span_bytes(thread->stack) > finding->example_bytes)
    finding_set_example(finding, thread->stack, span_bytes(thread->stack),
                        call_log_excerpt(&evidence->log, thread->stack, thread->log_length), NULL);
}

/* True once there is no more to learn of it. The last messages of an ended thread may be unread. */
static gboolean look_at_thread(void *id, void *pointer, void *context) {
  struct thread *thread = pointer;
  struct evidence *evidence = context;
  bool has_stack = span_bytes(thread->stack) > 0;
  if (!thread->stack_pointer && !has_stack) return TRUE;
  if (thread->stack_pointer && !thread->has_told) {
    if (has_lasted(evidence, &thread->doubt)) report_stackless(evidence, thread);
    return FALSE;
  }
  if (procfs_has_thread(evidence->jvm->pid, GPOINTER_TO_INT(id))) return FALSE;
  if (!has_stack) return TRUE;
  if (!has_lasted(evidence, &thread->doubt)) return FALSE;
  report_lost_stack(evidence, thread);
  spans_add(evidence->lost_stacks, thread->stack);
  return TRUE;
}

static void look(void *state, struct evidence *evidence) {
  g_hash_table_foreach_remove(((struct thread_state *)state)->threads, look_at_thread, evidence);
}

const struct check thread_check = {
    sizeof(struct thread_state), start, take_call, take_notice, .look = look, .clear = clear};

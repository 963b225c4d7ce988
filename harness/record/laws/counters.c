/* Figures that must agree with something outside the tracker. */
#include "record/laws/laws.h"
#include "record/procfs.h"

#include <inttypes.h>

/* Two figures are wrong only if neither moves, as a busy JVM always has one ahead of the other. */
struct pair {
  uint64_t counted, real;
  struct doubt doubt;
};

struct counter_state {
  uint64_t stacks; /* that the tracker was told of, and not of their end */
  const struct site *untagged_site;
  struct pair threads, heap_maximum, heap_file;
  struct doubt untagged;
};

static void take_call(void *pointer, G_GNUC_UNUSED struct evidence *evidence,
                      const struct tracker_call *call) {
  struct counter_state *state = pointer;
  state->stacks += call->op.verb == VERB_THREAD_START;
  state->stacks -= call->op.verb == VERB_THREAD_END;
}

static bool is_untagged(const struct build_tag *tag) {
  return tag->tag == NMT_TAG_NONE && !tag->is_its_own;
}

static void take_notice(void *state, G_GNUC_UNUSED struct evidence *evidence,
                        const struct notice *notice) {
  if (notice->kind == NOTICE_NEW_SITE && is_untagged(notice->tag))
    ((struct counter_state *)state)->untagged_site = notice->site;
}

static bool stays_wrong(struct evidence *evidence, struct pair *pair, uint64_t counted,
                        uint64_t real, bool is_wrong) {
  if (is_settled(pair->doubt)) return false;
  if (counted != pair->counted || real != pair->real) *pair = (struct pair){counted, real, {0}};
  return is_wrong && has_lasted(evidence, &pair->doubt);
}

static struct finding *finding_of(struct evidence *evidence, enum law law, nmt_tag tag) {
  return findings_group(evidence->findings, (struct law_case){law, tag, NULL, NULL});
}

static void look_at_heap(struct counter_state *state, struct evidence *evidence) {
  uint64_t committed = ledger_figure(evidence->ledger, NMT_TAG_JAVA_HEAP, NMT_MMAP_COMMITTED);
  uint64_t maximum = read_variable(evidence, BIND_MAX_HEAP_FLAG);
  if (stays_wrong(evidence, &state->heap_maximum, committed, maximum, committed > maximum))
    finding_set_remark(finding_of(evidence, LAW_HEAP_IS_WITHIN_MAXIMUM, NMT_TAG_JAVA_HEAP),
                       "The tracker has %" PRIu64 " bytes committed, and MaxHeapSize is %" PRIu64
                       ".",
                       committed, maximum);
  if (evidence->heap_file < 0) return;
  uint64_t in_file = procfs_file_bytes(evidence->jvm->pid, evidence->heap_file);
  if (stays_wrong(evidence, &state->heap_file, committed, in_file, committed != in_file))
    finding_set_remark(finding_of(evidence, LAW_HEAP_IS_ITS_FILE, NMT_TAG_JAVA_HEAP),
                       "The tracker has %" PRIu64 " bytes committed, and the file takes %" PRIu64
                       ".",
                       committed, in_file);
}

static void look_at_untagged_blocks(struct counter_state *state, struct evidence *evidence) {
  const struct build *jvm = evidence->jvm;
  struct live_figures figures;
  if (!evidence->is_started || is_settled(state->untagged) || !read_malloc_figures(jvm, &figures))
    return;
  uint64_t in_blocks = 0, in_arenas = 0;
  for (const struct build_tag *tag = jvm->tags; tag < jvm->tags + jvm->tag_count; tag++) {
    if (!is_untagged(tag)) continue;
    live_figure(jvm, &figures, tag, NMT_MALLOC_SIZE, &in_blocks);
    live_figure(jvm, &figures, tag, NMT_ARENA_SIZE, &in_arenas);
  }
  if (in_blocks + in_arenas == 0)
    state->untagged = (struct doubt){0};
  else if ((state->untagged.first_look || evidence->look_kind == LOOK_AT_REST) &&
           has_lasted(evidence, &state->untagged))
    finding_set_remark(
        findings_group(evidence->findings, (struct law_case){LAW_ALL_IS_TAGGED, NMT_TAG_NONE,
                                                             state->untagged_site, NULL}),
        "Blocks have %" PRIu64 " bytes there, and arenas %" PRIu64 ".", in_blocks, in_arenas);
}

static void look(void *pointer, struct evidence *evidence) {
  struct counter_state *state = pointer;
  uint64_t threads = read_variable(evidence, BIND_THREAD_COUNT);
  if (stays_wrong(evidence, &state->threads, threads, state->stacks, threads != state->stacks))
    finding_set_remark(finding_of(evidence, LAW_THREADS_ARE_COUNTED, NMT_TAG_THREAD_STACK),
                       "The tracker counts %" PRIu64 " threads, and was told of %" PRIu64 ".",
                       threads, state->stacks);
  look_at_heap(state, evidence);
  look_at_untagged_blocks(state, evidence);
}

const struct check counter_check = {sizeof(struct counter_state), .take_call = take_call,
                                    .take_notice = take_notice, .look = look};

/* The one frame of each stack in the tracker is the address of a struct site. */
#include "record/ledger.h"

struct ledger {
  nmt_tracker *tracker;
  const struct site *site; /* of the call that is being applied */
  GHashTable *files;       /* from the JVM's own to the tracker's */
};

static void capture(void *ledger, G_GNUC_UNUSED uintptr_t caller, nmt_stack *stack) {
  stack->frames[0] = (uintptr_t)((struct ledger *)ledger)->site;
}

/* The ledger prints no stack. */
static void leave_unnamed(G_GNUC_UNUSED void *ledger, G_GNUC_UNUSED uintptr_t address,
                          G_GNUC_UNUSED nmt_frame_name *name) {}

static void need_memory(nmt_status status) {
  if (status == NMT_ERR_OUT_OF_MEMORY) g_error("out of memory");
}

struct ledger *ledger_new(const nmt_profile *profile) {
  struct ledger *ledger = g_new0(struct ledger, 1);
  ledger->files = g_hash_table_new(NULL, NULL);
  nmt_stack_source source = {capture, leave_unnamed, ledger};
  nmt_options options = NMT_OPTIONS_INIT(NMT_LEVEL_DETAIL);
  options.profile = profile;
  options.stack_source = &source;
  need_memory(nmt_tracker_create(&options, &ledger->tracker));
  return ledger;
}

void ledger_free(struct ledger *ledger) {
  if (!ledger) return;
  nmt_tracker_destroy(ledger->tracker);
  g_hash_table_unref(ledger->files);
  g_free(ledger);
}

/* It is made when it is first used, as the ledger needs no title. */
static nmt_memory_file *file_of(struct ledger *ledger, const struct tracker_call *call) {
  nmt_memory_file *file = g_hash_table_lookup(ledger->files, GSIZE_TO_POINTER(call->object));
  if (file) return file;
  need_memory(nmt_memory_file_create(ledger->tracker, "file", &file));
  g_hash_table_insert(ledger->files, GSIZE_TO_POINTER(call->object), file);
  return file;
}

nmt_status ledger_apply(struct ledger *ledger, const struct tracker_call *call) {
  nmt_tracker *tracker = ledger->tracker;
  uint64_t base = call->op.address, bytes = call->op.bytes;
  ledger->site = call->site;
  switch (call->op.verb) {
  case VERB_RESERVE: return nmt_record_reserve(tracker, base, bytes, call->tag->tag);
  case VERB_COMMIT: return nmt_record_commit(tracker, base, bytes);
  case VERB_UNCOMMIT: return nmt_record_uncommit(tracker, base, bytes);
  case VERB_RELEASE: return nmt_record_release(tracker, base, bytes);
  case VERB_RETAG: return nmt_record_retag(tracker, base, bytes, call->tag->tag);
  case VERB_SPLIT:
    return nmt_record_split(tracker, base, bytes, call->op.split_offset, call->tag->tag,
                            call->high_tag->tag);
  case VERB_THREAD_START: return nmt_record_thread_start(tracker, base, bytes);
  case VERB_THREAD_END: return nmt_record_thread_end(tracker, base, bytes);
  case VERB_FILE_ALLOC:
    return nmt_memory_file_allocate(file_of(ledger, call), base, bytes, call->tag->tag);
  case VERB_FILE_FREE: return nmt_memory_file_free(file_of(ledger, call), base, bytes);
  default: return NMT_OK;
  }
}

uint64_t ledger_figure(struct ledger *ledger, nmt_tag tag, nmt_figure figure) {
  return nmt_tag_figure(ledger->tracker, tag, figure);
}

uint64_t ledger_bytes_from(struct ledger *ledger, uint64_t address) {
  return nmt_region_bytes_from(ledger->tracker, address);
}

struct claim_search {
  enum claim claim;
  nmt_tag tag;
  spans_t *all;
  uint64_t address;
  struct entry entry;
};

static void visit(void *context, const nmt_range_info *range) {
  struct claim_search *search = context;
  struct span span = span_of(range->base, range->bytes);
  if (range->committed != (search->claim == CLAIM_COMMITTED)) return;
  if (search->all && (search->tag == NMT_TAG_TOTAL || search->tag == range->tag))
    spans_add(search->all, span);
  if (span_holds(span, search->address))
    search->entry = (struct entry){span, range->tag, (const struct site *)range->site.frames[0]};
}

spans_t *ledger_claims(struct ledger *ledger, enum claim claim, nmt_tag tag) {
  struct claim_search search = {claim, tag, .all = spans_new()};
  need_memory(nmt_visit_ranges(ledger->tracker, visit, &search));
  return search.all;
}

struct entry ledger_entry(struct ledger *ledger, enum claim claim, uint64_t address) {
  struct claim_search search = {claim, .address = address};
  need_memory(nmt_visit_ranges(ledger->tracker, visit, &search));
  return search.entry;
}

/* All the region calls of a run, in a temporary file, and the few of them that explain a range. */
#include "record/ledger.h"

/* The latest calls on the range itself are shown even if they changed nothing. */
enum { CALLS_ALWAYS_SHOWN = 8, MOST_CANDIDATES = 400 };

struct record {
  struct tracker_call call;
  bool is_fresh;
};

/* The reservation that an address goes back to. */
struct origin {
  uint64_t address, index;
  struct span span;
};

void call_log_add(struct call_log *log, const struct tracker_call *call, bool is_fresh) {
  struct record record = {*call, is_fresh};
  log->length += fwrite(&record, sizeof record, 1, log->file);
}

static bool read_record(const struct call_log *log, uint64_t index, struct record *record) {
  if (index == 0) fseek(log->file, 0, SEEK_SET);
  return fread(record, sizeof *record, 1, log->file) == 1;
}

static struct origin find_origin(const struct call_log *log, uint64_t address, uint64_t length) {
  struct origin origin = {address, 0, span_of(address, 1)};
  struct record record;
  for (uint64_t i = 0; i < length && read_record(log, i, &record); i++)
    if (record.is_fresh && call_reserves(&record.call) &&
        span_holds(call_span(&record.call), address))
      origin = (struct origin){address, i, call_span(&record.call)};
  return origin;
}

static bool follows_from(struct origin origin, uint64_t index, const struct tracker_call *call) {
  return index >= origin.index && spans_meet(call_span(call), origin.span);
}

static GArray *find_candidates(const struct call_log *log, struct span focus, uint64_t length) {
  struct origin low = find_origin(log, focus.start, length);
  struct origin high = find_origin(log, focus.end - 1, length);
  GArray *calls = g_array_new(FALSE, FALSE, sizeof(struct tracker_call));
  struct record record;
  for (uint64_t i = 0; i < length && read_record(log, i, &record); i++) {
    const struct tracker_call *call = &record.call;
    bool only_commits = call->op.verb == VERB_COMMIT || call->op.verb == VERB_UNCOMMIT;
    if (!follows_from(low, i, call) && !follows_from(high, i, call)) continue;
    if (only_commits && !spans_meet(call_span(call), focus)) continue;
    if (calls->len == MOST_CANDIDATES) g_array_remove_index(calls, MOST_CANDIDATES / 2);
    g_array_append_val(calls, *call);
  }
  fseek(log->file, 0, SEEK_END);
  return calls;
}

struct effect {
  uint64_t refusals, reserved, committed, tag;
};

static uint64_t bytes_claimed(struct ledger *ledger, enum claim claim, struct span focus) {
  g_autoptr(spans_t) all = ledger_claims(ledger, claim, NMT_TAG_TOTAL);
  return spans_bytes_within(all, focus);
}

static struct effect effect_without(const nmt_profile *profile, const GArray *calls,
                                    size_t left_out, struct span focus) {
  g_autoptr(ledger_t) ledger = ledger_new(profile);
  struct effect effect = {0};
  for (size_t i = 0; i < calls->len; i++)
    if (i != left_out)
      effect.refusals +=
          ledger_apply(ledger, &g_array_index(calls, struct tracker_call, i)) != NMT_OK;
  effect.reserved = bytes_claimed(ledger, CLAIM_RESERVED, focus);
  effect.committed = bytes_claimed(ledger, CLAIM_COMMITTED, focus);
  effect.tag = (uint64_t)ledger_entry(ledger, CLAIM_RESERVED, focus.start).tag;
  return effect;
}

GArray *call_log_excerpt(const struct call_log *log, struct span focus, uint64_t length) {
  GArray *calls = find_candidates(log, focus, length);
  struct effect whole = effect_without(log->profile, calls, SIZE_MAX, focus);
  size_t shown = 0;
  for (guint i = calls->len; i-- > 0;) {
    bool is_on_focus = spans_meet(call_span(&g_array_index(calls, struct tracker_call, i)), focus);
    if (is_on_focus && shown++ < CALLS_ALWAYS_SHOWN) continue;
    struct effect effect = effect_without(log->profile, calls, i, focus);
    if (effect.refusals > whole.refusals || effect.reserved != whole.reserved ||
        effect.committed != whole.committed || effect.tag != whole.tag)
      continue;
    g_array_remove_index(calls, i);
    whole = effect;
  }
  return calls;
}

/* A system call and its record are not one step, so a difference is only a suspect at first. It
 * becomes a finding if no call to the tracker explains it within some looks. */
#include "record/audit_parts.h"
#include "record/process.h"

enum { LOOKS_TO_CONVICT = 20 };

struct suspect {
  enum claim claim;
  spans_t *spans;
  uint64_t log_length; /* when it was first seen */
  unsigned looks;
};

struct map_check {
  struct evidence *evidence;
  GArray *suspects;   /* convicted ones stay, so that they are not found again */
  spans_t *protected; /* what the JVM has made inaccessible on purpose */
};

static void clear_suspect(void *suspect) { g_array_unref(((struct suspect *)suspect)->spans); }

struct map_check *map_check_new(struct evidence *evidence) {
  struct map_check *check = g_new(struct map_check, 1);
  *check =
      (struct map_check){evidence, g_array_new(FALSE, FALSE, sizeof(struct suspect)), spans_new()};
  g_array_set_clear_func(check->suspects, clear_suspect);
  return check;
}

void map_check_free(struct map_check *check) {
  g_array_unref(check->suspects);
  g_array_unref(check->protected);
  g_free(check);
}

static struct suspect *suspect_at(const struct map_check *check, size_t index) {
  return &g_array_index(check->suspects, struct suspect, index);
}

/* Adds what is in `wrong` and is no suspect yet. */
static void suspect_the_rest(struct map_check *check, enum claim claim, spans_t *wrong) {
  for (size_t i = 0; i < check->suspects->len; i++)
    if (suspect_at(check, i)->claim == claim) spans_remove_all(wrong, suspect_at(check, i)->spans);
  if (wrong->len == 0) return;
  struct suspect suspect = {claim, g_array_ref(wrong), check->evidence->log.length, 0};
  g_array_append_val(check->suspects, suspect);
}

static bool read_kernel_map(const struct map_check *check, spans_t *mapped, spans_t *readable) {
  g_autoptr(GArray) mappings = process_mappings(check->evidence->pid);
  for (size_t i = 0; i < mappings->len; i++) {
    const struct mapping *mapping = &g_array_index(mappings, struct mapping, i);
    spans_add(mapped, mapping->span);
    if (mapping->is_readable) spans_add(readable, mapping->span);
  }
  return mappings->len > 0;
}

/* The releasing thread waits, so a hole is seen before the kernel can give it to someone else. */
static void look_after_release(struct map_check *check, struct span released) {
  struct ledger *ledger = check->evidence->ledger;
  if (!ledger_holds(ledger, released.start) && !ledger_holds(ledger, released.end - 1)) return;
  g_autoptr(spans_t) reserved = ledger_claims(ledger, CLAIM_RESERVED);
  g_autoptr(spans_t) kept = spans_within(reserved, released);
  g_autoptr(spans_t) mapped = spans_new();
  g_autoptr(spans_t) readable = spans_new();
  if (!read_kernel_map(check, mapped, readable)) return;
  spans_remove_all(kept, mapped);
  suspect_the_rest(check, CLAIM_RESERVED, kept);
}

/* A reservation that the tracker ignores, because it holds the range under another tag, is a
 * result of the fault and no end to it. */
static bool maps_anew(const struct map_check *check, const struct tracker_call *call) {
  if (call->op.verb == VERB_COMMIT) return !call->is_of_probe;
  return call_reserves(call) &&
         ledger_entry(check->evidence->ledger, CLAIM_RESERVED, call->op.address).tag ==
             call->tag->tag;
}

static void clear_by_call(struct map_check *check, struct suspect *suspect,
                          const struct tracker_call *call) {
  g_autoptr(spans_t) touched = spans_within(suspect->spans, call_span(call));
  if (touched->len == 0) return;
  g_autoptr(spans_t) claimed = ledger_claims(check->evidence->ledger, suspect->claim);
  spans_keep_only(suspect->spans, claimed);
  if (maps_anew(check, call)) spans_remove(suspect->spans, call_span(call));
}

void map_check_notice(struct map_check *check, const struct notice *notice) {
  (notice->kind == NOTICE_PROTECT ? spans_add : spans_remove)(check->protected, notice->span);
}

void map_check_follow(struct map_check *check, const struct tracker_call *call) {
  bool ends_protection = call->op.verb == VERB_UNCOMMIT || call->op.verb == VERB_RELEASE ||
                         call->op.verb == VERB_THREAD_END;
  if (ends_protection) spans_remove(check->protected, call_span(call));
  for (size_t i = 0; i < check->suspects->len; i++)
    clear_by_call(check, suspect_at(check, i), call);
  if (call->op.verb == VERB_RELEASE) look_after_release(check, call_span(call));
}

static void convict_range(struct evidence *evidence, const struct suspect *suspect,
                          struct entry entry, struct span range) {
  enum finding_kind kind = suspect->claim == CLAIM_RESERVED ? FOUND_UNMAPPED : FOUND_INACCESSIBLE;
  struct finding *finding = findings_group(evidence->findings, kind, entry.tag, entry.site);
  finding->range_count++;
  finding->total_bytes += span_bytes(range);
  if (span_bytes(range) > finding->example_bytes)
    finding_set_example(finding, range, span_bytes(range),
                        call_log_excerpt(&evidence->log, range, suspect->log_length), NULL);
}

static void convict(struct evidence *evidence, const struct suspect *suspect) {
  for (size_t i = 0; i < suspect->spans->len; i++) {
    for (struct span rest = spans_at(suspect->spans, i); rest.start < rest.end;) {
      struct entry entry = ledger_entry(evidence->ledger, suspect->claim, rest.start);
      if (span_bytes(entry.span) == 0) break;
      struct span range = {rest.start, MIN(rest.end, entry.span.end)};
      convict_range(evidence, suspect, entry, range);
      rest.start = range.end;
    }
  }
}

bool map_check_look(struct map_check *check) {
  g_autoptr(spans_t) mapped = spans_new();
  g_autoptr(spans_t) readable = spans_new();
  if (!read_kernel_map(check, mapped, readable)) return false;
  g_autoptr(spans_t) unmapped = ledger_claims(check->evidence->ledger, CLAIM_RESERVED);
  spans_remove_all(unmapped, mapped);
  g_autoptr(spans_t) inaccessible = ledger_claims(check->evidence->ledger, CLAIM_COMMITTED);
  spans_keep_only(inaccessible, mapped);
  spans_remove_all(inaccessible, readable);
  spans_remove_all(inaccessible, check->protected);

  for (guint i = check->suspects->len; i-- > 0;) {
    struct suspect *suspect = suspect_at(check, i);
    /* A hole stays one when something that the tracker knows nothing of lands in it. */
    if (suspect->claim == CLAIM_COMMITTED) spans_keep_only(suspect->spans, inaccessible);
    if (suspect->spans->len == 0)
      g_array_remove_index(check->suspects, i);
    else if (suspect->looks < LOOKS_TO_CONVICT && ++suspect->looks == LOOKS_TO_CONVICT)
      convict(check->evidence, suspect);
  }
  suspect_the_rest(check, CLAIM_RESERVED, unmapped);
  suspect_the_rest(check, CLAIM_COMMITTED, inaccessible);
  return true;
}

bool map_check_is_in_doubt(const struct map_check *check) {
  for (size_t i = 0; i < check->suspects->len; i++)
    if (suspect_at(check, i)->looks < LOOKS_TO_CONVICT) return true;
  return false;
}

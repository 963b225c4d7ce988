/* The tracker's regions against the kernel's map, and against what libjvm.so has mapped. */
#include "record/laws/laws.h"

#include <unistd.h>

/* Addresses of one entry of the tracker, or of one mapping, that break a law. */
struct suspect {
  struct law_case what;
  spans_t *spans;
  uint64_t log_length; /* when it was first seen */
  struct doubt doubt;
};

struct mapping {
  spans_t *spans; /* what is left of it */
  const struct site *site;
};

struct map_state {
  GArray *suspects;        /* those that are findings stay, so that they are not found again */
  GArray *mappings;        /* that libjvm.so has made */
  spans_t *protected;      /* what the JVM has made inaccessible on purpose */
  spans_t *opened;         /* what it has committed, by mapping over a reservation */
  spans_t *under_new_tags; /* that no profile has, and that the ledger takes for mtNone */
};

static void clear_suspect(void *suspect) { g_array_unref(((struct suspect *)suspect)->spans); }
static void clear_mapping(void *mapping) { g_array_unref(((struct mapping *)mapping)->spans); }

static void start(void *pointer) {
  struct map_state *state = pointer;
  *state = (struct map_state){g_array_new(FALSE, FALSE, sizeof(struct suspect)),
                              g_array_new(FALSE, FALSE, sizeof(struct mapping)), spans_new(),
                              spans_new(), spans_new()};
  g_array_set_clear_func(state->suspects, clear_suspect);
  g_array_set_clear_func(state->mappings, clear_mapping);
}

static void clear(void *pointer) {
  struct map_state *state = pointer;
  g_array_unref(state->suspects);
  g_array_unref(state->mappings);
  g_array_unref(state->protected);
  g_array_unref(state->opened);
  g_array_unref(state->under_new_tags);
}

static struct suspect *suspect_at(const struct map_state *state, size_t index) {
  return &g_array_index(state->suspects, struct suspect, index);
}

static spans_t *spans_of(struct span span) {
  spans_t *set = spans_new();
  spans_add(set, span);
  return set;
}

/* The tracker takes any size, and the kernel maps whole pages. */
static struct span whole_pages(struct span span) {
  uint64_t page = (uint64_t)getpagesize();
  return (struct span){span.start / page * page, (span.end + page - 1) / page * page};
}

static void remove_pages_of(spans_t *set, const spans_t *claims) {
  for (size_t i = 0; i < claims->len; i++) spans_remove(set, whole_pages(spans_at(claims, i)));
}

static void remove_suspects(spans_t *set, const struct map_state *state, enum law law) {
  for (size_t i = 0; i < state->suspects->len; i++)
    if (suspect_at(state, i)->what.law == law) spans_remove_all(set, suspect_at(state, i)->spans);
}

/* Takes `spans`. */
static void add_suspect(struct map_state *state, const struct evidence *evidence,
                        struct law_case what, spans_t *spans) {
  struct suspect suspect = {what, spans, evidence->log.length, .doubt = {0}};
  g_array_append_val(state->suspects, suspect);
}

static bool is_of_dump(const struct site *site) {
  for (size_t i = 0; site && site->frames[i]; i++)
    if (strstr(site->frames[i], "reserve_buffer") ||
        strstr(site->frames[i], "initialize_for_static_dump"))
      return true;
  return false;
}

/* Makes suspects of what is in `wrong` and is none yet, entry by entry. */
static void suspect_entries(struct map_state *state, const struct evidence *evidence, enum law law,
                            spans_t *wrong) {
  remove_suspects(wrong, state, law);
  enum claim claim = law == LAW_COMMITTED_IS_ACCESSIBLE ? CLAIM_COMMITTED : CLAIM_RESERVED;
  while (wrong->len > 0) {
    struct entry entry = ledger_entry(evidence->ledger, claim, spans_at(wrong, 0).start);
    if (span_bytes(entry.span) == 0) return;
    const char *defect =
        law == LAW_ALL_IS_TAGGED && is_of_dump(entry.site) ? DUMP_BUFFER_DEFECT : NULL;
    add_suspect(state, evidence, (struct law_case){law, entry.tag, entry.site, defect},
                spans_within(wrong, entry.span));
    spans_remove(wrong, entry.span);
  }
}

/* A hole is noted at once, as the kernel may give it to someone else before the next look. */
static void take_unmap(struct map_state *state, struct evidence *evidence, struct span span) {
  spans_remove(state->opened, span);
  for (guint i = state->mappings->len; i-- > 0;) {
    spans_t *left = g_array_index(state->mappings, struct mapping, i).spans;
    spans_remove(left, whole_pages(span));
    if (left->len == 0) g_array_remove_index(state->mappings, i);
  }
  g_autoptr(spans_t) reserved = ledger_claims(evidence->ledger, CLAIM_RESERVED, NMT_TAG_TOTAL);
  g_autoptr(spans_t) hole = spans_within(reserved, span);
  suspect_entries(state, evidence, LAW_RESERVED_IS_MAPPED, hole);
}

/* A hole's owner may map it again. A new mapping that has landed there does not mend it. */
static void take_remap(struct map_state *state, struct span span) {
  g_autoptr(spans_t) mended = spans_of(whole_pages(span));
  for (size_t i = 0; i < state->mappings->len && mended->len > 0; i++)
    spans_remove_all(mended, g_array_index(state->mappings, struct mapping, i).spans);
  for (size_t i = 0; i < state->suspects->len; i++)
    if (suspect_at(state, i)->what.law == LAW_RESERVED_IS_MAPPED)
      spans_remove_all(suspect_at(state, i)->spans, mended);
}

static void take_notice(void *pointer, struct evidence *evidence, const struct notice *notice) {
  struct map_state *state = pointer;
  switch (notice->kind) {
  case NOTICE_PROTECT: spans_add(state->protected, notice->span); break;
  case NOTICE_UNPROTECT: spans_remove(state->protected, notice->span); break;
  case NOTICE_UNMAP: take_unmap(state, evidence, notice->span); break;
  case NOTICE_MAP:
    g_array_append_vals(state->mappings, &(struct mapping){spans_of(notice->span), notice->site},
                        1);
    break;
  case NOTICE_REMAP:
    (notice->is_accessible ? spans_add : spans_remove)(state->opened, notice->span);
    take_remap(state, notice->span);
    break;
  default: break;
  }
}

/* A hole ends when the tracker lets go of it, whatever has landed in it since. */
static void follow_hole(struct suspect *hole, const struct evidence *evidence,
                        const struct tracker_call *call) {
  g_autoptr(spans_t) reserved = ledger_claims(evidence->ledger, CLAIM_RESERVED, NMT_TAG_TOTAL);
  spans_keep_only(hole->spans, reserved);
  if (call->op.verb != VERB_RELEASE) return;
  hole->log_length = evidence->log.length;
  if (hole->what.tag == NMT_TAG_CLASS_SHARED &&
      evidence->jvm->release <= LAST_RELEASE_WITH_ARCHIVE_HOLES)
    hole->what.known_defect = ARCHIVE_HOLE_DEFECT;
}

static void take_call(void *pointer, struct evidence *evidence, const struct tracker_call *call) {
  struct map_state *state = pointer;
  enum verb verb = call->op.verb;
  if (verb == VERB_UNCOMMIT || verb == VERB_RELEASE || verb == VERB_THREAD_END)
    spans_remove(state->protected, call_span(call));
  if (call->tag && call->tag->is_its_own)
    spans_add(state->under_new_tags,
              ledger_entry(evidence->ledger, CLAIM_RESERVED, call->op.address).span);
  for (size_t i = 0; i < state->suspects->len; i++) {
    struct suspect *suspect = suspect_at(state, i);
    g_autoptr(spans_t) touched = spans_within(suspect->spans, call_span(call));
    enum law law = suspect->what.law;
    bool is_about_commits =
        law == LAW_COMMITTED_IS_ACCESSIBLE || law == LAW_ACCESSIBLE_IS_COMMITTED;
    if (touched->len == 0) continue;
    if (law == LAW_RESERVED_IS_MAPPED)
      follow_hole(suspect, evidence, call);
    else if (!is_settled(suspect->doubt) && (is_about_commits || call_reserves(call)))
      spans_remove_all(suspect->spans, touched); /* if it is wrong at the next look, that is new */
  }
}

static void remove_tag(spans_t *set, const struct evidence *evidence, nmt_tag tag) {
  g_autoptr(spans_t) tagged = ledger_claims(evidence->ledger, CLAIM_RESERVED, tag);
  spans_remove_all(set, tagged);
}

/* ZGC's heap is counted by its file, which counters.c checks. */
static spans_t *claims_to_judge(const struct evidence *evidence, enum claim claim) {
  spans_t *claims = ledger_claims(evidence->ledger, claim, NMT_TAG_TOTAL);
  spans_remove_all(claims, evidence->lost_stacks);
  if (evidence->heap_file >= 0) remove_tag(claims, evidence, NMT_TAG_JAVA_HEAP);
  return claims;
}

static void keep_suspects_within(struct map_state *state, enum law law, const spans_t *wrong) {
  for (size_t i = 0; i < state->suspects->len; i++)
    if (suspect_at(state, i)->what.law == law) spans_keep_only(suspect_at(state, i)->spans, wrong);
}

static void look_for_holes(struct map_state *state, const struct evidence *evidence) {
  g_autoptr(spans_t) wrong = ledger_claims(evidence->ledger, CLAIM_RESERVED, NMT_TAG_TOTAL);
  spans_remove_all(wrong, evidence->lost_stacks);
  keep_suspects_within(state, LAW_RESERVED_IS_MAPPED, wrong);
  spans_remove_all(wrong, evidence->mapped);
  suspect_entries(state, evidence, LAW_RESERVED_IS_MAPPED, wrong);
}

/* What lies in a hole is a stranger's. */
static void suspect_only(struct map_state *state, const struct evidence *evidence, enum law law,
                         spans_t *wrong) {
  remove_suspects(wrong, state, LAW_RESERVED_IS_MAPPED);
  keep_suspects_within(state, law, wrong);
  suspect_entries(state, evidence, law, wrong);
}

static void look_at_commits(struct map_state *state, const struct evidence *evidence) {
  g_autoptr(spans_t) committed = claims_to_judge(evidence, CLAIM_COMMITTED);
  g_autoptr(spans_t) uncounted = claims_to_judge(evidence, CLAIM_RESERVED);
  g_autoptr(spans_t) in_use = g_array_copy(state->protected); /* though it is not accessible */
  spans_keep_only(in_use, state->opened);
  spans_add_all(in_use, evidence->accessible);
  spans_keep_only(uncounted, in_use);
  remove_pages_of(uncounted, committed);
  remove_tag(uncounted, evidence, NMT_TAG_THREAD_STACK); /* committed means resident there */
  suspect_only(state, evidence, LAW_ACCESSIBLE_IS_COMMITTED, uncounted);

  spans_remove_all(committed, evidence->accessible);
  spans_remove_all(committed, state->protected);
  suspect_only(state, evidence, LAW_COMMITTED_IS_ACCESSIBLE, committed);
}

static void look_at_mappings(struct map_state *state, const struct evidence *evidence) {
  g_autoptr(spans_t) reserved = ledger_claims(evidence->ledger, CLAIM_RESERVED, NMT_TAG_TOTAL);
  g_autoptr(spans_t) untracked = g_array_copy(evidence->mapped);
  remove_pages_of(untracked, reserved);
  keep_suspects_within(state, LAW_MAPPED_IS_TRACKED, untracked);
  remove_suspects(untracked, state, LAW_MAPPED_IS_TRACKED);
  for (size_t i = 0; i < state->mappings->len; i++) {
    const struct mapping *mapping = &g_array_index(state->mappings, struct mapping, i);
    spans_t *wrong = g_array_copy(mapping->spans);
    spans_keep_only(wrong, untracked);
    add_suspect(state, evidence,
                (struct law_case){LAW_MAPPED_IS_TRACKED, NMT_TAG_TOTAL, mapping->site, NULL},
                wrong);
  }
}

/* Whether a buffer that lives for a second is seen would be chance, so only a JVM at rest is asked.
 */
static void look_at_tags(struct map_state *state, const struct evidence *evidence) {
  if (!evidence->is_started) return;
  g_autoptr(spans_t) untagged = ledger_claims(evidence->ledger, CLAIM_RESERVED, NMT_TAG_NONE);
  spans_remove_all(untagged, state->under_new_tags);
  keep_suspects_within(state, LAW_ALL_IS_TAGGED, untagged);
  if (evidence->look_kind == LOOK_AT_REST)
    suspect_entries(state, evidence, LAW_ALL_IS_TAGGED, untagged);
}

static void report(struct evidence *evidence, const struct suspect *suspect) {
  struct finding *finding = findings_group(evidence->findings, suspect->what);
  for (size_t i = 0; i < suspect->spans->len; i++) {
    struct span range = spans_at(suspect->spans, i);
    finding->range_count++;
    finding->total_bytes += span_bytes(range);
    if (span_bytes(range) <= finding->example_bytes) continue;
    GArray *calls = suspect->what.law == LAW_MAPPED_IS_TRACKED
                        ? NULL
                        : call_log_excerpt(&evidence->log, range, suspect->log_length);
    finding_set_example(finding, range, span_bytes(range), calls, NULL);
  }
}

static void look(void *pointer, struct evidence *evidence) {
  struct map_state *state = pointer;
  look_for_holes(state, evidence);
  look_at_commits(state, evidence);
  look_at_mappings(state, evidence);
  look_at_tags(state, evidence);
  for (guint i = 0; i < state->suspects->len;) {
    struct suspect *suspect = suspect_at(state, i);
    if (suspect->spans->len == 0) {
      g_array_remove_index(state->suspects, i);
      continue;
    }
    if (has_lasted(evidence, &suspect->doubt)) report(evidence, suspect);
    i++;
  }
}

const struct check map_check = {
    sizeof(struct map_state), start, take_call, take_notice, .look = look, .clear = clear};

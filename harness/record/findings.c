#include "record/findings.h"

#include "language/printer.h"

#include <inttypes.h>

static const struct wording {
  const char *title;
  const char *check_lead; /* the comment above the scenario's checks */
} wordings[] = {
    [FOUND_UNMAPPED] = {"Reserved but not mapped",
                        "What the tracker holds. The kernel had less mapped."},
    [FOUND_INACCESSIBLE] = {"Committed but not accessible",
                            "What the tracker holds. The kernel had less that could be read."},
    [FOUND_UNCOUNTED_STACK] = {"Resident stack pages that are not counted",
                               "What a report should count."},
    [FOUND_WRONG_FIGURE] = {"A figure that the calls do not add up to",
                            "What these calls add up to."},
    [FOUND_REFUSED_CALL] = {"A call that breaks the tracker's rules",
                            "What the other calls add up to."},
};

static void clear_example(struct finding *finding) {
  g_clear_pointer(&finding->calls, g_array_unref);
  g_clear_pointer(&finding->resident, g_array_unref);
}

static void free_finding(void *pointer) {
  struct finding *finding = pointer;
  clear_example(finding);
  g_free(finding->remark);
  g_free(finding);
}

GPtrArray *findings_new(void) { return g_ptr_array_new_with_free_func(free_finding); }

struct finding *findings_group(GPtrArray *findings, enum finding_kind kind, nmt_tag tag,
                               const struct site *site) {
  for (size_t i = 0; i < findings->len; i++) {
    struct finding *known = g_ptr_array_index(findings, i);
    if (known->kind == kind && known->tag == tag && known->site == site) return known;
  }
  struct finding *finding = g_new(struct finding, 1);
  *finding = (struct finding){.kind = kind, .tag = tag, .site = site};
  g_ptr_array_add(findings, finding);
  return finding;
}

void finding_set_example(struct finding *finding, struct span example, uint64_t wrong_bytes,
                         GArray *calls, spans_t *resident) {
  clear_example(finding);
  finding->example = example;
  finding->example_bytes = wrong_bytes;
  finding->calls = calls;
  finding->resident = resident;
}

char *finding_summary(const struct finding *finding) {
  return g_strdup_printf("%s, under %s", wordings[finding->kind].title, nmt_tag_name(finding->tag));
}

char *finding_description(const struct finding *finding) {
  g_autofree char *bytes = size_text(finding->example_bytes),
                  *total = size_text(finding->total_bytes);
  GString *text = g_string_new(NULL);
  g_string_printf(text, "%s: %s in [0x%" PRIx64 " - 0x%" PRIx64 "] under %s\n",
                  wordings[finding->kind].title, bytes, finding->example.start,
                  finding->example.end, nmt_tag_name(finding->tag));
  if (finding->remark) g_string_append_printf(text, "  %s\n", finding->remark);
  if (finding->range_count > 1)
    g_string_append_printf(text, "  It is the largest of %" PRIu64 " like it, with %s in all.\n",
                           finding->range_count, total);
  g_string_append(text, finding->site ? "  Recorded from:\n" : "  Recorded with no call stack.\n");
  for (size_t i = 0; finding->site && finding->site->frames[i]; i++) {
    const char *frame = finding->site->frames[i];
    int quotes = *frame == '"';
    g_string_append_printf(text, "    %.*s\n", (int)strlen(frame) - 2 * quotes, frame + quotes);
  }
  return g_string_free(text, FALSE);
}

static void append_declarations(GString *text, const GArray *calls) {
  g_autoptr(GHashTable) declared = g_hash_table_new(NULL, NULL);
  for (size_t i = 0; i < calls->len; i++) {
    const struct tracker_call *call = &g_array_index(calls, struct tracker_call, i);
    const struct build_tag *tags[] = {call->tag, call->high_tag};
    for (size_t t = 0; t < G_N_ELEMENTS(tags); t++)
      if (tags[t] && tags[t]->is_its_own && g_hash_table_add(declared, (void *)tags[t]))
        g_string_append_printf(text, "tag %s\n", tags[t]->name);
    if (call->site && g_hash_table_add(declared, (void *)call->site))
      append_site_line(text, call->site);
  }
}

/* The first reservation keeps its real address, and all others are offsets from it. */
static struct naming append_calls(GString *text, const GArray *calls, struct ledger *ledger) {
  struct naming naming = {0};
  for (size_t i = 0; i < calls->len; i++) {
    const struct tracker_call *call = &g_array_index(calls, struct tracker_call, i);
    naming.name = naming.anchor ? "other" : call->op.verb == VERB_THREAD_START ? "stack" : "region";
    append_call(text, call, naming);
    ledger_apply(ledger, call);
    if (!naming.anchor && call_reserves(call))
      naming = (struct naming){.anchor = naming.name, .anchor_address = call->op.address};
  }
  return naming;
}

/* A stack that the tracker ignored cannot be touched. */
static void append_resident(GString *text, const spans_t *resident, struct naming naming,
                            struct ledger *ledger) {
  struct op_words words = {.region = naming.anchor, .region_address = naming.anchor_address};
  for (size_t i = 0; resident && i < resident->len; i++) {
    struct span span = spans_at(resident, i);
    if (ledger_entry(ledger, CLAIM_RESERVED, span.start).tag != NMT_TAG_THREAD_STACK) continue;
    struct op touch = {.verb = VERB_TOUCH, .address = span.start, .bytes = span_bytes(span)};
    append_op(text, &touch, &words);
    g_string_append_c(text, '\n');
    touch.verb = VERB_COMMIT;
    ledger_apply(ledger, &(struct tracker_call){.op = touch});
  }
}

char *finding_scenario(const struct finding *finding, const struct build *jvm) {
  const struct wording *wording = &wordings[finding->kind];
  g_autoptr(ledger_t) ledger = ledger_new(jvm->profile);
  GString *text = g_string_new(NULL);
  g_string_printf(text, "# %s, in JDK %s.\nprofiles %s\n", wording->title, jvm->version,
                  nmt_profile_name(jvm->profile));
  append_declarations(text, finding->calls);
  struct naming naming = append_calls(text, finding->calls, ledger);
  append_resident(text, finding->resident, naming, ledger);
  g_string_append_printf(text, "# %s\n", wording->check_lead);
  static const nmt_figure figures[] = {NMT_MMAP_RESERVED, NMT_MMAP_COMMITTED};
  for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
    append_expectation(text, nmt_tag_name(finding->tag), figures[i],
                       ledger_figure(ledger, finding->tag, figures[i]));
  return g_string_free(text, FALSE);
}

#include "record/findings.h"

#include "language/printer.h"

#include <inttypes.h>

static const struct wording {
  const char *title;
  const char *check_lead; /* the comment above the scenario's checks */
} wordings[] = {
    [LAW_RESERVED_IS_MAPPED] = {"Reserved but not mapped",
                                "What the tracker holds. The kernel had less mapped."},
    [LAW_COMMITTED_IS_ACCESSIBLE] =
        {"Committed but not accessible",
         "What the tracker holds. The kernel had less that could be read."},
    [LAW_ACCESSIBLE_IS_COMMITTED] =
        {"Accessible but not committed",
         "What the tracker holds. The kernel had more that could be read."},
    [LAW_MAPPED_IS_TRACKED] = {"Mapped by libjvm.so but not tracked", NULL},
    [LAW_ALL_IS_TAGGED] = {"No tag after start-up", "What is left with no tag."},
    [LAW_THREAD_HAS_STACK] = {"A thread without its stack", NULL},
    [LAW_ENDED_THREAD_HAS_NO_STACK] =
        {"The stack of a thread that has ended",
         "What the tracker holds. It was not told of the thread's end."},
    [LAW_THREADS_ARE_COUNTED] = {"A wrong count of threads", NULL},
    [LAW_RESIDENT_STACK_IS_COUNTED] = {"Resident stack pages that are not counted",
                                       "What a report should count."},
    [LAW_HEAP_IS_WITHIN_MAXIMUM] = {"A committed heap above its maximum", NULL},
    [LAW_HEAP_IS_ITS_FILE] = {"A committed heap that differs from ZGC's file", NULL},
    [LAW_REPORT_ADDS_UP] = {"A report that does not add up", NULL},
    [LAW_SITE_STARTS_IN_CALLER] = {"A call stack that starts in the stack walker or in NMT", NULL},
    [LAW_SITES_ARE_WHOLE] = {"Call stacks that are mostly empty or cut short", NULL},
    [LAW_FIGURES_FOLLOW_CALLS] = {"A figure that the calls do not add up to",
                                  "What these calls add up to."},
    [LAW_CALLS_KEEP_RULES] = {"A call that breaks the tracker's rules",
                              "What the other calls add up to."},
    [LAW_CALLS_HOLD_THE_LOCK] = {"A change of the map without its lock", NULL},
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

struct finding *findings_group(GPtrArray *findings, struct law_case what) {
  for (size_t i = 0; i < findings->len; i++) {
    struct finding *old = g_ptr_array_index(findings, i);
    if (old->what.law == what.law && old->what.tag == what.tag && old->what.site == what.site &&
        g_strcmp0(old->what.known_defect, what.known_defect) == 0)
      return old;
  }
  struct finding *finding = g_new(struct finding, 1);
  *finding = (struct finding){.what = what, .site = what.site};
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

void finding_set_remark(struct finding *finding, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_free(finding->remark);
  finding->remark = g_strdup_vprintf(format, arguments);
  va_end(arguments);
}

char *finding_summary(const struct finding *finding) {
  const char *title = wordings[finding->what.law].title;
  if (finding->what.tag == NMT_TAG_TOTAL) return g_strdup(title);
  return g_strdup_printf("%s, under %s", title, nmt_tag_name(finding->what.tag));
}

char *finding_description(const struct finding *finding) {
  g_autofree char *bytes = size_text(finding->example_bytes),
                  *total = size_text(finding->total_bytes);
  GString *text = g_string_new(wordings[finding->what.law].title);
  bool has_range = finding->example.end > 0;
  if (has_range)
    g_string_append_printf(text, ": %s in [0x%" PRIx64 " - 0x%" PRIx64 "]", bytes,
                           finding->example.start, finding->example.end);
  if (finding->what.tag != NMT_TAG_TOTAL)
    g_string_append_printf(text, "%s under %s", has_range ? "" : ",",
                           nmt_tag_name(finding->what.tag));
  g_string_append_c(text, '\n');
  if (finding->what.known_defect)
    g_string_append_printf(text, "  This is a known defect: \"%s\" in the manual's defects.md.\n",
                           finding->what.known_defect);
  if (finding->remark) g_string_append_printf(text, "  %s\n", finding->remark);
  if (has_range && finding->range_count > 1)
    g_string_append_printf(text, "  It is the largest of %" PRIu64 " like it, with %s in all.\n",
                           finding->range_count, total);
  if (finding->site)
    g_string_append(text, finding->what.law == LAW_MAPPED_IS_TRACKED ? "  Mapped from:\n"
                                                                     : "  Recorded from:\n");
  else if (has_range)
    g_string_append(text, "  Recorded with no call stack.\n");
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
  if (!finding->calls) return NULL;
  const struct wording *wording = &wordings[finding->what.law];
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
    append_expectation(text, nmt_tag_name(finding->what.tag), figures[i],
                       ledger_figure(ledger, finding->what.tag, figures[i]));
  return g_string_free(text, FALSE);
}

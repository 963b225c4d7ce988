#include "record/laws/laws.h"

#include "record/procfs.h"

/* Threads come before the map, which passes over the stacks that they have lost. */
static const struct check *const checks[] = {&thread_check,  &map_check,  &stack_page_check,
                                             &counter_check, &site_check, &report_check,
                                             &lock_check};

struct laws {
  struct evidence evidence;
  void *states[G_N_ELEMENTS(checks)];
};

#define IN_EACH_CHECK(laws, function, ...)                                                         \
  for (size_t i = 0; i < G_N_ELEMENTS(checks); i++)                                                \
    if (checks[i]->function) checks[i]->function((laws)->states[i], __VA_ARGS__)

bool has_lasted(struct evidence *evidence, struct doubt *doubt) {
  if (is_settled(*doubt)) return false;
  if (doubt->first_look)
    doubt->counted_looks += evidence->look_kind == LOOK_THAT_COUNTS;
  else
    doubt->first_look = evidence->look;
  if (is_settled(*doubt)) return true;
  evidence->oldest_doubt = MIN(evidence->oldest_doubt, doubt->first_look);
  return false;
}

uint64_t read_variable(const struct evidence *evidence, enum binding binding) {
  const struct symbol *variable = &evidence->jvm->symbols[binding];
  uint64_t value = 0; /* the recorder runs only where the low byte comes first */
  procfs_read(evidence->jvm->pid, (word)variable->address, &value,
              MIN(variable->bytes, sizeof value));
  return value;
}

struct laws *laws_new(const struct build *jvm) {
  FILE *log_file = tmpfile();
  if (!log_file) return NULL;
  struct laws *laws = g_new(struct laws, 1);
  laws->evidence = (struct evidence){jvm,
                                     ledger_new(jvm->profile),
                                     {jvm->profile, log_file, 0},
                                     findings_new(),
                                     .heap_file = -1,
                                     .lost_stacks = spans_new(),
                                     .mapped = spans_new(),
                                     .accessible = spans_new(),
                                     .oldest_doubt = UINT64_MAX};
  for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
    laws->states[i] = g_malloc0(checks[i]->state_bytes);
    if (checks[i]->start) checks[i]->start(laws->states[i]);
  }
  return laws;
}

void laws_free(struct laws *laws) {
  for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
    if (checks[i]->clear) checks[i]->clear(laws->states[i]);
    g_free(laws->states[i]);
  }
  struct evidence *evidence = &laws->evidence;
  ledger_free(evidence->ledger);
  fclose(evidence->log.file);
  g_ptr_array_unref(evidence->findings);
  g_array_unref(evidence->lost_stacks);
  g_array_unref(evidence->mapped);
  g_array_unref(evidence->accessible);
  g_free(laws);
}

struct evidence *laws_evidence(struct laws *laws) {
  return &laws->evidence;
}

nmt_status laws_take_call(struct laws *laws, const struct tracker_call *call) {
  struct evidence *evidence = &laws->evidence;
  if (call_is_on_file(call)) return ledger_apply(evidence->ledger, call); /* it has no address */
  if (!call->is_of_probe) /* a scenario has those as touched pages */
    call_log_add(&evidence->log, call, !ledger_bytes_from(evidence->ledger, call->op.address));
  nmt_status status = ledger_apply(evidence->ledger, call);
  if (call_reserves(call)) spans_remove(evidence->lost_stacks, call_span(call));
  IN_EACH_CHECK(laws, take_call, evidence, call);
  return status;
}

static bool maps_zgc_heap(const struct evidence *evidence, const struct notice *notice) {
  return notice->kind == NOTICE_REMAP && notice->shared_file >= 0 &&
         ledger_entry(evidence->ledger, CLAIM_RESERVED, notice->span.start).tag ==
             NMT_TAG_JAVA_HEAP &&
         read_variable(evidence, BIND_ZGC_FLAG);
}

void laws_take_notice(struct laws *laws, const struct notice *notice) {
  struct evidence *evidence = &laws->evidence;
  evidence->is_started |= notice->kind == NOTICE_START_UP_ENDS;
  if (evidence->heap_file < 0 && maps_zgc_heap(evidence, notice))
    evidence->heap_file = notice->shared_file;
  IN_EACH_CHECK(laws, take_notice, evidence, notice);
  if (notice->kind == NOTICE_AFTER_PROBE) laws_take_report(laws, notice->report);
}

void laws_take_report(struct laws *laws, const char *report) {
  IN_EACH_CHECK(laws, take_report, &laws->evidence, report);
}

bool laws_look(struct laws *laws, enum look kind) {
  struct evidence *evidence = &laws->evidence;
  g_array_set_size(evidence->mapped, 0);
  g_array_set_size(evidence->accessible, 0);
  evidence->oldest_doubt = UINT64_MAX;
  if (!procfs_map(evidence->jvm->pid, evidence->mapped, evidence->accessible)) return false;
  evidence->look++;
  evidence->look_kind = kind;
  IN_EACH_CHECK(laws, look, evidence);
  return true;
}

void laws_conclude(struct laws *laws) { IN_EACH_CHECK(laws, conclude, &laws->evidence); }

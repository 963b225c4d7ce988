/* The checks read the ledger, which stands in for the JVM's tracker. That is sound as long as the
 * two agree, so the JVM's own figures are compared with the ledger's after each call. */
#include "record/audit.h"

#include "record/audit_parts.h"

#include <errno.h>
#include <inttypes.h>

enum { MILLISECONDS_BETWEEN_LOOKS = 250, MILLISECONDS_BETWEEN_LOOKS_IN_DOUBT = 50 };

struct audit {
  struct session *session;
  struct audit_result result;
  struct evidence evidence;
  struct map_check *map;
  struct stack_check *stacks;
  struct tracker_call latest; /* to the tracker */
  bool has_diverged;          /* after that, figures differ for a cause that is already found */
  enum { RUNNING, HELD_AT_ITS_END, OVER } stage;
  gint64 look_time;
  int page_errno;
};

static void report_divergence(struct audit *audit, enum finding_kind kind, nmt_tag tag,
                              char *remark) {
  const struct call_log *log = &audit->evidence.log;
  struct span span = call_span(&audit->latest);
  struct finding *finding = findings_group(audit->evidence.findings, kind, tag, audit->latest.site);
  finding->remark = remark;
  finding->range_count = 1;
  struct span focus = {span.start, MAX(span.end, span.start + 1)};
  finding_set_example(finding, span, span_bytes(span), call_log_excerpt(log, focus, log->length),
                      NULL);
  audit->has_diverged = true;
}

nmt_status evidence_take_call(struct evidence *evidence, const struct tracker_call *call) {
  if (!call->is_of_probe) /* a scenario has the latter as touched pages */
    call_log_add(&evidence->log, call, !ledger_holds(evidence->ledger, call->op.address));
  return ledger_apply(evidence->ledger, call);
}

static void take_call(struct audit *audit, const struct tracker_call *call) {
  struct evidence *evidence = &audit->evidence;
  audit->latest = *call;
  audit->result.calls++;
  nmt_status status = evidence_take_call(evidence, call);
  if (status != NMT_OK && !audit->has_diverged)
    report_divergence(audit, FOUND_REFUSED_CALL,
                      ledger_entry(evidence->ledger, CLAIM_RESERVED, call->op.address).tag,
                      g_strdup_printf("The reference refuses it: %s.", nmt_status_name(status)));
  map_check_follow(audit->map, call);
  stack_check_follow(audit->stacks, call);
}

static void compare_figure(struct audit *audit, const struct live_figures *figures,
                           nmt_figure figure) {
  const struct build *jvm = session_jvm(audit->session);
  uint64_t real[NMT_TAG_COUNT] = {0}; /* tags that no profile has are added to mtNone */
  for (size_t i = 0; i < jvm->tag_count; i++) {
    uint64_t value = 0;
    live_figure(jvm, figures, &jvm->tags[i], figure, &value);
    real[jvm->tags[i].tag] += value;
  }
  for (nmt_tag tag = 0; tag < NMT_TAG_COUNT && !audit->has_diverged; tag++) {
    uint64_t expected = ledger_figure(audit->evidence.ledger, tag, figure);
    if (real[tag] != expected)
      report_divergence(audit, FOUND_WRONG_FIGURE, tag,
                        g_strdup_printf("After this call %s is %" PRIu64 ", and should be %" PRIu64
                                        ".",
                                        nmt_figure_name(figure), real[tag], expected));
  }
}

void audit_look(struct audit *audit) {
  if (audit->stage == OVER) return;
  if (map_check_look(audit->map))
    audit->result.looks++;
  else
    audit->stage = OVER;
  audit->look_time = g_get_monotonic_time();
}

/* The JVM lives on until each difference has been judged. Once it has shut down no report can
 * follow, so what its last threads leave behind does not count. */
static void release_if_sure(struct audit *audit) {
  if (audit->stage == HELD_AT_ITS_END && !map_check_is_in_doubt(audit->map)) audit->stage = OVER;
  session_hold_jvm(audit->session, audit->stage == HELD_AT_ITS_END);
}

static void look_if_due(struct audit *audit) {
  if (audit->stage == OVER) return;
  bool is_in_doubt = map_check_is_in_doubt(audit->map);
  gint64 pause = is_in_doubt ? MILLISECONDS_BETWEEN_LOOKS_IN_DOUBT : MILLISECONDS_BETWEEN_LOOKS;
  if (g_get_monotonic_time() - audit->look_time >= pause * G_TIME_SPAN_MILLISECOND)
    audit_look(audit);
  release_if_sure(audit);
}

static void look_before_end(struct audit *audit) {
  if (audit->stage != RUNNING) return;
  audit->stage = HELD_AT_ITS_END;
  audit_look(audit);
  release_if_sure(audit);
}

/* A JVM that is killed while it waits has no pages to ask about. */
static bool note_page_error(struct audit *audit, bool succeeded) {
  if (!succeeded && errno != ESRCH && errno != ENOENT) audit->page_errno = errno;
  return succeeded;
}

static void finish_probe(struct audit *audit) {
  audit->result.probes += note_page_error(audit, stack_check_after_probe(audit->stacks));
}

void audit_take_event(struct audit *audit, const struct live_event *event) {
  switch (event->kind) {
  case LIVE_CALL: take_call(audit, &event->call); break;
  case LIVE_NOTICE: map_check_notice(audit->map, &event->notice); break;
  case LIVE_FIGURES:
    compare_figure(audit, event->figures, NMT_MMAP_RESERVED);
    compare_figure(audit, event->figures, NMT_MMAP_COMMITTED);
    break;
  case LIVE_IDLE: look_if_due(audit); break;
  case LIVE_BEFORE_PROBE: note_page_error(audit, stack_check_before_probe(audit->stacks)); break;
  case LIVE_AFTER_PROBE: finish_probe(audit); break;
  case LIVE_LAST_PROBE:
    finish_probe(audit);
    look_before_end(audit);
    break;
  case LIVE_EXIT: look_before_end(audit); break;
  }
}

static bool fail(GError **error, const char *problem, int cause) {
  g_set_error(error, SCN_ERROR, 0, "scn: %s: %s", problem, g_strerror(cause));
  return false;
}

struct audit *audit_new(struct session *session) {
  const struct build *jvm = session_jvm(session);
  struct audit *audit = g_new(struct audit, 1);
  GPtrArray *findings = findings_new();
  *audit =
      (struct audit){session,
                     {.findings = findings},
                     {jvm->pid, ledger_new(jvm->profile), {jvm->profile, tmpfile(), 0}, findings},
                     .look_time = g_get_monotonic_time()};
  if (!audit->evidence.log.file) g_error("cannot make a temporary file: %s", g_strerror(errno));
  audit->map = map_check_new(&audit->evidence);
  audit->stacks = stack_check_new(&audit->evidence);
  return audit;
}

void audit_free(struct audit *audit) {
  if (!audit) return;
  stack_check_free(audit->stacks);
  map_check_free(audit->map);
  fclose(audit->evidence.log.file);
  ledger_free(audit->evidence.ledger);
  g_ptr_array_unref(audit->result.findings);
  g_free(audit);
}

bool audit_is_in_doubt(const struct audit *audit) {
  return audit->stage != OVER && map_check_is_in_doubt(audit->map);
}

const struct audit_result *audit_result(const struct audit *audit) { return &audit->result; }

bool audit_is_complete(const struct audit *audit, GError **error) {
  if (ferror(audit->evidence.log.file)) return fail(error, "cannot write a temporary file", ENOSPC);
  return !audit->page_errno ||
         fail(error, "the kernel does not say which of the JVM's pages are resident",
              audit->page_errno);
}

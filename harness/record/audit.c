/* The laws read the ledger, which stands in for the JVM's tracker. That is sound as long as the two
 * agree, so the JVM's own figures are compared with the ledger's after each call. */
#include "record/audit.h"

#include "record/laws/laws.h"
#include "record/procfs.h"

#include <errno.h>
#include <inttypes.h>

enum { MILLISECONDS_BETWEEN_LOOKS = 250, MILLISECONDS_BETWEEN_LOOKS_IN_DOUBT = 50 };

struct busy_thread {
  pid_t id;
  uint64_t ticks;
};

struct audit {
  struct session *session;
  struct audit_result result;
  struct laws *laws;
  struct evidence *evidence;
  struct tracker_call latest;
  bool has_diverged; /* after that, figures differ for a cause that is already found */
  enum { RUNNING, HELD_AT_ITS_END, OVER } stage;
  gint64 look_time;
  uint64_t asked_look;  /* the latest that someone waits for the verdict of */
  GArray *busy_threads; /* at the last look that counted */
};

static struct finding *report_divergence(struct audit *audit, enum law law, nmt_tag tag) {
  const struct call_log *log = &audit->evidence->log;
  struct finding *finding = findings_group(audit->evidence->findings,
                                           (struct law_case){law, tag, audit->latest.site, NULL});
  struct span span = call_span(&audit->latest);
  struct span focus = {span.start, MAX(span.end, span.start + 1)};
  finding_set_example(
      finding, span, span_bytes(span),
      call_is_on_file(&audit->latest) ? NULL : call_log_excerpt(log, focus, log->length), NULL);
  audit->has_diverged = true;
  return finding;
}

static void take_call(struct audit *audit, const struct tracker_call *call) {
  audit->latest = *call;
  audit->result.calls++;
  nmt_status status = laws_take_call(audit->laws, call);
  if (status == NMT_OK || audit->has_diverged) return;
  struct entry there = ledger_entry(audit->evidence->ledger, CLAIM_RESERVED, call->op.address);
  finding_set_remark(report_divergence(audit, LAW_CALLS_KEEP_RULES, there.tag),
                     "The reference refuses it: %s.", nmt_status_name(status));
}

static void compare_figure(struct audit *audit, const struct live_figures *figures,
                           nmt_figure figure) {
  const struct build *jvm = audit->evidence->jvm;
  uint64_t real[NMT_TAG_COUNT] = {0}; /* tags that no profile has are added to mtNone */
  for (size_t i = 0; i < jvm->tag_count; i++) {
    uint64_t value = 0;
    live_figure(jvm, figures, &jvm->tags[i], figure, &value);
    real[jvm->tags[i].tag] += value;
  }
  for (nmt_tag tag = 0; tag < NMT_TAG_COUNT && !audit->has_diverged; tag++) {
    uint64_t expected = ledger_figure(audit->evidence->ledger, tag, figure);
    if (real[tag] != expected)
      finding_set_remark(report_divergence(audit, LAW_FIGURES_FOLLOW_CALLS, tag),
                         "After this call %s is %" PRIu64 ", and should be %" PRIu64 ".",
                         nmt_figure_name(figure), real[tag], expected);
  }
}

/* On busy cores a thread may wait for seconds between a system call and its record. So a look
 * counts only if each thread that wanted a processor at the last one has had it, or sleeps. */
static bool each_thread_has_gone_on(struct audit *audit) {
  pid_t pid = audit->evidence->jvm->pid;
  for (guint i = audit->busy_threads->len; i-- > 0;) {
    struct busy_thread old = g_array_index(audit->busy_threads, struct busy_thread, i);
    uint64_t ticks = 0;
    if (!procfs_thread_is_busy(pid, old.id, &ticks) || ticks > old.ticks)
      g_array_remove_index_fast(audit->busy_threads, i);
  }
  if (audit->busy_threads->len > 0) return false;
  g_autoptr(GArray) threads = procfs_threads(pid);
  for (size_t i = 0; i < threads->len; i++) {
    struct busy_thread thread = {.id = g_array_index(threads, pid_t, i)};
    if (procfs_thread_is_busy(pid, thread.id, &thread.ticks))
      g_array_append_val(audit->busy_threads, thread);
  }
  return true;
}

static void look(struct audit *audit, enum look kind) {
  if (!laws_look(audit->laws, kind)) audit->stage = OVER;
  audit->result.looks = audit->evidence->look;
  audit->look_time = g_get_monotonic_time();
}

void audit_look(struct audit *audit) {
  if (audit->stage == OVER) return;
  look(audit, LOOK_AT_REST);
  audit->asked_look = audit->evidence->look;
}

bool audit_is_in_doubt(const struct audit *audit) {
  return audit->stage != OVER && audit->evidence->oldest_doubt <= audit->asked_look;
}

/* The JVM lives on until each difference has been judged. Once it has shut down no report can
 * follow, so what its last threads leave behind does not count. */
static void release_if_sure(struct audit *audit) {
  if (audit->stage == HELD_AT_ITS_END && !audit_is_in_doubt(audit)) audit->stage = OVER;
  session_hold_jvm(audit->session, audit->stage == HELD_AT_ITS_END);
}

static void look_if_due(struct audit *audit) {
  bool has_doubt = audit->evidence->oldest_doubt != UINT64_MAX;
  gint64 pause = has_doubt ? MILLISECONDS_BETWEEN_LOOKS_IN_DOUBT : MILLISECONDS_BETWEEN_LOOKS;
  if (audit->stage != OVER &&
      g_get_monotonic_time() - audit->look_time >= pause * G_TIME_SPAN_MILLISECOND)
    look(audit, has_doubt && each_thread_has_gone_on(audit) ? LOOK_THAT_COUNTS : PLAIN_LOOK);
  release_if_sure(audit);
}

/* The kernel cannot say which pages of the C heap are the JVM's, so all its blocks are taken to be
 * resident. ZGC's heap is counted by its file, so all that is resident of it is committed. */
static void measure_residence(struct audit *audit) {
  const struct evidence *evidence = audit->evidence;
  const struct build *jvm = evidence->jvm;
  g_autoptr(spans_t) committed = ledger_claims(evidence->ledger, CLAIM_COMMITTED, NMT_TAG_TOTAL);
  g_autoptr(spans_t) heap = ledger_claims(evidence->ledger, CLAIM_RESERVED, NMT_TAG_JAVA_HEAP);
  if (evidence->heap_file >= 0) spans_add_all(committed, heap);
  spans_keep_only(committed, evidence->accessible);
  g_autoptr(spans_t) resident = spans_new();
  struct live_figures figures;
  if (!procfs_resident_pages(jvm->pid, committed, resident) || !read_malloc_figures(jvm, &figures))
    return;
  uint64_t in_blocks = 0, in_arenas = 0, blocks = 0;
  live_figure(jvm, &figures, NULL, NMT_MALLOC_SIZE, &in_blocks);
  live_figure(jvm, &figures, NULL, NMT_ARENA_SIZE, &in_arenas);
  live_figure(jvm, &figures, NULL, NMT_MALLOC_COUNT, &blocks);
  uint64_t counted =
      spans_bytes(resident) + in_blocks + in_arenas + blocks * sizeof(struct malloc_header);
  audit->result.resident_bytes = procfs_status_number(jvm->pid, "VmRSS", 10) * 1024;
  audit->result.counted_bytes = MIN(counted, audit->result.resident_bytes);
}

static void look_before_end(struct audit *audit) {
  if (audit->stage != RUNNING) return;
  audit_look(audit);
  audit->result.has_shut_down = true;
  if (audit->stage == OVER) return;
  measure_residence(audit);
  audit->stage = HELD_AT_ITS_END;
  release_if_sure(audit);
}

static void take_notice(struct audit *audit, const struct notice *notice) {
  if (audit->stage == OVER) return;
  laws_take_notice(audit->laws, notice);
  audit->result.has_started = audit->evidence->is_started;
  audit->result.probes += notice->kind == NOTICE_AFTER_PROBE;
  if (notice->is_last) look_before_end(audit);
}

void audit_take_event(struct audit *audit, const struct live_event *event) {
  switch (event->kind) {
  case LIVE_CALL: take_call(audit, &event->call); break;
  case LIVE_NOTICE: take_notice(audit, &event->notice); break;
  case LIVE_FIGURES:
    compare_figure(audit, event->figures, NMT_MMAP_RESERVED);
    compare_figure(audit, event->figures, NMT_MMAP_COMMITTED);
    break;
  case LIVE_IDLE: look_if_due(audit); break;
  case LIVE_EXIT: look_before_end(audit); break;
  }
}

void audit_take_report(struct audit *audit, const char *report) {
  laws_take_report(audit->laws, report);
}

static bool fail(GError **error, const char *problem, int cause) {
  return set_error(error, "scn: %s: %s", problem, g_strerror(cause));
}

struct audit *audit_new(struct session *session, GError **error) {
  struct laws *laws = laws_new(session_jvm(session));
  if (!laws) {
    fail(error, "cannot make a temporary file", errno);
    return NULL;
  }
  struct audit *audit = g_new(struct audit, 1);
  *audit = (struct audit){session,
                          {.findings = laws_evidence(laws)->findings},
                          laws,
                          laws_evidence(laws),
                          .look_time = g_get_monotonic_time(),
                          .busy_threads = g_array_new(FALSE, FALSE, sizeof(struct busy_thread))};
  return audit;
}

void audit_free(struct audit *audit) {
  if (!audit) return;
  laws_free(audit->laws);
  g_array_unref(audit->busy_threads);
  g_free(audit);
}

bool audit_conclude(struct audit *audit, GError **error) {
  laws_conclude(audit->laws);
  if (ferror(audit->evidence->log.file))
    return fail(error, "cannot write a temporary file", ENOSPC);
  return !audit->evidence->page_errno ||
         fail(error, "the kernel does not say which of the JVM's pages are resident",
              audit->evidence->page_errno);
}

const struct audit_result *audit_result(const struct audit *audit) { return &audit->result; }

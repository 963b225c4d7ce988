/* The commands of `jcmd VM.native_memory`: baselines, reports and the replies in their place. */
#include "report_builder.h"
#include "writer.h"

nmt_status nmt_baseline(nmt_tracker *tracker) {
  if (tracker->level == NMT_LEVEL_OFF) return NMT_ERR_TRACKING_OFF;
  mutex_lock(&tracker->baseline_lock);
  struct snapshot *snapshot = nmti_snapshot_take(tracker, tracker->level == NMT_LEVEL_DETAIL);
  if (snapshot) {
    nmti_snapshot_destroy(tracker->baseline, &tracker->bookkeeping);
    tracker->baseline = snapshot;
  }
  mutex_unlock(&tracker->baseline_lock);
  return snapshot ? NMT_OK : NMT_ERR_OUT_OF_MEMORY;
}

/* `baseline` is NULL for a plain report. */
static nmt_status fill_report(nmt_tracker *tracker, nmt_report *report,
                              const struct snapshot *baseline) {
  struct snapshot *now = nmti_snapshot_take(tracker, is_detail(report->kind));
  if (!now) return NMT_ERR_OUT_OF_MEMORY;
  struct report_builder builder = {
      .tracker = tracker,
      .format = &tracker->profile->format,
      .report = report,
      .diff = baseline != NULL,
      .now = now,
      .before = baseline ? baseline : now,
  };
  nmti_build_summary(&builder);
  if (report->kind == NMT_REPORT_DETAIL) nmti_build_details(&builder);
  if (report->kind == NMT_REPORT_DETAIL_DIFF) nmti_build_site_diffs(&builder);
  release(&report->allocator, builder.named_frames);
  nmti_snapshot_destroy(now, &tracker->bookkeeping);
  return builder.status;
}

static nmt_status fill_diff(nmt_tracker *tracker, nmt_report *report) {
  mutex_lock(&tracker->baseline_lock);
  nmt_status status =
      tracker->baseline ? fill_report(tracker, report, tracker->baseline) : NMT_ERR_NO_BASELINE;
  mutex_unlock(&tracker->baseline_lock);
  return status;
}

nmt_status nmt_report_take(nmt_tracker *tracker, nmt_report_kind kind, const char *scale,
                           nmt_report **report) {
  if (tracker->level == NMT_LEVEL_OFF) return NMT_ERR_TRACKING_OFF;
  nmt_report *taken = NULL;
  nmt_status status =
      nmti_report_create(&tracker->bookkeeping, kind,
                         scale ? nmt_profile_scale_bytes(tracker->profile, scale) : KB, &taken);
  if (status == NMT_OK && is_detail(kind) && tracker->level != NMT_LEVEL_DETAIL)
    status = NMT_ERR_NO_DETAIL;
  if (status == NMT_OK)
    status = is_diff(kind) ? fill_diff(tracker, taken) : fill_report(tracker, taken, NULL);
  if (status == NMT_OK)
    *report = taken;
  else
    nmt_report_destroy(taken);
  return status;
}

static void write_reply(struct writer *out, nmt_status status, nmt_report_kind kind,
                        const char *scale) {
  if (status == NMT_ERR_TRACKING_OFF) nmti_write(out, "Native memory tracking is not enabled\n");
  if (status == NMT_ERR_NO_DETAIL) nmti_write(out, "Detail tracking is not enabled\n");
  if (status == NMT_ERR_NO_BASELINE)
    nmti_writef(out, "No %sbaseline for comparison\n", is_detail(kind) ? "detail " : "");
  if (status == NMT_ERR_BAD_SCALE) {
    nmti_write(out, "Incorrect scale value: ");
    nmti_write(out, scale);
    nmti_write(out, "\n");
  }
  nmti_writer_flush(out);
}

nmt_status nmt_print_report(nmt_tracker *tracker, nmt_report_kind kind, const char *scale,
                            nmt_sink sink) {
  nmt_report *report = NULL;
  nmt_status status = nmt_report_take(tracker, kind, scale, &report);
  if (status == NMT_OK)
    nmt_report_render(report, tracker->profile, sink);
  else
    write_reply(&(struct writer){.sink = sink}, status, kind, scale);
  nmt_report_destroy(report);
  return status;
}

nmt_status nmt_print_exit_report(nmt_tracker *tracker, nmt_sink sink) {
  if (tracker->level == NMT_LEVEL_OFF) return NMT_ERR_TRACKING_OFF;
  nmt_report_kind kind =
      tracker->level == NMT_LEVEL_DETAIL ? NMT_REPORT_DETAIL : NMT_REPORT_SUMMARY;
  return nmt_print_report(tracker, kind, tracker->profile->format.exit_scale, sink);
}

/* Reports, baselines and pp on the real library. */
#include "backends/hotspot/drive/drive.h"
#include "replay/outcome.h"
#include "support/text_file.h"

static struct stream output;

static word open_output(void) {
  return stream_open(&output, (size_t)MOST_TRANSCRIPT_MEGABYTES * MEGABYTE + 2);
}

/* JDK 8's NMTUtil::scale_name has ShouldNotReachHere for a scale of 1, and then returns no unit. */
static const char *detail_in_bytes(G_GNUC_UNUSED void *unused) {
  tolerate_unreachable(!nmt_profile_scale_bytes(driver.profile, "1"));
  add_lost_block();
  print_detail_in_bytes(open_output());
  remove_lost_block();
  tolerate_unreachable(false);
  return output.text;
}

static nmt_status status_of_reply(const char *reply) {
  if (g_str_has_prefix(reply, "Native memory tracking is not")) return NMT_ERR_TRACKING_OFF;
  if (g_str_has_prefix(reply, "Detail tracking is not")) return NMT_ERR_NO_DETAIL;
  if (g_str_has_prefix(reply, "Incorrect scale")) return NMT_ERR_BAD_SCALE;
  return g_str_has_prefix(reply, "No ") ? NMT_ERR_NO_BASELINE : NMT_OK;
}

/* In a scenario a reply is output like any other, unless the step is to be refused. */
static struct step_result take_output(const struct step *step) {
  g_string_assign(step->printed, output.text);
  if (op_prints(step->op)) order_ties(step->printed, detail_in_bytes, NULL);
  return step_status(step->op->fails ? status_of_reply(step->printed->str) : NMT_OK);
}

static struct step_result print_by_command(const struct step *step, const char *action) {
  add_lost_block();
  run_command(open_output(), action, step->text);
  remove_lost_block();
  struct step_result result = take_output(step);
  if (G_BYTE_ORDER == G_BIG_ENDIAN && g_str_equal(action, "detail.diff"))
    order_as_little_endian(step->printed);
  return result;
}

struct step_result drive_baseline(const struct step *step) {
  return print_by_command(step, "baseline");
}

static struct step_result print_exit_report(const struct step *step) {
  add_lost_block();
  CALL(BIND_EXIT_REPORT, open_output(), driver.scenario->level);
  remove_lost_block();
  /* The heading of a section that is metaspace's own to print. */
  char *heading = g_strrstr(output.text, "\nMetaspace:");
  if (heading) heading[1] = '\0';
  return take_output(step);
}

static struct step_result print_error_report(const struct step *step) {
  if (!is_expected(BIND_ERROR_REPORT)) return step_unavailable("this release's hs_err has no NMT");
  add_lost_block();
  CALL(BIND_ERROR_REPORT, open_output());
  remove_lost_block();
  return take_output(step);
}

static bool maps_a_stack(void) {
  for (guint i = 0; i < driver.scenario->ops->len; i++) {
    const struct op *op = scenario_op(driver.scenario, i);
    if (op->verb == VERB_OS_RESERVE && op->tag == NMT_TAG_THREAD_STACK) return true;
  }
  return false;
}

static bool has_no_region(void) {
  g_autoptr(GArray) regions = g_array_new(FALSE, FALSE, sizeof(struct extent));
  collect_regions(regions);
  return regions->len == 0;
}

/* Why the printer behind `jcmd System.map` cannot run here, or NULL. */
static const char *system_map_obstacle(void) {
  if (!is_expected(BIND_PRINT_SYSTEM_MAP)) return "this release has no System.map";
  if (maps_a_stack()) return "System.map needs a running JVM to name the thread of a stack";
  if (is_tracking() && has_no_region()) return "System.map needs a region, as every JVM has one";
  return NULL;
}

static struct step_result print_map(const struct step *step) {
  const char *obstacle = system_map_obstacle();
  if (obstacle) return step_unavailable(obstacle);
  CALL(BIND_PRINT_SYSTEM_MAP, open_output());
  return take_output(step);
}

/* JFR's two events have these figures, in bytes. */
static struct step_result print_usage(const struct step *step) {
  if (!is_expected(BIND_NEW_USAGE)) return step_unavailable("this release has no usage figures");
  if (!is_tracking()) return step_status(NMT_OK); /* JFR then sends none */
  word object[OBJECT_WORDS], usage = (word)object;
  /* Not by CALL: s390x passes a struct of three bytes by its address. */
  void (*construct)(word, struct usage_options) = NULL;
  memcpy(&construct, &bound_symbol(BIND_NEW_USAGE)->address, sizeof construct);
  construct(usage, (struct usage_options){true, true, true});
  CALL(BIND_REFRESH_USAGE, usage);
  g_string_printf(step->printed, "total reserved=%zu committed=%zu\n",
                  CALL(BIND_USAGE_TOTAL_RESERVED, usage), CALL(BIND_USAGE_TOTAL_COMMITTED, usage));
  for (word number = 0; number < loaded.tag_count; number++)
    g_string_append_printf(step->printed, "%s reserved=%zu committed=%zu\n",
                           loaded.tags[number].name, CALL(BIND_USAGE_RESERVED, usage, number),
                           CALL(BIND_USAGE_COMMITTED, usage, number));
  return step_status(NMT_OK);
}

struct step_result drive_report(const struct step *step) {
  if (op_output_profile(step->op)) return step_unavailable("HotSpot prints only its own format");
  switch ((enum report_choice)step->op->choice) {
  case REPORT_SUMMARY: return print_by_command(step, "summary");
  case REPORT_DETAIL: return print_by_command(step, "detail");
  case REPORT_SUMMARY_DIFF: return print_by_command(step, "summary.diff");
  case REPORT_DETAIL_DIFF: return print_by_command(step, "detail.diff");
  case REPORT_STATISTICS: return print_by_command(step, "statistics");
  case REPORT_AT_EXIT: return print_exit_report(step);
  case REPORT_HS_ERR: return print_error_report(step);
  case REPORT_SYSTEM_MAP: return print_map(step);
  case REPORT_USAGE: return print_usage(step);
  case REPORT_MESSAGES: take_messages(step->printed); break;
  }
  return step_status(NMT_OK);
}

struct step_result drive_pp(const struct step *step) {
  enum { MOST_REPLY_BYTES = 64 * 1024 };
  static _Thread_local struct stream reply;
  if (release_lacks(NMT_FEATURE_POINTER_LOOKUP, BIND_PRINT_POINTER))
    return step_unavailable("this release has no pp");
  CALL(BIND_PRINT_POINTER, step->address, stream_open(&reply, MOST_REPLY_BYTES));
  g_string_assign(step->printed, reply.text);
  if (*reply.text || !step->op->fails) return step_status(NMT_OK);
  return step_status(is_tracking() ? NMT_ERR_UNKNOWN_POINTER : NMT_ERR_TRACKING_OFF);
}

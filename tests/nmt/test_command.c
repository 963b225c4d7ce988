#include "fixture.h"
#include "tracker.h"

static void assert_reply(nmt_report_kind kind, const char *scale, nmt_status status,
                         const char *reply) {
  assert_status(nmt_print_report(nmt, kind, scale, text_sink()), status);
  assert_string_equal(sunk_text(), reply);
}

TEST(with_tracking_off_every_command_says_so) {
  start(NMT_LEVEL_OFF);
  for (nmt_report_kind kind = 0; nmt_report_kind_name(kind); kind++)
    assert_reply(kind, NULL, NMT_ERR_TRACKING_OFF, "Native memory tracking is not enabled\n");
  assert_status(nmt_baseline(nmt), NMT_ERR_TRACKING_OFF);
  assert_status(nmt_print_exit_report(nmt, text_sink()), NMT_ERR_TRACKING_OFF);
  assert_string_equal(sunk_text(), "");
}

TEST(details_need_detail_level) {
  start(NMT_LEVEL_SUMMARY);
  assert_ok(nmt_baseline(nmt));
  const char *reply = "Detail tracking is not enabled\n";
  assert_reply(NMT_REPORT_DETAIL, NULL, NMT_ERR_NO_DETAIL, reply);
  assert_reply(NMT_REPORT_DETAIL_DIFF, NULL, NMT_ERR_NO_DETAIL, reply);
}

TEST(a_diff_needs_a_baseline) {
  start(NMT_LEVEL_DETAIL);
  assert_reply(NMT_REPORT_SUMMARY_DIFF, NULL, NMT_ERR_NO_BASELINE, "No baseline for comparison\n");
  assert_reply(NMT_REPORT_DETAIL_DIFF, NULL, NMT_ERR_NO_BASELINE,
               "No detail baseline for comparison\n");
}

TEST(a_bad_scale_or_kind_is_refused) {
  start(NMT_LEVEL_SUMMARY);
  assert_reply(NMT_REPORT_SUMMARY, "%s", NMT_ERR_BAD_SCALE, "Incorrect scale value: %s\n");
  assert_reply((nmt_report_kind)4, NULL, NMT_ERR_BAD_ARGUMENT, "");
}

TEST(a_diff_is_against_the_latest_baseline) {
  start(NMT_LEVEL_SUMMARY);
  assert_ok(nmt_baseline(nmt));
  assert_ok(reserve(0, 10, NMT_TAG_GC));
  assert_ok(nmt_baseline(nmt));
  assert_ok(reserve(10, 13, NMT_TAG_GC));
  for (int i = 0; i < 2; i++)
    assert_has(report_text(NMT_REPORT_SUMMARY_DIFF, NULL), "Total: reserved=13KB +3KB,");
}

static void assert_exit_report(nmt_report_kind kind, const char *scale) {
  const char *expected = report_text(kind, scale);
  assert_ok(nmt_print_exit_report(nmt, text_sink()));
  assert_string_equal(sunk_text(), expected);
}

TEST(the_exit_report_has_the_trackers_level_and_the_releases_scale) {
  start(NMT_LEVEL_DETAIL);
  assert_exit_report(NMT_REPORT_DETAIL, "1");
  start_as("jdk8", NMT_LEVEL_SUMMARY);
  assert_exit_report(NMT_REPORT_SUMMARY, "KB");
}

static void count_if_no_lock_is_held(void *count, const char *text, size_t length) {
  (void)text, (void)length;
  assert_false(nmt->counter_lock.held);
  pthread_mutex_t *locks[] = {&nmt->map_lock, &nmt->baseline_lock};
  for (size_t i = 0; i < COUNT_OF(locks); i++) {
    assert_int_equal(pthread_mutex_trylock(locks[i]), 0);
    pthread_mutex_unlock(locks[i]);
  }
  ++*(size_t *)count;
}

TEST(the_sink_is_never_called_under_a_lock) {
  start(NMT_LEVEL_DETAIL);
  assert_ok(nmt_baseline(nmt));
  assert_ok(reserve(0, 10, NMT_TAG_GC));
  size_t count = 0;
  nmt_sink sink = {count_if_no_lock_is_held, &count};
  assert_ok(nmt_print_report(nmt, NMT_REPORT_DETAIL_DIFF, NULL, sink));
  assert_ok(nmt_print_pointer(nmt, MAP_BASE, sink));
  assert_int_equal(count, 2);
}

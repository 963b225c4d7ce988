#include <nmt/nmt.h>

int main(void) {
  nmt_options options = NMT_OPTIONS_INIT(NMT_LEVEL_DETAIL);
  nmt_tracker *tracker = NULL;
  if (nmt_tracker_create(&options, &tracker) != NMT_OK) return 1;
  bool works =
      nmt_record_reserve(tracker, 0x100000, 8192, NMT_TAG_GC) == NMT_OK &&
      nmt_tag_figure(tracker, NMT_TAG_GC, NMT_MMAP_RESERVED) == 8192 &&
      nmt_print_report(tracker, NMT_REPORT_DETAIL, NULL, nmt_stream_sink(stdout)) == NMT_OK;
  nmt_tracker_destroy(tracker);
  return works ? 0 : 1;
}

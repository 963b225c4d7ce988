#include "backends/hotspot/drive/drive.h"
#include "test.h"

#define SITES "\nDetails:\n\n"
#define SITE(frame, size, tag) "[0x00" frame "]\n   (malloc=" size " type=" tag " #1)\n\n"

static const char *in_bytes(void *exact) { return exact; }

static void assert_ordered(const char *report, const char *exact, const char *expected) {
  g_autoptr(GString) text = g_string_new(report);
  order_ties(text, in_bytes, (char *)exact);
  assert_string_equal(text->str, expected);
}

TEST(equal_sizes_go_by_frames_then_tag) {
  assert_ordered(SITES SITE("20", "1KB", "Test") SITE("20", "1KB", "GC") SITE("10", "1KB", "Test"),
                 SITES SITE("20", "1024", "Test") SITE("20", "1024", "GC")
                     SITE("10", "1024", "Test"),
                 SITES SITE("10", "1KB", "Test") SITE("20", "1KB", "GC") SITE("20", "1KB", "Test"));
}

#define MMAP_SITE(frame) "[0x00" frame "]\n   (mmap: reserved=4KB, committed=0KB)\n\n"
#define LOW SITE("0020", "1KB", "Test") SITE("0020", "1KB", "GC")
#define NO_FRAMES "[BOOTSTRAP]   (mmap: reserved=4KB, committed=0KB)\n\n"
#define HIGH SITE("0100", "1KB", "Test")

TEST(a_big_endian_diff_gets_the_little_endian_order_only_if_its_own_is_right) {
  g_autoptr(GString) diff =
      g_string_new("Total\n \n" LOW HIGH NO_FRAMES MMAP_SITE("0110") MMAP_SITE("0200"));
  order_as_little_endian(diff);
  assert_string_equal(diff->str,
                      "Total\n \n" HIGH LOW NO_FRAMES MMAP_SITE("0200") MMAP_SITE("0110"));
  const char *wrong = SITES MMAP_SITE("0030") MMAP_SITE("0020");
  order_as_little_endian(g_string_assign(diff, wrong));
  assert_string_equal(diff->str, wrong);
}

TEST(sizes_that_only_round_alike_stay_put_even_in_the_wrong_order) {
  const char *report = SITES SITE("20", "1KB", "Test") SITE("10", "1KB", "Test");
  assert_ordered(report,
                 SITES SITE("20", "1100", "Test") SITE("30", "9", "GC") SITE("10", "1200", "Test"),
                 report);
}

/* How HotSpot reads the size of a malloc limit, and how its messages print sizes. */
#include "script_fixture.h"

#define K ((size_t)1024)
#define M (K * K)
#define G (K * M)

/* A message gives a size in the largest unit of which it has 100. These lie around each change. */
static const struct size {
  size_t bytes;
  const char *text;
} sizes[] = {
    {100 * K - 1, "102399B"}, {100 * K, "100K"},        {100 * M - 1, "102399K"},
    {100 * M, "100M"},        {100 * G - 1, "102399M"}, {100 * G, "100G"},
};

enum { SIZE_COUNT = sizeof sizes / sizeof *sizes };

/* Asks for as much as the limit, in each mode. Something is held already, so both are refused. */
static void exceed_limit(const char *tag, const struct size *limit, const struct size *held) {
  static const char *const modes[][2] = {{"fail", "limit"}, {"fatal", "fatal-limit"}};
  for (size_t i = 0; i < 2; i++) {
    scn_add(script, "limit %s %zu mode=%s", tag, limit->bytes, modes[i][0]);
    scn_add(script, "malloc more %zu tag=mtTest fails=%s", limit->bytes, modes[i][1]);
    scn_add(script, "report messages");
    scn_add(script, "expect-line \"size: %s, allocated so far: %s, limit: %s)\"", limit->text,
            held->text, limit->text);
  }
  scn_add(script, "limit %s 0", tag);
}

TEST(the_message_of_a_tags_limit_picks_its_units) {
  for (const struct size *size = sizes; size < sizes + SIZE_COUNT; size++) {
    scn_add(script, "arena-adjust mtTest size=%zu", size->bytes);
    exceed_limit("mtTest", size, size);
    scn_add(script, "arena-adjust mtTest size=-%zu", size->bytes);
  }
  assert_scn_passes(script);
}

/* Only real blocks count towards the total, so what is held stops at 100M. */
TEST(the_message_of_the_total_limit_picks_its_units) {
  scn_add(script, "malloc held 1 tag=mtTest");
  size_t overhead = scn_figure(script, "total.malloc.overhead");
  const struct size *held = sizes;
  for (const struct size *size = sizes; size < sizes + SIZE_COUNT; size++) {
    if (size->bytes <= 100 * M) held = size;
    scn_add(script, "free held");
    scn_add(script, "malloc held %zu tag=mtTest", held->bytes - overhead);
    exceed_limit("total", size, held);
  }
  assert_scn_passes(script);
}

/* HotSpot gets a limit as the text of -XX:MallocLimit. */
TEST(a_limit_may_have_each_digit_in_each_place) {
  for (size_t digit = 0; digit <= 9; digit++) {
    size_t limit = 10000 + 1111 * digit;
    scn_add(script, "limit mtTest %zu", limit);
    scn_add(script, "malloc over %zu tag=mtTest fails=limit", limit + 1);
    scn_add(script, "malloc block %zu tag=mtTest", limit);
    scn_add(script, "free block");
  }
  assert_scn_passes(script);
}

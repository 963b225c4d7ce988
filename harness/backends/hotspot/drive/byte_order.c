/* HotSpot lists the sites of a diff in the order of their stacks' bytes, so a big-endian machine
 * has another order. An outcome has the little-endian one on every machine. */
#include "backends/hotspot/drive/drive.h"

static bool is_mmap_site(const char *site) {
  const char *figures = strrchr(site, '\n');
  return strchr(figures ? figures : site, ',');
}

static nmt_stack stack_of(const char *site, bool is_big_endian) {
  nmt_stack stack = {{0}};
  g_auto(GStrv) lines = g_strsplit(site, "\n", 0);
  for (size_t i = 0; i < NMT_STACK_DEPTH && lines[i] && g_str_has_prefix(lines[i], "[0x"); i++) {
    uint64_t frame = g_ascii_strtoull(lines[i] + 1, NULL, 16);
    stack.frames[i] = is_big_endian ? GUINT64_TO_BE(frame) : GUINT64_TO_LE(frame);
  }
  return stack;
}

static int by_bytes(const void *left, const void *right, void *is_big_endian) {
  nmt_stack a = stack_of(*(char *const *)left, is_big_endian);
  nmt_stack b = stack_of(*(char *const *)right, is_big_endian);
  return memcmp(&a, &b, sizeof a);
}

void order_as_little_endian(GString *diff) {
  /* In JDK 17 the line above the first site is not empty: it has a blank. */
  const char *above_sites = strstr(diff->str, "\n[");
  if (!above_sites) return;
  g_auto(GStrv) parts = g_strsplit(above_sites + 1, "\n\n", 0);
  for (char **first = parts, **end = NULL; *first; first = end) {
    end = first + 1;
    if (**first != '[') continue;
    bool is_in_order = true;
    for (; *end && **end == '[' && is_mmap_site(*end) == is_mmap_site(*first); end++)
      is_in_order &= by_bytes(end - 1, end, GINT_TO_POINTER(true)) <= 0;
    if (is_in_order) g_qsort_with_data(first, (int)(end - first), sizeof *first, by_bytes, NULL);
  }
  g_autofree char *ordered = g_strjoinv("\n\n", parts);
  g_string_overwrite(diff, (gsize)(above_sites + 1 - diff->str), ordered);
}

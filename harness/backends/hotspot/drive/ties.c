/* HotSpot lists call sites of exactly equal size in hash order. This puts them in the reference's
 * order: by frame addresses, then by tag. Nothing else moves, not even sizes that round alike. */
#include "backends/hotspot/drive/drive.h"
#include "report/outline.h"

struct site_text {
  const char *text; /* its frames, its line of figures, and an empty line */
  size_t length, frames_length;
  bool is_mmap;
  nmt_tag tag;
  uint64_t size;
};

/* It reads as little of the wording as it can, since a build under test may have changed that. */
static struct site_text parse_site(const struct block *block) {
  const char *figures = block->lead, *end = strchrnul(figures, '\n');
  struct site_text site = {
      .text = block->text,
      .length = (size_t)(block->end - block->text),
      .frames_length = (size_t)(figures - block->text),
      .is_mmap = memchr(figures, ',', (size_t)(end - figures)) != NULL,
      .size = g_ascii_strtoull(figures + strcspn(figures, G_CSET_DIGITS), NULL, 10),
  };
  for (const char *at = figures; at < end; at++)
    if (*at == '=' && length_of_tag(at + 1, true, &site.tag) > 0) break;
  return site;
}

static GArray *parse_sites(const char *report) {
  GArray *sites = g_array_new(FALSE, FALSE, sizeof(struct site_text));
  const char *heading = strstr(report, "\nDetails:\n");
  g_autoptr(GPtrArray) blocks = outline_of(heading ? heading + 1 : "");
  for (const struct block *block = ((struct block *)blocks->pdata[0])->next;
       block && strchr("[ ", *block->text); block = block->next) {
    struct site_text site = parse_site(block);
    g_array_append_val(sites, site);
  }
  return sites;
}

static bool tie(const struct site_text *a, const struct site_text *b) {
  return a->is_mmap == b->is_mmap && a->size == b->size;
}

/* Addresses have a fixed width, so their text sorts as their values do. */
static int by_frames_then_tag(const void *left, const void *right) {
  const struct site_text *a = left, *b = right;
  int order = memcmp(a->text, b->text, MIN(a->frames_length, b->frames_length));
  if (order == 0)
    order = (a->frames_length > b->frames_length) - (a->frames_length < b->frames_length);
  return order ? order : (int)a->tag - (int)b->tag;
}

/* The byte-scale report lists the same sites in the same order, and the omitted ones too. */
static void learn_exact_sizes(struct site_text *sites, size_t count, const char *in_bytes) {
  g_autoptr(GArray) exact = parse_sites(in_bytes);
  size_t next = 0;
  for (size_t i = 0; i < exact->len && next < count; i++) {
    const struct site_text *site = &g_array_index(exact, struct site_text, i);
    if (site->is_mmap == sites[next].is_mmap && by_frames_then_tag(site, &sites[next]) == 0)
      sites[next++].size = site->size;
  }
}

void order_ties(GString *report, const char *(*in_bytes)(void *context), void *context) {
  g_autoptr(GArray) array = parse_sites(report->str);
  struct site_text *sites = (struct site_text *)(void *)array->data;
  bool may_tie = false;
  for (size_t i = 1; i < array->len; i++) may_tie |= tie(&sites[i - 1], &sites[i]);
  if (!may_tie) return;

  size_t offset = (size_t)(sites[0].text - report->str);
  learn_exact_sizes(sites, array->len, in_bytes(context));
  g_autoptr(GString) ordered = g_string_new(NULL);
  for (size_t first = 0, end = 0; first < array->len; first = end) {
    while (end < array->len && tie(&sites[first], &sites[end])) end++;
    qsort(&sites[first], end - first, sizeof *sites, by_frames_then_tag);
    for (size_t i = first; i < end; i++)
      g_string_append_len(ordered, sites[i].text, (gssize)sites[i].length);
  }
  memcpy(report->str + offset, ordered->str, ordered->len);
}

/* The tracker's regions, against what the scenario expects and against what the system has mapped.
 * Only the places that an os-reserve has had are compared: the rest are records and no more. */
#include "replay/player.h"

#include <inttypes.h>

typedef struct step_result lister(struct backend *backend, GArray *extents);

/* NULL if the backend could not say. */
static GArray *list(struct player *player, lister *function) {
  g_autoptr(GArray) extents = g_array_new(FALSE, FALSE, sizeof(struct extent));
  struct step_result result = function(player->backend, extents);
  return player_got(player, &result) ? g_steal_pointer(&extents) : NULL;
}

static const struct extent *extent_around(const GArray *extents, uintptr_t address) {
  for (guint i = 0; i < extents->len; i++) {
    const struct extent *extent = &g_array_index(extents, struct extent, i);
    if (address - extent->base < extent->bytes) return extent;
  }
  return NULL;
}

static char *describe_region(const struct extent *region) {
  if (!region) return g_strdup("no region");
  g_autofree char *size = size_text(region->bytes);
  return g_strdup_printf("a region of %s at 0x%" PRIxPTR, size, region->base);
}

void check_region(struct player *player, const struct step *step) {
  g_autoptr(GArray) regions = list(player, player->backend->functions->list_regions);
  if (!regions) return;
  g_autofree char *found = describe_region(extent_around(regions, step->address)),
                  *expected = describe_region(&(struct extent){step->address, step->bytes, false}),
                  *event = g_strconcat("found ", found, NULL);
  player_note(player, EVENT_FOUND, event);
  if (!g_str_equal(found, expected))
    player_fail(player, "expect-region", "expected %s, %s", expected, event);
}

/* Marks what the extents cover of the mapped places, and returns how much of it is accessible. */
static uint64_t cover(const struct player *player, const GArray *extents,
                      struct page_table *pages) {
  uint64_t accessible = 0;
  for (guint i = 0; i < extents->len; i++) {
    const struct extent *extent = &g_array_index(extents, struct extent, i);
    for (uintptr_t at = extent->base, end = 0; at < extent->base + extent->bytes; at = end) {
      end = MIN(page_run_end(player->mapped_places, at), extent->base + extent->bytes);
      if (page_state_at(player->mapped_places, at) == PAGES_UNMAPPED) continue;
      page_table_set(pages, at, end, PAGES_RESERVED);
      if (extent->is_accessible) accessible += end - at;
    }
  }
  return accessible;
}

static bool has_pages_to_compare(const struct player *player) {
  return player->scenario->level != NMT_LEVEL_OFF && player->mapped_places->mapped->len > 0;
}

uint64_t committed_less_accessible(struct player *player) {
  struct backend *backend = player->backend;
  struct step_result committed =
      backend->functions->figure(backend, NMT_TAG_TOTAL, NMT_MMAP_COMMITTED, NULL);
  if (!player_got(player, &committed) || !has_pages_to_compare(player)) return committed.value;
  g_autoptr(GArray) mappings = list(player, backend->functions->list_mappings);
  g_autoptr(page_table_t) mapped = page_table_new();
  return committed.value - (mappings ? cover(player, mappings, mapped) : 0);
}

void check_address_space(struct player *player, uint64_t committed_less_accessible_before) {
  if (!has_pages_to_compare(player)) return;
  g_autoptr(GArray) regions = list(player, player->backend->functions->list_regions);
  g_autoptr(GArray) mappings =
      regions ? list(player, player->backend->functions->list_mappings) : NULL;
  if (!mappings) return;
  g_autoptr(page_table_t) recorded = page_table_new(), mapped = page_table_new();
  cover(player, regions, recorded);
  cover(player, mappings, mapped);
  uintptr_t page = 0;
  int64_t excess = (int64_t)(committed_less_accessible(player) - committed_less_accessible_before);
  if (page_tables_differ(recorded, mapped, &page)) {
    g_autofree char *region = describe_region(extent_around(regions, page));
    player_fault(player, EVENT_FOUND, "regions and mappings",
                 "the page at 0x%" PRIxPTR " is %s, and the tracker has %s", page,
                 extent_around(mappings, page) ? "mapped" : "not mapped", region);
  } else if (excess != 0) {
    player_fault(player, EVENT_FOUND, "commits and mappings",
                 "the tracker's committed bytes moved by %+" PRId64 " against the accessible ones",
                 excess);
  }
}

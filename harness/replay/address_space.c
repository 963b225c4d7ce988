/* The tracker's regions, against what the scenario expects and against what the system has mapped.
 * Only the places that an os-reserve has had are compared: the rest are records and no more.
 *
 * A comparison walks all regions and mappings. Where there are many, it is made once for a batch of
 * os- verbs, so that a scenario takes linear time. */
#include "replay/player.h"

#include <inttypes.h>

enum { EXTENTS_FOR_EACH_VERB = 100 };

typedef struct step_result lister(struct backend *backend, GArray *extents);

static int compare_bases(const void *a, const void *b) {
  uintptr_t first = ((const struct extent *)a)->base, second = ((const struct extent *)b)->base;
  return (first > second) - (first < second);
}

/* In the order of addresses. NULL if the backend could not say. */
static GArray *list(struct player *player, lister *function) {
  g_autoptr(GArray) extents = g_array_new(FALSE, FALSE, sizeof(struct extent));
  struct step_result result = function(player->backend, extents);
  g_array_sort(extents, compare_bases);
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

/* Adds what the extents cover of the mapped places, and returns how much of it is accessible. */
static uint64_t cover(const struct player *player, const GArray *extents, spans_t *covered) {
  uint64_t accessible = 0;
  for (guint i = 0; i < extents->len; i++) {
    const struct extent *extent = &g_array_index(extents, struct extent, i);
    g_autoptr(spans_t) part =
        spans_within(player->mapped_places, span_of(extent->base, extent->bytes));
    spans_add_all(covered, part);
    if (extent->is_accessible) accessible += spans_bytes(part);
  }
  return accessible;
}

/* The process's other mappings differ between machines, and must not move a check in the outcome.
 */
static guint count_scenarios_own(const struct player *player, const GArray *mappings) {
  guint count = 0;
  for (guint i = 0; i < mappings->len; i++)
    count += spans_hold(player->mapped_places, g_array_index(mappings, struct extent, i).base);
  return count;
}

static bool has_pages_to_compare(const struct player *player) {
  return player->scenario->level != NMT_LEVEL_OFF && player->mapped_places->len > 0;
}

static uint64_t committed_bytes(struct player *player) {
  struct backend *backend = player->backend;
  struct step_result committed =
      backend->functions->figure(backend, NMT_TAG_TOTAL, NMT_MMAP_COMMITTED, NULL);
  return player_got(player, &committed) ? committed.value : 0;
}

static void begin_batch(struct player *player) {
  g_autoptr(GArray) mappings =
      has_pages_to_compare(player) ? list(player, player->backend->functions->list_mappings) : NULL;
  g_autoptr(spans_t) mapped = spans_new();
  player->batch.balance =
      committed_bytes(player) - (mappings ? cover(player, mappings, mapped) : 0);
  player->batch.knows_balance = true;
}

static void compare_with_mappings(struct player *player) {
  g_autoptr(GArray) regions = list(player, player->backend->functions->list_regions);
  g_autoptr(GArray) mappings =
      regions ? list(player, player->backend->functions->list_mappings) : NULL;
  if (!mappings) return;
  player->batch.most_verbs =
      MAX(regions->len, count_scenarios_own(player, mappings)) / EXTENTS_FOR_EACH_VERB;
  g_autoptr(spans_t) recorded = spans_new(), mapped = spans_new();
  cover(player, regions, recorded);
  uint64_t balance = committed_bytes(player) - cover(player, mappings, mapped);
  int64_t excess = player->batch.knows_balance ? (int64_t)(balance - player->batch.balance) : 0;
  uint64_t page = spans_first_difference(recorded, mapped);
  if (page != UINT64_MAX) {
    g_autofree char *region = describe_region(extent_around(regions, page));
    player_fault(player, EVENT_FOUND, "regions and mappings",
                 "the page at 0x%" PRIx64 " is %s, and the tracker has %s", page,
                 extent_around(mappings, page) ? "mapped" : "not mapped", region);
  } else if (excess != 0 && scenario_op(player->scenario, player->op)->verb == VERB_TOGETHER) {
    /* The outcome keeps the first line, and the amount depends on the threads' order. */
    player_fault(player, EVENT_FOUND, "commits and mappings",
                 "the tracker's committed bytes moved against the accessible ones\nby %+" PRId64,
                 excess);
  } else if (excess != 0) {
    player_fault(player, EVENT_FOUND, "commits and mappings",
                 "the tracker's committed bytes moved by %+" PRId64 " against the accessible ones",
                 excess);
  }
}

void check_address_space(struct player *player) {
  uint32_t running = player->op;
  player->op = player->batch.last_op;
  if (player->batch.verbs > 0 && !player->outcome->stopped && has_pages_to_compare(player))
    compare_with_mappings(player);
  player->batch.verbs = 0;
  player->op = running;
}

static bool is_only_a_record(const struct op *op) {
  return op_family(op) == FAMILY_REGION || op_family(op) == FAMILY_FILE;
}

void address_space_before(struct player *player, const struct step *step) {
  struct batch *batch = &player->batch;
  if (op_family(step->op) == FAMILY_OS && batch->verbs == 0) begin_batch(player);
  if (!is_only_a_record(step->op) || batch->verbs == 0) return;
  if (spans_next_edge(player->mapped_places, step->address) - step->address < step->bytes ||
      spans_hold(player->mapped_places, step->address))
    check_address_space(player);
  else
    batch->balance -= committed_bytes(player);
}

void address_space_after(struct player *player, const struct step *step) {
  struct batch *batch = &player->batch;
  if (is_only_a_record(step->op) && batch->verbs > 0) batch->balance += committed_bytes(player);
  if (op_family(step->op) != FAMILY_OS) return;
  batch->last_op = player->op;
  if (++batch->verbs >= batch->most_verbs) check_address_space(player);
}

void address_space_before_threads(struct player *player, const struct op *together) {
  check_address_space(player);
  begin_batch(player);
  player->batch.verbs = 1;
  player->batch.last_op = player->op;
  for (const struct op *op = together, *end = block_end(together); op < end; op++)
    if (is_only_a_record(op)) player->batch.knows_balance = false;
}

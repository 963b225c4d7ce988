/* The nmt_os_ wrappers, on the model of the pages: for the os- verbs, and for `embed mappings`. */
#include "backends/reference/embedding/real_frames.h"
#include "backends/reference/reference_calls.h"

#include <inttypes.h>

static nmt_status checked(struct call *call, nmt_status status) {
  if (status == NMT_OK && call->diversion.failed_calls > 0)
    call->misbehaviour = g_strdup("the tracker went on after a system call had failed");
  return status;
}

static nmt_status map_where_offered(struct call *call) {
  const struct step *step = call->step;
  call->diversion.offered_address = step->address - step->op->rounding;
  return checked(call, FROM_SITE(nmt_os_reserve)(call->reference->tracker, step->bytes,
                                                 step->op->alignment, step->tag, &call->made));
}

nmt_status map_pages(struct call *call) {
  const struct step *step = call->step;
  call->diversion.may_offer_higher = true;
  if (!step->op->has_address) return map_where_offered(call);
  call->made = (void *)step->address;
  return checked(call, FROM_SITE(nmt_os_reserve_at)(call->reference->tracker, call->made,
                                                    step->bytes, step->tag));
}

nmt_status map_as_embedded(struct call *call) {
  const struct step *step = call->step;
  /* No system hands out what is mapped. This is a section of an archive, or a second tagging. */
  if (page_state_at(call->reference->space.pages, step->address) != PAGES_UNMAPPED)
    return FROM_SITE(nmt_record_reserve)(call->reference->tracker, step->address, step->bytes,
                                         step->tag);
  nmt_status status = map_where_offered(call);
  if (status == NMT_OK && (uintptr_t)call->made != step->address && !call->misbehaviour)
    call->misbehaviour = g_strdup_printf("the region starts at 0x%" PRIxPTR ", not at 0x%" PRIxPTR,
                                         (uintptr_t)call->made, step->address);
  return status;
}

nmt_status commit_pages(struct call *call) {
  return checked(call, FROM_SITE(nmt_os_commit)(call->reference->tracker,
                                                (void *)call->step->address, call->step->bytes));
}

nmt_status uncommit_pages(struct call *call) {
  return checked(call, nmt_os_uncommit(call->reference->tracker, (void *)call->step->address,
                                       call->step->bytes));
}

nmt_status release_pages(struct call *call) {
  return checked(call, nmt_os_release(call->reference->tracker, (void *)call->step->address,
                                      call->step->bytes));
}

struct visited_map {
  struct page_table *pages;
  size_t reserved[NMT_TAG_COUNT];
};

static void add_range(void *context, const nmt_range_info *range) {
  struct visited_map *map = context;
  page_table_set(map->pages, range->base, range->base + range->bytes,
                 range->committed ? PAGES_COMMITTED : PAGES_RESERVED);
  if (!range->committed) map->reserved[range->tag] += range->bytes;
}

static const char *state_word(const struct page_table *table, uintptr_t address) {
  enum page_state state = page_state_at(table, address);
  return state == PAGES_UNMAPPED ? "unmapped" : state == PAGES_RESERVED ? "reserved" : "committed";
}

char *describe_stray_pages(nmt_tracker *tracker, const struct page_table *pages) {
  g_autoptr(page_table_t) recorded = page_table_new();
  struct visited_map map = {.pages = recorded};
  if (nmt_visit_ranges(tracker, add_range, &map) != NMT_OK) g_error("out of memory");
  for (nmt_tag tag = 0; tag < NMT_TAG_COUNT; tag++)
    if (map.reserved[tag] != nmt_tag_figure(tracker, tag, NMT_MMAP_RESERVED))
      return g_strdup_printf("the regions of %s do not add up to its figure", nmt_tag_name(tag));
  uintptr_t address = 0;
  if (!page_tables_differ(pages, recorded, &address)) return NULL;
  return g_strdup_printf("the page at 0x%" PRIxPTR " is %s, and recorded as %s", address,
                         state_word(pages, address), state_word(recorded, address));
}

/* HotSpot's os:: layer, which maps real pages and tells the tracker.
 *
 * Where it leaves the address to the kernel, it gets the first free one from the scenario's on, so
 * that every run prints the same. */
#include "backends/hotspot/drive/drive.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

static _Thread_local word offered_address; /* 0 outside an os-reserve */
static _Thread_local bool expects_pages;   /* the step is not meant to be refused */

void collect_mappings(GArray *extents) {
  g_autofree char *maps = NULL;
  g_autoptr(GError) error = NULL;
  if (!g_file_get_contents("/proc/self/maps", &maps, NULL, &error)) g_error("%s", error->message);
  /* Each line starts "FROM-TO rwxp". */
  for (char *at = maps; *at; at = strchr(at, '\n') + 1) {
    struct extent mapping = {.base = g_ascii_strtoull(at, &at, 16)};
    mapping.bytes = g_ascii_strtoull(at + 1, &at, 16) - mapping.base;
    mapping.is_accessible = g_str_has_prefix(at, " rw");
    g_array_append_val(extents, mapping);
  }
}

static word first_free_address(word from, size_t bytes) {
  g_autoptr(GArray) mappings = g_array_new(FALSE, FALSE, sizeof(struct extent));
  collect_mappings(mappings);
  for (guint i = 0; i < mappings->len; i++) {
    const struct extent *mapping = &g_array_index(mappings, struct extent, i);
    if (mapping->base < from + bytes && from < mapping->base + mapping->bytes)
      from = mapping->base + mapping->bytes;
  }
  return from;
}

/* An aligned reservation is offered an address that is a multiple of 4K only. Where pages are
 * larger, the start of its first page is mapped and trimmed with it. */
static size_t into_page(word address) {
  return offered_address ? address % (word)getpagesize() : 0;
}

/* Until something is unmapped, a request like the last need not read all mappings again. */
static _Atomic uint64_t unmappings;
static _Thread_local struct request {
  word offered_address, bytes, end;
  uint64_t unmappings;
} last;

/* Another thread may take the free place first, and then there is a next one. */
static void *map_where_offered(void *address, size_t bytes, int protection, int flags, int file,
                               off_t offset) {
  if (address || !offered_address) return mmap(address, bytes, protection, flags, file, offset);
  bool is_like_last = last.offered_address == offered_address && last.bytes == bytes &&
                      last.unmappings == unmappings;
  for (word place = is_like_last ? last.end : offered_address;;
       place = first_free_address(offered_address, bytes)) {
    size_t lead = into_page(place);
    char *pages = mmap((void *)(place - lead), lead + bytes, protection,
                       flags | MAP_FIXED_NOREPLACE, file, offset);
    if (pages == MAP_FAILED && errno == EEXIST) continue;
    if (pages == MAP_FAILED) return pages;
    last = (struct request){offered_address, bytes, place + bytes, unmappings};
    return pages + lead;
  }
}

/* A lack of memory or of address space says nothing of the library. */
static void *map_pages(void *address, size_t bytes, int protection, int flags, int file,
                       off_t offset) {
  void *pages = map_where_offered(address, bytes, protection, flags, file, offset);
  if (pages == MAP_FAILED && errno == ENOMEM && expects_pages)
    g_error("this machine cannot map %s more (see ulimit -v and -d): %s", size_text(bytes),
            g_strerror(ENOMEM));
  switch_point(); /* between the system call and its record */
  return pages;
}

static int unmap_pages(word address, size_t bytes) {
  int result = munmap((void *)(address - into_page(address)), into_page(address) + bytes);
  unmappings++;
  switch_point();
  return result;
}

const struct redirection os_memory_redirections[] = {
    IMPORT_EITHER("mmap64", "mmap", map_pages),
    IMPORT("munmap", unmap_pages),
    NO_MORE_REDIRECTIONS,
};

static word reserve(const struct step *step) {
  const struct op *op = step->op;
  word tag = tag_number(step->tag);
  word needs_retag = is_tracking() && step->tag != NMT_TAG_NONE;
  if (op->has_address)
    return CALL(BIND_OS_RESERVE_AT, step->address, step->bytes, tag, needs_retag);
  if (op->alignment)
    return CALL(BIND_OS_RESERVE_ALIGNED, step->bytes, op->alignment, tag, needs_retag);
  return CALL(BIND_OS_RESERVE, step->bytes, tag);
}

#define SPLITS_A_PAGE "it maps a part of a page, as this machine's pages have more than 4K"

static bool splits_a_page(const struct step *step) {
  return (step->address | step->bytes) % (word)getpagesize() != 0;
}

struct step_result drive_os_reserve(const struct step *step) {
  if (splits_a_page(step)) return step_unavailable(SPLITS_A_PAGE);
  offered_address = step->address - step->op->rounding;
  expects_pages = !step->op->fails;
  word base = reserve(step);
  expects_pages = false;
  offered_address = 0;
  return (struct step_result){.status = base ? NMT_OK : NMT_ERR_SYSTEM, .object = (void *)base};
}

struct step_result change_pages(enum binding function, const struct step *step) {
  if (splits_a_page(step)) return step_unavailable(SPLITS_A_PAGE);
  expects_pages = !step->op->fails;
  bool succeeded = (uint8_t)CALL(function, step->address, step->bytes);
  expects_pages = false;
  return step_status(succeeded ? NMT_OK : NMT_ERR_SYSTEM);
}

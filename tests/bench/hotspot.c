#include "hotspot.h"

#include "backends/hotspot/process/locate.h"
#include "hotspot/loaded.h"

#include <err.h>

/* The benchmark calls these directly, so that no adapter is timed. */
static void *address_of(enum binding binding) {
  if (loaded.adapters[binding]) errx(2, "%s has an older signature", binding_name(binding));
  return bound_symbol(binding)->address;
}

static int number_of(nmt_tag tag) {
  for (size_t i = 0; i < loaded.tag_count; i++)
    if (loaded.tags[i].tag == tag) return (int)i;
  errx(2, "the library has no tag %s", nmt_tag_name(tag));
}

static void check_tracking(const struct hotspot *hotspot, nmt_level level) {
  enum { BYTES = 123 };
  struct malloc_header *header = (struct malloc_header *)hotspot->malloc(BYTES, hotspot->tag) - 1;
  if (header->bytes != BYTES || header->tag != hotspot->tag) errx(2, "HotSpot tracks nothing");
  if (level == NMT_LEVEL_DETAIL &&
      !((const word *)CALL(BIND_SITE_OF_MARKER, header->site_marker))[STACK_WORDS - 1])
    errx(2, "HotSpot found fewer than %d frames", STACK_WORDS);
  hotspot->free(header + 1);
}

struct hotspot hotspot_start(const char *jdk, nmt_level level) {
  GError *error = NULL;
  g_autofree char *path = locate_libjvm(jdk, &error);
  struct library *library = path ? library_open(path, &error) : NULL;
  if (!library || !load_build(library, &error)) errx(2, "%s", error->message);

  VARIABLE(const char *, BIND_LEVEL_FLAG) = level == NMT_LEVEL_DETAIL ? "detail" : "summary";
  CALL(BIND_OS_INIT, 0);
  CALL(BIND_START_TRACKER, level);

  int tag = number_of(NMT_TAG_GC);
  const size_t *mapped = address_of(BIND_MMAP_COUNTERS);
  struct hotspot hotspot = {
      address_of(BIND_MALLOC_HERE),
      address_of(BIND_FREE),
      address_of(BIND_RESERVE),
      address_of(BIND_COMMIT),
      address_of(BIND_UNCOMMIT),
      tag,
      &mapped[(size_t)tag * loaded.mmap_words + MMAP_COMMITTED],
  };
  check_tracking(&hotspot, level);
  return hotspot;
}

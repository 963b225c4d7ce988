#include "hotspot.h"

#include "backends/hotspot/drive/drive.h"
#include "backends/hotspot/process/locate.h"

#include <err.h>
#include <unistd.h>

static struct library *library;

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

static uint64_t figure_in(const word *counters, nmt_figure figure) {
  uint64_t value = 0;
  build_figure(&loaded, counters, &loaded.tags[number_of(NMT_TAG_GC)], figure, &value);
  return value;
}

static void check_tracking(const struct hotspot *hotspot, nmt_level level) {
  enum { BYTES = 123 };
  const word *counters = address_of(BIND_MALLOC_COUNTERS);
  uint64_t before = figure_in(counters, NMT_MALLOC_SIZE);
  struct malloc_header *header = (struct malloc_header *)hotspot->malloc(BYTES, hotspot->tag) - 1;
  if (figure_in(counters, NMT_MALLOC_SIZE) - before != (level == NMT_LEVEL_OFF ? 0 : BYTES))
    errx(2, "HotSpot does not track at the level that was asked for");
  if (level == NMT_LEVEL_DETAIL && is_bound(BIND_SITE_OF_MARKER) &&
      !((const word *)CALL(BIND_SITE_OF_MARKER, header->site_marker))[STACK_WORDS - 1])
    errx(2, "HotSpot found fewer than %d frames", STACK_WORDS);
  hotspot->free(header + 1);
}

struct hotspot hotspot_start(const char *jdk, nmt_level level) {
  static const char *const words[] = {
      [NMT_LEVEL_OFF] = "off", [NMT_LEVEL_SUMMARY] = "summary", [NMT_LEVEL_DETAIL] = "detail"};
  /* JDK 8 and 11 take the level while they load, from where the launcher leaves it. */
  g_autofree char *variable = g_strdup_printf("NMT_LEVEL_%d", getpid());
  g_setenv(variable, words[level], TRUE);

  GError *error = NULL;
  g_autofree char *path = locate_libjvm(jdk, &error);
  library = path ? library_open(path, &error) : NULL;
  if (!library || !load_build(library, &error)) errx(2, "%s", error->message);

  VARIABLE(const char *, BIND_LEVEL_FLAG) = words[level];
  CALL(BIND_OS_INIT, 0);
  if (is_bound(BIND_CREATE_POOL_LOCK)) CALL(BIND_CREATE_POOL_LOCK, 0);
  CALL(BIND_START_TRACKER, level);
  if (is_bound(BIND_STACK_WALKABLE)) VARIABLE(bool, BIND_STACK_WALKABLE) = true;

  int tag = number_of(NMT_TAG_GC);
  const size_t *mapped = address_of(BIND_MMAP_COUNTERS);
  struct hotspot hotspot = {
      address_of(BIND_MALLOC_HERE),
      address_of(BIND_FREE),
      address_of(BIND_COMMIT),
      address_of(BIND_UNCOMMIT),
      tag,
      &mapped[(size_t)tag * loaded.mmap_words + MMAP_COMMITTED],
  };
  check_tracking(&hotspot, level);
  return hotspot;
}

void hotspot_reserve(uintptr_t base, size_t bytes) {
  static const word no_stack[STACK_OBJECT_WORDS];
  CALL(BIND_RESERVE, base, bytes, (word)no_stack, (word)number_of(NMT_TAG_GC));
}

void hotspot_add_blocks(size_t count) {
  for (word frame = 1; frame <= count; frame++) {
    word stack[STACK_OBJECT_WORDS];
    CALL(BIND_NEW_STACK, (word)stack, (word)&frame, 1);
    if (!CALL(BIND_MALLOC, 1, (word)number_of(NMT_TAG_GC), (word)stack)) errx(2, "out of memory");
  }
}

void hotspot_stand_in_for_a_jvm(void) {
  static const struct redirection *const stand_ins[] = {rest_of_jvm_redirections, NULL};
  GError *error = NULL;
  if (!redirect(library, stand_ins, &error)) errx(2, "%s", error->message);
}

size_t hotspot_take_baseline(void) {
  const word *baseline = address_of(BIND_BASELINE);
  CALL(BIND_TAKE_BASELINE, (word)baseline, false);
  return figure_in(baseline, NMT_MMAP_RESERVED);
}

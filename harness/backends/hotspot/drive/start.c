/* Loads a libjvm.so into this process, and starts its tracker without a JVM.
 *
 * docs/real-library.md lists every intervention. */
#include "backends/hotspot/drive/drive.h"
#include "backends/hotspot/drive/driver.h"

#include <unistd.h>

static const struct redirection *const interventions[] = {
    c_heap_redirections,      command_redirections,
    guard_redirections,       os_memory_redirections,
    rest_of_jvm_redirections, stack_pages_redirections,
    streams_redirections,     threads_redirections,
    lock_rules_redirections,  NULL,
};

/* The library's own, by an op's tag. NULL for one that it lacks. */
static const struct build_tag *tags[NMT_TAG_COUNT + MOST_OWN_TAGS];

bool library_has_tag(int tag) { return tag == NMT_TAG_TOTAL || tags[tag]; }
word tag_number(int tag) { return (word)(tags[tag] - loaded.tags); }

static bool find_tags(GError **error) {
  for (size_t i = 0; i < loaded.tag_count; i++)
    if (!loaded.tags[i].is_its_own) tags[loaded.tags[i].tag] = &loaded.tags[i];
  static const nmt_tag needed[] = {NMT_TAG_NONE, NMT_TAG_THREAD, NMT_TAG_THREAD_STACK,
                                   NMT_TAG_CHUNK};
  for (size_t i = 0; i < G_N_ELEMENTS(needed); i++) {
    if (library_has_tag(needed[i])) continue;
    return set_error(error, "this build has no tag %s", nmt_tag_name(needed[i]));
  }
  return true;
}

static void find_own_tags(const GPtrArray *names) {
  for (size_t own = 0; own < names->len; own++)
    for (const struct build_tag *tag = loaded.tags; tag < loaded.tags + loaded.tag_count; tag++)
      if (tag->is_its_own && g_ascii_strcasecmp(tag->name, names->pdata[own]) == 0)
        tags[NMT_TAG_COUNT + own] = tag;
}

static bool can_be_driven(GError **error) {
  enum binding driven[FIRST_BINDING_NOT_DRIVEN];
  for (enum binding it = 0; it < FIRST_BINDING_NOT_DRIVEN; it++) driven[it] = it;
  if (!build_has_needed(&loaded, driven, G_N_ELEMENTS(driven), error)) return false;
  if (bound_symbol(BIND_BASELINE)->bytes >=
      bound_symbol(BIND_MALLOC_COUNTERS)->bytes + bound_symbol(BIND_MMAP_COUNTERS)->bytes)
    return find_tags(error);
  return set_error(error, "its MemBaseline is too small to start with the counters");
}

bool load_hotspot(struct library *library, GError **error) {
  /* JDK 8 and 11 set their tracker up while loading, at the level that the launcher left here. */
  g_autofree char *variable = g_strdup_printf("NMT_LEVEL_%d", getpid());
  g_setenv(variable, "detail", TRUE);
  if (!load_build(library, error) || !can_be_driven(error) ||
      !redirect(library, interventions, error))
    return false;

  CALL(BIND_OS_INIT, 0);
  if (is_bound(BIND_START_LOG)) CALL(BIND_START_LOG, 0); /* turns warnings on, as a JVM has them */
  threads_prepare();
  if (is_bound(BIND_CREATE_POOLS)) CALL(BIND_CREATE_POOLS, 0);
  if (is_bound(BIND_CREATE_POOL_LOCK)) CALL(BIND_CREATE_POOL_LOCK, 0);
  if (is_bound(BIND_ZAP_FLAG)) VARIABLE(bool, BIND_ZAP_FLAG) = false; /* it fills new blocks */
  /* This one fills whole chunks, so an arena of gigabytes would take real memory. */
  if (is_bound(BIND_ARENA_ZAP_FLAG)) VARIABLE(bool, BIND_ARENA_ZAP_FLAG) = false;
  return find_arena_layout(error) && current_thread();
}

void start_scenario(void) {
  guard_start();
  if (is_bound(BIND_CLASS_SPACE_FLAG)) VARIABLE(bool, BIND_CLASS_SPACE_FLAG) = true;
  find_own_tags(driver.scenario->own_tags);
  if (!scenario_op(driver.scenario, 0)->is_early) start_tracker();
}

void start_tracker(void) {
  static const char *const words[] = {
      [NMT_LEVEL_OFF] = "off", [NMT_LEVEL_SUMMARY] = "summary", [NMT_LEVEL_DETAIL] = "detail"};
  VARIABLE(const char *, BIND_LEVEL_FLAG) = words[driver.scenario->level];
  CALL(BIND_START_TRACKER, driver.scenario->level);
  if (is_bound(BIND_STACK_WALKABLE)) VARIABLE(bool, BIND_STACK_WALKABLE) = true;
  /* Up to JDK 17 the table is an array that loading has already put sites in. */
  const struct symbol *sites = bound_symbol(BIND_SITE_TABLE);
  if (sites->bytes > sizeof(word)) memset(sites->address, 0, sites->bytes);
  if (driver.scenario->level != NMT_LEVEL_OFF) find_trackers_mutexes();
  counters_start();
}

#include "hotspot/table.h"

#include <errno.h>

enum { MOST_TEXT_BYTES = 128 };

const char *binding_name(enum binding binding) { return binding_rows[binding].what; }

static void bind_all(struct build *build, const struct library *library) {
  for (enum binding binding = 0; binding < BINDING_COUNT; binding++) {
    const struct alternative *it = binding_rows[binding].alternatives;
    for (build->symbols[binding].name = NULL; it->name && !build->symbols[binding].name; it++) {
      if (!is_within(build->version, it->since, it->before)) continue;
      build->symbols[binding] = library_symbol(library, it->name);
      build->adapters[binding] = it->adapt;
    }
  }
}

char *describe_lack(const struct build *build, const enum binding *bindings, size_t count) {
  GString *text = g_string_new(NULL);
  for (size_t i = 0; i < count; i++) {
    g_string_append_printf(text, "this build lacks %s, under any of these names:\n",
                           binding_name(bindings[i]));
    for (const struct alternative *it = binding_rows[bindings[i]].alternatives; it->name; it++)
      if (is_within(build->version, it->since, it->before))
        g_string_append_printf(text, "  %s\n", it->name);
  }
  g_string_append(text, "If you renamed something, set " RENAMES_VARIABLE
                        "=OLD=NEW, with the two identifiers or the two mangled names.");
  if (g_getenv(RENAMES_VARIABLE))
    g_string_append_printf(text, " It is now '%s', which does not lead to a symbol for this.",
                           g_getenv(RENAMES_VARIABLE));
  return g_string_free(text, FALSE);
}

bool build_has_needed(const struct build *build, const enum binding *bindings, size_t count,
                      GError **error) {
  enum binding lacking[BINDING_COUNT];
  size_t lacks = 0;
  for (size_t i = 0; i < count; i++) {
    const struct need *need = &binding_rows[bindings[i]].need;
    if (!build->symbols[bindings[i]].name && is_needed(need, build->version) &&
        (build->has_asserts || !need->follows_asserts) &&
        (build->symbols[BIND_ZGC].name || !need->follows_zgc))
      lacking[lacks++] = bindings[i];
  }
  g_autofree char *text = lacks ? describe_lack(build, lacking, lacks) : NULL;
  if (text) set_error(error, "%s", text);
  return lacks == 0;
}

/* NULL, with an error, if there is none. It lasts for ever. */
static const char *read_text(const struct build *build, const struct memory_reader *reader,
                             uintptr_t address, const char *what, GError **error) {
  char text[MOST_TEXT_BYTES + 1] = "";
  if (address && reader->read(build->pid, address, text, MOST_TEXT_BYTES))
    return g_intern_string(text);
  set_error(error, "%s cannot be read from its memory: %s", what, g_strerror(errno));
  return NULL;
}

static const char *read_constant(const struct build *build, const struct memory_reader *reader,
                                 enum binding function, GError **error) {
  if (!build_has_needed(build, &function, 1, error)) return NULL;
  return read_text(build, reader, reader->constant_of(build->pid, &build->symbols[function]),
                   binding_name(function), error);
}

/* An optimized build calls its debug level "release". It has no assertions, and from JDK 21 on the
 * layout of a product build, so it is driven as one. */
static bool has_known_layout(const struct build *build, GError **error) {
  const char *problem = NULL;
  if (build->has_asserts && build->release < FIRST_RELEASE_OF_ONE_LAYOUT)
    problem = "a debug build, which may have guards around each block and more fields in its "
              "counters, and whose assertions cannot be turned off";
  else if (build->symbols[BIND_COMMON_BASE_CLASS].name)
    problem = "an optimized build, in which AllocatedObj gives most classes a vtable";
  if (problem)
    set_error(error, "this JDK %s is %s. Before JDK %d, scn needs --with-debug-level=release",
              build->version, problem, FIRST_RELEASE_OF_ONE_LAYOUT);
  return !problem;
}

/* JDK 8 has its debug level only at the end of its release's name. */
static bool identify(struct build *build, const struct memory_reader *reader, GError **error) {
  const char *release = read_constant(build, reader, BIND_VM_RELEASE, error), *level = "release";
  if (!release) return false;
  if (build->symbols[BIND_DEBUG_LEVEL].name)
    level = read_constant(build, reader, BIND_DEBUG_LEVEL, error);
  else if (g_regex_match_simple("-[a-z]*debug$", release, 0, 0))
    level = strrchr(release, '-') + 1;
  if (!level) return false;
  g_autofree char *version = jdk_version(release);
  if (!version) return set_error(error, "its release, '%s', has no version number", release);
  build->has_asserts = g_str_has_suffix(level, "debug");
  build->version = g_intern_string(version);
  build->release = (int)strtol(version, NULL, 10);
  build->profile = nearest_profile(version);
  return has_known_layout(build, error);
}

/* By name where the library has names, since a title is a part of the format under test. Before
 * JDK 20 it has titles alone, so "Vendor Cache" stands for mtVendorCache. */
static struct build_tag tag_called(const char *name, const char *title) {
  nmt_tag tag = NMT_TAG_NONE;
  if (name && nmt_tag_find(name, &tag)) return (struct build_tag){name, false, tag};
  if (nmt_tag_find(title, &tag)) return (struct build_tag){nmt_tag_name(tag), false, tag};
  g_autoptr(GString) made_up = g_string_new("mt");
  for (const char *at = title; *at; at++)
    if (g_ascii_isalnum(*at)) g_string_append_c(made_up, *at);
  return (struct build_tag){name ? name : g_intern_string(made_up->str), true, NMT_TAG_NONE};
}

static bool read_tags(struct build *build, const struct memory_reader *reader, GError **error) {
  bool has_names = build->symbols[BIND_TAG_PAIRS].name;
  const struct symbol *table = &build->symbols[has_names ? BIND_TAG_PAIRS : BIND_TAG_TITLES];
  size_t row_words = has_names ? 2 : 1;
  word texts[2 * MOST_BUILD_TAGS] = {0};
  build->tag_count = MIN(table->bytes / sizeof(word) / row_words, MOST_BUILD_TAGS);
  reader->read(build->pid, (word)table->address, texts, MIN(table->bytes, sizeof texts));
  for (size_t i = 0; i < build->tag_count; i++) {
    const word *row = &texts[i * row_words];
    const char *name = read_text(build, reader, row[0], "a tag", error);
    const char *title = name ? read_text(build, reader, row[row_words - 1], "a tag", error) : NULL;
    if (!title) return false;
    build->tags[i] = tag_called(has_names ? name : NULL, title);
  }
  return true;
}

/* The words of each of the table's `count` counters, which must be `few` or `many`. Else 0. */
static size_t words_each(const struct build *build, enum binding binding, size_t count, size_t few,
                         size_t many, GError **error) {
  const struct symbol *table = &build->symbols[binding];
  if (table->bytes == count * few * sizeof(word)) return few;
  if (table->bytes == count * many * sizeof(word)) return many;
  set_error(error, "%s has %zu bytes, which is no layout that scn knows for %zu tags", table->name,
            table->bytes, build->tag_count);
  return 0;
}

bool build_describe(struct build *build, const struct library *library,
                    const struct memory_reader *reader, GError **error) {
  static const enum binding basics[] = {BIND_DEBUG_LEVEL, BIND_TAG_PAIRS, BIND_TAG_TITLES,
                                        BIND_MALLOC_COUNTERS, BIND_MMAP_COUNTERS};
  build->version = "0"; /* the names that say which it is are the same in all */
  bind_all(build, library);
  if (!identify(build, reader, error)) return false;
  bind_all(build, library);
  if (!build_has_needed(build, basics, G_N_ELEMENTS(basics), error) ||
      !read_tags(build, reader, error))
    return false;
  build->counter_words = words_each(build, BIND_MALLOC_COUNTERS, 2 * build->tag_count + 1,
                                    COUNTER_BYTES + 1, COUNTER_PEAK_BYTES + 1, error);
  if (!build->counter_words) return false;
  build->mmap_words = words_each(build, BIND_MMAP_COUNTERS, build->tag_count, MMAP_COMMITTED + 1,
                                 MMAP_PEAK + 1, error);
  return build->mmap_words != 0;
}

static const struct counter_word {
  enum { OF_BLOCKS, OF_ARENAS, OF_REGIONS } counter;
  unsigned word;
  bool adds_up; /* the total is the sum over the tags */
} places[NMT_FIGURE_COUNT] = {
    [NMT_MMAP_RESERVED] = {OF_REGIONS, MMAP_RESERVED, true},
    [NMT_MMAP_COMMITTED] = {OF_REGIONS, MMAP_COMMITTED, true},
    [NMT_MMAP_PEAK] = {OF_REGIONS, MMAP_PEAK, false},
    [NMT_MALLOC_SIZE] = {OF_BLOCKS, COUNTER_BYTES, true},
    [NMT_MALLOC_COUNT] = {OF_BLOCKS, COUNTER_COUNT, true},
    [NMT_MALLOC_PEAK] = {OF_BLOCKS, COUNTER_PEAK_BYTES, false},
    [NMT_MALLOC_PEAK_COUNT] = {OF_BLOCKS, COUNTER_PEAK_COUNT, false},
    [NMT_ARENA_SIZE] = {OF_ARENAS, COUNTER_BYTES, true},
    [NMT_ARENA_COUNT] = {OF_ARENAS, COUNTER_COUNT, true},
    [NMT_ARENA_PEAK] = {OF_ARENAS, COUNTER_PEAK_BYTES, false},
};

static size_t index_of(const struct build *build, struct counter_word place, size_t number) {
  if (place.counter == OF_BLOCKS) return block_counter(build->counter_words, number) + place.word;
  if (place.counter == OF_ARENAS) return arena_counter(build->counter_words, number) + place.word;
  return build->symbols[BIND_MALLOC_COUNTERS].bytes / sizeof(word) + number * build->mmap_words +
         place.word;
}

bool build_figure(const struct build *build, const word *counters, const struct build_tag *tag,
                  nmt_figure figure, uint64_t *value) {
  struct counter_word place = places[figure];
  if (place.word >= (place.counter == OF_REGIONS ? build->mmap_words : build->counter_words))
    return false;
  bool has_total = place.counter == OF_BLOCKS && build->counter_words > COUNTER_PEAK_BYTES;
  if (tag || has_total) {
    *value = counters[index_of(build, place, tag ? (size_t)(tag - build->tags) : build->tag_count)];
    return true;
  }
  *value = 0;
  for (size_t i = 0; i < build->tag_count; i++) *value += counters[index_of(build, place, i)];
  return place.adds_up;
}

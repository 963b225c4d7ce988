/* NMT's history: each release as its difference from the one before. */
#include "profile.h"
#include "util.h"

#include <pthread.h>
#include <string.h>

static void add_tag(nmt_profile *profile, nmt_tag tag, nmt_tag before) {
  nmt_tag *place = &profile->tags[nmti_profile_tag_position(profile, before)];
  memmove(place + 1, place, (size_t)(&profile->tags[NMT_TAG_COUNT - 1] - place) * sizeof tag);
  *place = tag;
}

static void remove_tag(nmt_profile *profile, nmt_tag tag) {
  nmt_tag *place = &profile->tags[nmti_profile_tag_position(profile, tag)];
  memmove(place, place + 1, (size_t)(&profile->tags[NMT_TAG_COUNT - 1] - place) * sizeof tag);
}

static void jdk8(nmt_profile *profile) {
  *profile = (nmt_profile){
      .tags = {NMT_TAG_JAVA_HEAP, NMT_TAG_CLASS, NMT_TAG_THREAD, NMT_TAG_THREAD_STACK, NMT_TAG_CODE,
               NMT_TAG_GC, NMT_TAG_COMPILER, NMT_TAG_INTERNAL, NMT_TAG_OTHER, NMT_TAG_SYMBOL,
               NMT_TAG_NMT, NMT_TAG_CLASS_SHARED, NMT_TAG_CHUNK, NMT_TAG_TEST, NMT_TAG_TRACING,
               NMT_TAG_STATISTICS, NMT_TAG_NONE},

      .rules.overhead_per_block = 16,
      .rules.realloc_counts_zero_bytes = true,
      .rules.pooled_payloads = {216, 984, 10200, 32728},
      .rules.chunk_header_bytes = 16,
      .rules.arena_alignment = 16,
      .rules.chunks_kept_by_cleaning = 5,
      .rules.reserving_again_always_retags = true,
      .rules.stack_alignment = 1,
      .rules.stacks_start_committed = true,
      .rules.guard_pages_stay_committed = true,
      .rules.stack_blocks_are_threads = true,

      .format.exit_scale = "KB",
      .format.separator = " ",
      .format.line_end = " ",
      .format.threads_word = "thread",
      .format.smallest_detail_bytes = KB,
      .format.only_stacks_show_all_committed = true,
      .format.hidden_commits = HIDE_ONE_OF_REGIONS_STACK,
      .format.committed_indent = "\t",
      .format.stackless_range_end = " ",
      .format.empty_stack = "[BOOTSTRAP]",
      .format.before_symbol = " ",
      .format.malloc_tag_word = "type",
      .format.mmap_tag_word = "Type",
      .format.diff_threads_word = "thread",
      .format.diff_site_indent = 29,
  };
}

static void jdk11(nmt_profile *profile) {
  remove_tag(profile, NMT_TAG_STATISTICS);
  add_tag(profile, NMT_TAG_LOGGING, NMT_TAG_NONE);
  add_tag(profile, NMT_TAG_ARGUMENTS, NMT_TAG_NONE);
  add_tag(profile, NMT_TAG_MODULE, NMT_TAG_NONE);
  add_tag(profile, NMT_TAG_SYNCHRONIZER, NMT_TAG_NONE);
  add_tag(profile, NMT_TAG_SAFEPOINT, NMT_TAG_NONE);
  profile->titles[NMT_TAG_SYNCHRONIZER] = "Synchronizer";

  profile->has[NMT_FEATURE_RESIDENT_STACKS] = true;
  profile->has[NMT_FEATURE_ARRAY_CLASSES] = true;
  profile->has[NMT_FEATURE_METASPACE] = true;
  profile->has[NMT_FEATURE_METASPACE_FREE] = true;

  profile->rules.realloc_counts_zero_bytes = false;
  profile->rules.shared_sections_stay_reserved = true;
  profile->rules.java_heap_takes_sections = true;
  profile->rules.stacks_start_committed = false;
  profile->rules.guard_pages_stay_committed = false;

  profile->format.has_byte_scale = true;
  profile->format.scales_are_lenient = true;
  profile->format.exit_scale = "1";
  profile->format.waste_share_may_be_nan = true;
  profile->format.smallest_detail_bytes = 1;
  profile->format.only_stacks_show_all_committed = false;
  profile->format.diff_metadata_heading = " (  Metadata:   )";
  profile->format.diff_class_space_heading = " (  Class space:)";
}

static void jdk17(nmt_profile *profile) {
  add_tag(profile, NMT_TAG_JVMCI, NMT_TAG_INTERNAL);
  add_tag(profile, NMT_TAG_STATISTICS, NMT_TAG_ARGUMENTS);
  remove_tag(profile, NMT_TAG_SYNCHRONIZER);
  add_tag(profile, NMT_TAG_SYNCHRONIZER, NMT_TAG_NONE);
  add_tag(profile, NMT_TAG_SERVICEABILITY, NMT_TAG_NONE);
  add_tag(profile, NMT_TAG_METASPACE, NMT_TAG_NONE);
  add_tag(profile, NMT_TAG_STRING_DEDUP, NMT_TAG_NONE);
  add_tag(profile, NMT_TAG_OBJECT_MONITOR, NMT_TAG_NONE);
  profile->titles[NMT_TAG_SYNCHRONIZER] = NULL;

  profile->has[NMT_FEATURE_METASPACE_FREE] = false;
  profile->has[NMT_FEATURE_SPLIT] = true;
  profile->has[NMT_FEATURE_CANARIES] = true;
  profile->has[NMT_FEATURE_MALLOC_PEAKS] = true;

  profile->rules.shared_release_takes_class_space = true;
  profile->rules.reserving_again_always_retags = false;
  profile->rules.stack_blocks_are_threads = false;

  profile->format.announces_omissions = true;
  profile->format.waste_share_may_be_nan = false;
  profile->format.has_total_lines = true;
  profile->format.has_chunk_count = true;
  profile->format.rows_kept_by_peak |= 1U << NMT_ROW_MALLOC;
  profile->format.stack_sites_are_bare = true;
  profile->format.diff_thread_sites_are_bare = true;
  profile->format.diff_metadata_heading = ": (  Metadata)";
  profile->format.diff_class_space_heading = ": (  Class space)";
  profile->format.diff_splits_retagged_sites = true;
}

static void jdk21(nmt_profile *profile) {
  add_tag(profile, NMT_TAG_GC_CARD_SET, NMT_TAG_COMPILER);

  profile->has[NMT_FEATURE_MMAP_PEAKS] = true;
  profile->has[NMT_FEATURE_POINTER_LOOKUP] = true;
  profile->has[NMT_FEATURE_MALLOC_LIMITS] = true;
  profile->has[NMT_FEATURE_ZERO_FILL] = true;

  profile->rules.arena_alignment = 8;
  profile->rules.chunks_kept_by_cleaning = 0;

  profile->format.has_readonly = true;
  profile->format.threads_word = "threads";
  profile->format.rows_kept_by_peak |= 1U << NMT_ROW_CATEGORY;
  profile->format.rows_kept_by_peak |= 1U << NMT_ROW_MMAP;
  profile->format.rows_kept_by_peak |= 1U << NMT_ROW_ARENA;
  profile->format.rows_kept_by_peak |= 1U << NMT_ROW_MALLOC_SITE;
  profile->format.map_descends = true;
  profile->format.before_symbol = "";
  profile->format.frames_name_library = true;
  profile->format.arena_change_has_unit = true;
  profile->format.lookup_names_position = true;
}

static void jdk25(nmt_profile *profile) {
  profile->has[NMT_FEATURE_MEMORY_FILES] = true;

  profile->rules.overhead_per_block = 18;
  profile->rules.chunk_header_bytes = 24;
  profile->rules.stack_alignment = 4096;
  profile->rules.code_takes_sections = true;

  profile->format.separator = "";
  profile->format.total_has_peak = true;
  profile->format.malloc_line_names_tag = true;
  profile->format.line_end = "";
  profile->format.committed_indent = "        ";
  profile->format.stackless_range_end = "";
  profile->format.empty_stack = "";
  profile->format.sites_in_double_parentheses = true;
  profile->format.malloc_tag_word = "tag";
  profile->format.mmap_tag_word = "Tag";
  profile->format.diff_has_total_lines = true;
  profile->format.diff_threads_word = "threads";
  profile->format.diff_metadata_heading = " (  Metadata)";
  profile->format.diff_class_space_heading = " (  Class space)";
  profile->format.diff_site_indent = 28;
}

static void jdk26(nmt_profile *profile) {
  add_tag(profile, NMT_TAG_JNI, NMT_TAG_NONE);

  profile->has[NMT_FEATURE_TREE_MAP] = true;

  profile->rules.shared_sections_stay_reserved = false;

  profile->format.map_descends = false;
  profile->format.hidden_commits = HIDE_ONE;
  profile->format.commits_show_reserving_stack = true;
  profile->format.files_show_first_stack = true;
  profile->format.region_lookup_always_ends_blank = true;
}

static void jdk27(nmt_profile *profile) {
  remove_tag(profile, NMT_TAG_JVMCI);

  profile->format.hidden_commits = HIDE_ALL;
  profile->format.commits_show_reserving_stack = false;
}

/* `change` is NULL for a release with the rules and formats of the one before. */
#define RELEASE(number, build, change)                                                             \
  { number, "jdk" #number, build, change }

static const struct {
  unsigned number;
  const char *name, *build;
  void (*change)(nmt_profile *profile);
} releases[] = {
    // clang-format off
    RELEASE(8, "8.0.472", jdk8),
    RELEASE(11, "11.0.30", jdk11),
    RELEASE(17, "17.0.18", jdk17),
    RELEASE(21, "21.0.10", jdk21),
    RELEASE(25, "25.0.2", jdk25),
    RELEASE(26, "26.0.2.1", jdk26),
    RELEASE(27, "27.0.1.0.3", jdk27),
    RELEASE(28, "28-ea+18", NULL),
    // clang-format on
};

static nmt_profile profiles[COUNT_OF(releases)];

static void replay_history(void) {
  nmt_profile profile = {0};
  for (size_t i = 0; i < COUNT_OF(releases); i++) {
    if (releases[i].change) releases[i].change(&profile);
    profile.release = releases[i].number;
    profile.name = releases[i].name;
    profile.build = releases[i].build;
    profiles[i] = profile;
  }
}

const nmt_profile *nmt_profile_at(size_t index) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, replay_history);
  return index < COUNT_OF(profiles) ? &profiles[index] : NULL;
}

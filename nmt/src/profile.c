/* The table of releases. Adding a release means adding a row. */
#include "profile.h"

#include "names.h"
#include "util.h"

#include <string.h>
#include <strings.h>

#define TAGS_BEFORE_COMPILER                                                                       \
  NMT_TAG_JAVA_HEAP, NMT_TAG_CLASS, NMT_TAG_THREAD, NMT_TAG_THREAD_STACK, NMT_TAG_CODE, NMT_TAG_GC
#define TAGS_INTERNAL_TO_TRACING                                                                   \
  NMT_TAG_INTERNAL, NMT_TAG_OTHER, NMT_TAG_SYMBOL, NMT_TAG_NMT, NMT_TAG_CLASS_SHARED,              \
      NMT_TAG_CHUNK, NMT_TAG_TEST, NMT_TAG_TRACING
#define TAGS_FROM_LOGGING                                                                          \
  NMT_TAG_LOGGING, NMT_TAG_STATISTICS, NMT_TAG_ARGUMENTS, NMT_TAG_MODULE, NMT_TAG_SAFEPOINT,       \
      NMT_TAG_SYNCHRONIZER, NMT_TAG_SERVICEABILITY, NMT_TAG_METASPACE, NMT_TAG_STRING_DEDUP,       \
      NMT_TAG_OBJECT_MONITOR, NMT_TAG_NONE

static const nmt_tag tags_8[] = {TAGS_BEFORE_COMPILER, NMT_TAG_COMPILER, TAGS_INTERNAL_TO_TRACING,
                                 NMT_TAG_STATISTICS, NMT_TAG_NONE};
static const nmt_tag tags_11[] = {TAGS_BEFORE_COMPILER, NMT_TAG_COMPILER,  TAGS_INTERNAL_TO_TRACING,
                                  NMT_TAG_LOGGING,      NMT_TAG_ARGUMENTS, NMT_TAG_MODULE,
                                  NMT_TAG_SYNCHRONIZER, NMT_TAG_SAFEPOINT, NMT_TAG_NONE};
static const nmt_tag tags_17[] = {TAGS_BEFORE_COMPILER, NMT_TAG_COMPILER, NMT_TAG_JVMCI,
                                  TAGS_INTERNAL_TO_TRACING, TAGS_FROM_LOGGING};
static const nmt_tag tags_21[] = {TAGS_BEFORE_COMPILER,     NMT_TAG_GC_CARD_SET,
                                  NMT_TAG_COMPILER,         NMT_TAG_JVMCI,
                                  TAGS_INTERNAL_TO_TRACING, TAGS_FROM_LOGGING};

#define POOLED_PAYLOADS                                                                            \
  { 216, 984, 10200, 32728 }

static const nmt_profile profiles[] = {
    {
        .name = "jdk8",
        .build = "8.0.472",
        .tags = tags_8,
        .rules.overhead_per_block = 16,
        .rules.realloc_counts_zero_bytes = true,
        .rules.pooled_payloads = POOLED_PAYLOADS,
        .rules.chunk_header_bytes = 16,
        .rules.arena_alignment = 16,
        .rules.chunks_kept_by_cleaning = 5,
        .rules.reserving_again_always_retags = true,
        .rules.stacks_start_committed = true,
        .rules.stack_blocks_are_threads = true,
        .rules.stack_alignment = 1,
        .format.exit_scale = "KB",
        .format.separator = " ",
        .format.line_end = " ",
        .format.threads_word = "thread",
        .format.smallest_detail_bytes = KB,
        .format.committed_indent = "\t",
        .format.stackless_range_end = " ",
        .format.empty_stack = "[BOOTSTRAP]",
        .format.before_symbol = " ",
        .format.malloc_tag_word = "type",
        .format.mmap_tag_word = "Type",
        .format.diff_threads_word = "thread",
        .format.diff_site_indent = 29,
    },
    {
        .name = "jdk11",
        .build = "11.0.30",
        .tags = tags_11,
        .titles = {[NMT_TAG_SYNCHRONIZER] = "Synchronizer"},
        .rules.overhead_per_block = 16,
        .rules.pooled_payloads = POOLED_PAYLOADS,
        .rules.chunk_header_bytes = 16,
        .rules.arena_alignment = 16,
        .rules.chunks_kept_by_cleaning = 5,
        .rules.shared_sections_stay_reserved = true,
        .rules.java_heap_takes_sections = true,
        .rules.reserving_again_always_retags = true,
        .rules.stack_blocks_are_threads = true,
        .rules.stack_alignment = 1,
        .format.has_byte_scale = true,
        .format.exit_scale = "1",
        .format.separator = " ",
        .format.has_class_kinds = true,
        .format.metaspace_has_free = true,
        .format.line_end = " ",
        .format.threads_word = "thread",
        .format.smallest_detail_bytes = 1,
        .format.committed_indent = "\t",
        .format.stackless_range_end = " ",
        .format.empty_stack = "[BOOTSTRAP]",
        .format.before_symbol = " ",
        .format.malloc_tag_word = "type",
        .format.mmap_tag_word = "Type",
        .format.diff_threads_word = "thread",
        .format.diff_metadata_heading = " (  Metadata:   )",
        .format.diff_class_space_heading = " (  Class space:)",
        .format.diff_site_indent = 29,
    },
    {
        .name = "jdk17",
        .build = "17.0.18",
        .tags = tags_17,
        .rules.overhead_per_block = 16,
        .rules.pooled_payloads = POOLED_PAYLOADS,
        .rules.chunk_header_bytes = 16,
        .rules.arena_alignment = 16,
        .rules.chunks_kept_by_cleaning = 5,
        .rules.shared_sections_stay_reserved = true,
        .rules.java_heap_takes_sections = true,
        .rules.shared_release_takes_class_space = true,
        .rules.stack_alignment = 1,
        .format.has_byte_scale = true,
        .format.exit_scale = "1",
        .format.announces_omissions = true,
        .format.separator = " ",
        .format.has_class_kinds = true,
        .format.has_total_lines = true,
        .format.has_malloc_peaks = true,
        .format.has_chunk_count = true,
        .format.line_end = " ",
        .format.threads_word = "thread",
        .format.smallest_detail_bytes = 1,
        .format.committed_indent = "\t",
        .format.stackless_range_end = " ",
        .format.empty_stack = "[BOOTSTRAP]",
        .format.before_symbol = " ",
        .format.thread_sites_are_bare = true,
        .format.malloc_tag_word = "type",
        .format.mmap_tag_word = "Type",
        .format.diff_threads_word = "thread",
        .format.diff_metadata_heading = ": (  Metadata)",
        .format.diff_class_space_heading = ": (  Class space)",
        .format.diff_site_indent = 29,
        .format.diff_splits_retagged_sites = true,
    },
    {
        .name = "jdk21",
        .build = "21.0.10",
        .tags = tags_21,
        .rules.overhead_per_block = 16,
        .rules.pooled_payloads = POOLED_PAYLOADS,
        .rules.chunk_header_bytes = 16,
        .rules.arena_alignment = 8,
        .rules.shared_sections_stay_reserved = true,
        .rules.java_heap_takes_sections = true,
        .rules.shared_release_takes_class_space = true,
        .rules.stack_alignment = 1,
        .format.has_byte_scale = true,
        .format.exit_scale = "1",
        .format.announces_omissions = true,
        .format.separator = " ",
        .format.has_class_kinds = true,
        .format.has_total_lines = true,
        .format.has_malloc_peaks = true,
        .format.has_mmap_peaks = true,
        .format.has_chunk_count = true,
        .format.has_readonly = true,
        .format.line_end = " ",
        .format.threads_word = "threads",
        .format.smallest_detail_bytes = 1,
        .format.map_descends = true,
        .format.committed_indent = "\t",
        .format.stackless_range_end = " ",
        .format.empty_stack = "[BOOTSTRAP]",
        .format.before_symbol = "",
        .format.frames_name_library = true,
        .format.thread_sites_are_bare = true,
        .format.malloc_tag_word = "type",
        .format.mmap_tag_word = "Type",
        .format.arena_change_has_unit = true,
        .format.diff_threads_word = "thread",
        .format.diff_metadata_heading = ": (  Metadata)",
        .format.diff_class_space_heading = ": (  Class space)",
        .format.diff_site_indent = 29,
        .format.diff_splits_retagged_sites = true,
        .format.lookup_names_position = true,
    },
    {
        .name = "jdk25",
        .build = "25.0.2",
        .tags = tags_21,
        .rules.overhead_per_block = 18,
        .rules.pooled_payloads = POOLED_PAYLOADS,
        .rules.chunk_header_bytes = 24,
        .rules.arena_alignment = 8,
        .rules.shared_sections_stay_reserved = true,
        .rules.java_heap_takes_sections = true,
        .rules.shared_release_takes_class_space = true,
        .rules.stack_alignment = 4096,
        .format.has_byte_scale = true,
        .format.exit_scale = "1",
        .format.announces_omissions = true,
        .format.separator = "",
        .format.has_class_kinds = true,
        .format.has_total_lines = true,
        .format.total_has_peak = true,
        .format.has_malloc_peaks = true,
        .format.has_mmap_peaks = true,
        .format.has_chunk_count = true,
        .format.has_readonly = true,
        .format.malloc_line_names_tag = true,
        .format.line_end = "",
        .format.threads_word = "threads",
        .format.smallest_detail_bytes = 1,
        .format.map_descends = true,
        .format.has_memory_files = true,
        .format.committed_indent = "        ",
        .format.stackless_range_end = "",
        .format.empty_stack = "",
        .format.before_symbol = "",
        .format.frames_name_library = true,
        .format.thread_sites_are_bare = true,
        .format.sites_in_double_parentheses = true,
        .format.malloc_tag_word = "tag",
        .format.mmap_tag_word = "Tag",
        .format.diff_has_total_lines = true,
        .format.arena_change_has_unit = true,
        .format.diff_threads_word = "threads",
        .format.diff_metadata_heading = " (  Metadata)",
        .format.diff_class_space_heading = " (  Class space)",
        .format.diff_site_indent = 28,
        .format.diff_splits_retagged_sites = true,
        .format.lookup_names_position = true,
    },
};

static const struct {
  size_t bytes;
  const char *name, *lower_case, *letter;
} units[] = {
    {1, "", "1", "B"}, {KB, "KB", "kb", "K"}, {MB, "MB", "mb", "M"}, {GB, "GB", "gb", "G"}};

const nmt_profile *nmt_profile_at(size_t index) {
  return index < COUNT_OF(profiles) ? &profiles[index] : NULL;
}

const nmt_profile *nmt_profile_find(const char *name) {
  for (size_t i = 0; i < COUNT_OF(profiles); i++)
    if (strcasecmp(name, profiles[i].name) == 0) return &profiles[i];
  return NULL;
}

/* Stored goldens depend on this staying the same when newer rows are added. */
const nmt_profile *nmt_profile_default(void) { return nmt_profile_find("jdk25"); }

const char *nmt_profile_name(const nmt_profile *profile) { return profile->name; }

const char *nmt_profile_build(const nmt_profile *profile) { return profile->build; }

int nmti_profile_tag_position(const nmt_profile *profile, nmt_tag tag) {
  for (int position = 0;; position++) {
    if (profile->tags[position] == tag) return position;
    if (profile->tags[position] == NMT_TAG_NONE) return -1;
  }
}

bool nmt_profile_has_tag(const nmt_profile *profile, nmt_tag tag) {
  return nmti_profile_tag_position(profile, tag) >= 0;
}

const char *nmt_profile_tag_title(const nmt_profile *profile, nmt_tag tag) {
  return is_tag(tag) && profile->titles[tag] ? profile->titles[tag] : nmti_tag_title(tag);
}

size_t nmt_profile_scale_bytes(const nmt_profile *profile, const char *scale) {
  for (size_t i = 0; i < COUNT_OF(units); i++) {
    bool accepted =
        profile->format.has_byte_scale
            ? strcasecmp(scale, units[i].lower_case) == 0 || strcasecmp(scale, units[i].letter) == 0
            : units[i].bytes > 1 &&
                  (strcmp(scale, units[i].name) == 0 || strcmp(scale, units[i].lower_case) == 0);
    if (accepted) return units[i].bytes;
  }
  return 0;
}

const char *nmti_unit_name(size_t unit_bytes) {
  for (size_t i = 0; i < COUNT_OF(units); i++)
    if (units[i].bytes == unit_bytes) return units[i].name;
  return NULL;
}

size_t nmt_profile_first_chunk_bytes(const nmt_profile *profile) {
  return profile->rules.pooled_payloads[CHUNK_FIRST];
}

bool nmt_profile_has_mmap_peak(const nmt_profile *profile) {
  return profile->format.has_mmap_peaks;
}

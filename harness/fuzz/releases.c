#include "fuzz/releases.h"

static const struct release releases[] = {
    {"jdk8", 8, .always_retags = true, .commits_stacks = true, .heap_is_plain = true,
     .reallocs_to_zero = true, .block_overhead = 16, .chunk_header = 16, .arena_alignment = 16,
     .chunks_kept = 5},
    {"jdk11", 11, .keeps_shared_sections = true, .always_retags = true, .block_overhead = 16,
     .chunk_header = 16, .arena_alignment = 16, .chunks_kept = 5},
    {"jdk17", 17, .keeps_shared_sections = true, .takes_class_space = true, .block_overhead = 16,
     .chunk_header = 16, .arena_alignment = 16, .chunks_kept = 5, .has_split = true},
    {"jdk21", 21, .keeps_shared_sections = true, .takes_class_space = true, .block_overhead = 16,
     .chunk_header = 16, .arena_alignment = 8, .has_split = true, .has_lookup_and_limits = true},
    {"jdk25", 25, .keeps_shared_sections = true, .takes_class_space = true, .aligns_stacks = true,
     .block_overhead = 18, .chunk_header = 24, .arena_alignment = 8, .has_split = true,
     .has_lookup_and_limits = true, .has_files = true},
};

const struct release *release_of(const nmt_profile *profile) {
  for (size_t i = 0; i < G_N_ELEMENTS(releases); i++)
    if (g_str_equal(releases[i].profile, nmt_profile_name(profile))) return &releases[i];
  return NULL;
}

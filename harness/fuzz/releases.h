/* What the fuzzer believes about each release. It is written down a second time on purpose: the
 * model must not learn the rules from the code that it checks. */
#ifndef SCN_FUZZ_RELEASES_H
#define SCN_FUZZ_RELEASES_H

#include "support/cli.h"

struct release {
  const char *profile;
  unsigned feature; /* 8, 11, ... */

  bool keeps_shared_sections, takes_class_space, always_retags, commits_stacks, aligns_stacks,
      heap_is_plain, reallocs_to_zero;
  uint64_t block_overhead, chunk_header, arena_alignment, chunks_kept;

  /* What its real library can do. */
  bool has_split, has_lookup_and_limits, has_files;
};

/* NULL if the fuzzer does not know the profile. */
const struct release *release_of(const nmt_profile *profile);

#endif

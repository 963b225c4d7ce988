/* The shape of the table of bindings. */
#ifndef SCN_HOTSPOT_TABLE_H
#define SCN_HOTSPOT_TABLE_H

#include "hotspot/build.h"

/* In adapters.c. */
adapter finish_launchers_start, with_scratch_object, with_map_lock, retag_whole_region;
adapter split_then_retag, reserve_tag_last, reserve_with_hint, reserve_aligned_with_tag;
adapter reserve_aligned_then_retag, reserve_aligned_in_no_file, reserve_at_tag_first;
adapter reserve_at_tag_last, reserve_at_then_retag, reserve_at_in_no_file;
adapter succeeds_or_dies;
adapter new_arena_of_some_kind, report_if_tracking, store_int, store_word;

struct alternative {
  const char *name; /* the whole mangled name */
  adapter *adapt;   /* NULL: it takes CALL's arguments as they are, or the first few of them */
  const char *since, *before; /* the versions in which the name has this use; NULL is no bound */
};

/* The builds that must have a row. It is bound in any other build that has it, too. */
struct need {
  const char *since, *before; /* versions; NULL is no bound */
  bool follows_asserts;       /* then only in a debug build */
  bool follows_zgc;           /* then only in a build with ZGC */
  bool follows_feature;       /* then only where the profiles have `feature` */
  nmt_feature feature;
};

enum { MOST_ALTERNATIVES = 6 };

struct binding_row {
  const char *what; /* as the latest release calls it */
  struct need need;
  struct alternative alternatives[MOST_ALTERNATIVES + 1];
};

extern const struct binding_row binding_rows[BINDING_COUNT];

/* NULL is no bound. */
bool is_within(const char *version, const char *since, const char *before);
/* A build between two profiles must have a feature only if both of them have it. */
bool is_needed(const struct need *need, const char *version);

#endif

/* The functions of HotSpot that are hooked and the variables that are read. */
#ifndef SCN_RECORD_HOOKS_H
#define SCN_RECORD_HOOKS_H

#include "hotspot/build.h"
#include "record/channel.h"

/* What a call of a hooked function means. Functions with one role have the same arguments. */
enum role {
  ROLE_NONE,
  ROLE_RESERVE,          /* base, size, stack, tag */
  ROLE_COMMIT,           /* base, size, stack */
  ROLE_COMMIT_IN_REGION, /* this, base, size, stack. Called directly only by a report's probe */
  ROLE_UNCOMMIT,         /* base, size */
  ROLE_RELEASE,          /* base, size */
  ROLE_RETAG,            /* base, size, tag */
  ROLE_RETAG_AT,         /* address, tag */
  ROLE_SPLIT,            /* base, size, offset, tag, tag */
  ROLE_SPLIT_UNTAGGED,   /* base, size, offset. The two reservations in it have the tags */
  ROLE_THREAD_START,     /* the reservation in it is the stack */
  ROLE_THREAD_END,       /* the release in it is the stack */
  ROLE_FILE,             /* title. Returns the file */
  ROLE_FILE_ALLOC,       /* file, offset, size, stack, tag */
  ROLE_FILE_FREE,        /* file, offset, size */
  ROLE_MALLOC,           /* header, size, tag, stack. Returns the block */
  ROLE_FREE,             /* block */
  ROLE_REALLOC,          /* block */
  ROLE_DEACCOUNT,        /* frees the block of the realloc that it is in */

  /* A call of the tracker that is made inside one of the rest is no part of it. */
  FIRST_ROLE_OUTSIDE_THE_TRACKER,
  ROLE_BASELINE = FIRST_ROLE_OUTSIDE_THE_TRACKER, /* this, whether it is only a summary */
  ROLE_PRINT_SUMMARY,                             /* which a detail report starts with too */
  ROLE_PRINT_DIFF,                                /* likewise */
  ROLE_EXIT_REPORT,
  ROLE_NAME_SCALE, /* the scale of the report that is being printed, in bytes */
  ROLE_NEW_SITE,   /* as ROLE_MALLOC */
  ROLE_PROTECT,    /* base, size, access, which is 0 for none */
  ROLE_GUARD,      /* base, size */
  ROLE_UNGUARD,    /* base, size */
  ROLE_SET_THREAD, /* the caller's Thread, or null as it leaves the JVM */
  ROLE_DETACH_THREAD,
  ROLE_END_START_UP,
};

enum purpose { FOR_RECORDING = 1 << 0, FOR_REGIONS_ONLY = 1 << 1, FOR_AUDIT = 1 << 2 };

/* Answers a recorder that asks: fills in its plan, the role of each hook, and `jvm`, whose pid is
 * set. The error names all that the library lacks. */
bool make_plan(struct channel *channel, enum purpose purpose, enum role roles[MOST_HOOKS],
               struct build *jvm, GError **error);

/* A copy of the tracker's counters, taken between two of its operations. */
struct live_figures {
  nmt_level level;
  uint64_t words[MOST_FIGURE_WORDS];
};

/* Fills in the counters of blocks and arenas as they are now. False if the JVM has ended. */
bool read_malloc_figures(const struct build *jvm, struct live_figures *figures);
/* As `expect` means it. The rest is as for build_figure. */
bool live_figure(const struct build *jvm, const struct live_figures *figures,
                 const struct build_tag *tag, nmt_figure figure, uint64_t *value);

#endif

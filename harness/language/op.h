/* One line of a scenario that does something. */
#ifndef SCN_LANGUAGE_OP_H
#define SCN_LANGUAGE_OP_H

#include "support/cli.h"

/* Each has a row in verbs.c. Their order means nothing, but the count needs VERB_END last. */
enum verb {
  VERB_RESERVE,
  VERB_COMMIT,
  VERB_UNCOMMIT,
  VERB_RELEASE,
  VERB_RETAG,
  VERB_SPLIT,
  VERB_THREAD_START,
  VERB_THREAD_END,
  VERB_TOUCH,
  VERB_OS_RESERVE,
  VERB_OS_COMMIT,
  VERB_OS_UNCOMMIT,
  VERB_OS_RELEASE,
  VERB_FILE,
  VERB_FILE_ALLOC,
  VERB_FILE_FREE,
  VERB_MALLOC,
  VERB_REALLOC,
  VERB_FREE,
  VERB_ZERO_FILL,
  VERB_LIMIT,
  VERB_START_TRACKING,
  VERB_ARENA,
  VERB_ARENA_ALLOC,
  VERB_ARENA_MARK,
  VERB_ARENA_ROLLBACK,
  VERB_ARENA_DESTROY,
  VERB_ARENA_ADJUST,
  VERB_POOL_CLEAN,
  VERB_CLASSES,
  VERB_METASPACE,
  VERB_READONLY,
  VERB_VALIDATE,
  VERB_BASELINE,
  VERB_REPORT,
  VERB_PP,
  VERB_EXPLAIN,
  VERB_JAVA,
  VERB_JCMD,
  VERB_WORK,
  VERB_EXIT,
  VERB_WRITE,
  VERB_FAIL_ALLOC,
  VERB_FAIL_RECORDS,
  VERB_EXPECT,
  VERB_EXPECT_BYTES,
  VERB_EXPECT_DAMAGE,
  VERB_EXPECT_LINE,
  VERB_EXPECT_NO_LINE,
  VERB_EXPECT_REGION,
  VERB_REPEAT,
  VERB_TOGETHER,
  VERB_END,
};
#define VERB_COUNT (VERB_END + 1)

/* The values of op.choice, by verb. Each first one is the default. */
enum report_choice {
  REPORT_SUMMARY = NMT_REPORT_SUMMARY,
  REPORT_DETAIL = NMT_REPORT_DETAIL,
  REPORT_SUMMARY_DIFF = NMT_REPORT_SUMMARY_DIFF,
  REPORT_DETAIL_DIFF = NMT_REPORT_DETAIL_DIFF,
  REPORT_AT_EXIT,
  REPORT_STATISTICS,
  REPORT_HS_ERR,
  REPORT_SYSTEM_MAP,
  REPORT_USAGE,
  REPORT_MESSAGES,
};
enum { STORAGE_HEAP, STORAGE_CALLER };
enum { SPACE_METADATA, SPACE_CLASS };
enum comparison { IS_EQUAL, IS_NOT_EQUAL, IS_AT_MOST, IS_AT_LEAST, IS_LESS, IS_GREATER };

/* The value of op.figure for total.malloc.overhead, which only a report states. */
enum { FIGURE_OVERHEAD = UINT8_MAX };

struct metaspace_figures {
  uint64_t reserved, committed, used, free;
};

/* verbs.c says which operand goes to which field. A scenario may have millions, hence the unions.
 */
struct op {
  union {
    struct {
      uint64_t address; /* with `object`, an offset from it, which may wrap below zero */
      uint64_t bytes;
      union {
        struct {
          uint64_t alignment;
          uint64_t rounding; /* how far the alignment has moved `address` */
        };
        uint64_t split_offset;
        uint64_t byte;
      };
    };
    uint64_t expected;
    uint64_t nth;
    struct metaspace_figures metaspace;
    struct {
      uint64_t instances, arrays;
    } classes;
    struct {
      uint64_t rounds; /* or threads */
      uint64_t step, site_step, seed;
    } loop;
    struct {
      int64_t bytes, count;
    } arena_change;
    struct {
      const nmt_profile *as, *reread;
    } formats;
  };
  uint32_t object; /* the number of a block, an arena or a file, from 1 */
  union {
    uint32_t mark;   /* likewise: a place in an arena, or where a block was */
    uint32_t region; /* in `texts`: the region that a WHERE names; 0 for a bare address */
  };
  uint32_t site;        /* in `sites`; 0 is the empty stack */
  uint32_t text;        /* in `texts`; 0 is none. For a new region it is the name */
  int8_t tag, high_tag; /* from NMT_TAG_COUNT on, one of the scenario's `own_tags` */
  uint8_t verb, choice, figure;
  uint8_t fails; /* NMT_OK unless it must be refused */
  bool has_address : 1, has_bytes : 1, has_tag : 1, has_site : 1;
  bool depends_on_timing : 1; /* it is in a `together` block, or after one */
  bool is_early : 1;          /* it stands above `start-tracking` */
};

/* The `end` of a repeat or a `together` of a whole scenario. */
static inline const struct op *block_end(const struct op *opening) {
  const struct op *op = opening;
  for (size_t depth = 1; depth > 0;) {
    op++;
    if (op->verb == VERB_END) depth--;
    if (op->verb == VERB_REPEAT) depth++;
  }
  return op;
}

/* The profile that a report's as= names, or NULL. */
static inline const nmt_profile *op_output_profile(const struct op *op) {
  return op->verb == VERB_REPORT ? op->formats.as : NULL;
}

/* The profile that a report's reread= names, or NULL. */
static inline const nmt_profile *op_reread_profile(const struct op *op) {
  return op->verb == VERB_REPORT ? op->formats.reread : NULL;
}

#endif

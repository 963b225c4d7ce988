/* A parsed scenario. It does not change after parsing, so threads may share one. */
#ifndef SCN_LANGUAGE_SCENARIO_H
#define SCN_LANGUAGE_SCENARIO_H

#include "support/cli.h"

enum {
  MOST_SCENARIO_MEGABYTES = 512,
  MOST_OPERATIONS = 20000000, /* after repeat */
  DEEPEST_REPEAT = 8,
  MOST_PROFILES = 32,
  MOST_REAL_FRAMES = 16,  /* with `embed real-stacks` */
  BLOCK_REACH_BYTES = 32, /* how far outside a block a scenario may point */
};

enum verb {
  VERB_RESERVE,
  VERB_COMMIT,
  VERB_UNCOMMIT,
  VERB_RELEASE,
  VERB_RETAG,
  VERB_SPLIT,
  VERB_THREAD_START,
  VERB_THREAD_END,
  VERB_FILE,
  VERB_FILE_ALLOC,
  VERB_FILE_FREE,
  VERB_MALLOC,
  VERB_REALLOC,
  VERB_FREE,
  VERB_ZERO_FILL,
  VERB_LIMIT,
  VERB_ARENA,
  VERB_ARENA_ALLOC,
  VERB_ARENA_MARK,
  VERB_ARENA_ROLLBACK,
  VERB_ARENA_DESTROY,
  VERB_POOL_CLEAN,
  VERB_CLASSES,
  VERB_METASPACE,
  VERB_READONLY,
  VERB_VALIDATE,
  VERB_BASELINE,
  VERB_REPORT,
  VERB_PP,
  VERB_EXPLAIN,
  VERB_WRITE,
  VERB_FAIL_ALLOC,
  VERB_EXPECT,
  VERB_EXPECT_BYTES,
  VERB_EXPECT_DAMAGE,
  VERB_REPEAT,
  VERB_END,
  VERB_COUNT
};

/* The values of op.choice, by verb. Each first one is the default. */
enum { REPORT_AT_EXIT = NMT_REPORT_DETAIL_DIFF + 1 }; /* after the nmt_report_kind values */
enum { STORAGE_HEAP, STORAGE_CALLER };
enum { SPACE_METADATA, SPACE_CLASS };
enum comparison { IS_EQUAL, IS_NOT_EQUAL, IS_AT_MOST, IS_AT_LEAST, IS_LESS, IS_GREATER };

/* In a reserve's op.extra: its align=, and how far that has moved its address. */
enum { RESERVE_ALIGNMENT, RESERVE_ROUNDING };

/* The words of an `embed` line. */
enum embedded_part {
  EMBED_LIBC_HEAP,
  EMBED_FAST_CALLS,
  EMBED_MAPPINGS,
  EMBED_STDIO,
  EMBED_REAL_STACKS,
  EMBED_PART_COUNT
};

/* One line that does something. Verbs.c says which operand goes to which field. */
struct op {
  uint64_t address; /* with `object`, an offset from it, which may wrap below zero */
  uint64_t bytes;   /* or a count, or the value that is expected */
  uint64_t extra[2];
  uint32_t line, line_offset;
  uint32_t object, mark; /* numbers of named things, from 1 */
  uint32_t site;         /* in `sites`; 0 is the empty stack */
  uint32_t text;         /* in `texts`; 0 is none */
  int8_t tag, high_tag;
  uint8_t verb, choice, figure;
  uint8_t fails; /* NMT_OK unless it must be refused */
  bool has_bytes : 1, has_tag : 1, has_site : 1;
};

struct named_frame {
  const char *library; /* NULL for the VM's own; it lies behind the function */
  char function[];
};

struct scenario {
  char *path;
  GString *source;
  nmt_level level;
  uint32_t profiles; /* a bit for each index of nmt_profile_at */
  char *skip_reasons[MOST_PROFILES], *xfail_reasons[MOST_PROFILES];
  bool thread_per_step, raw_counts, fails_every_record;
  uint64_t record_limit; /* 0: none */
  bool embeds[EMBED_PART_COUNT];
  bool prints;

  GArray *ops;             /* of struct op */
  GArray *sites;           /* of nmt_stack */
  GPtrArray *named_frames; /* of struct named_frame, by frame number */
  GPtrArray *texts;
  uint32_t object_count;
  uint64_t operation_count;                 /* after repeat */
  uint32_t first_use_of_tag[NMT_TAG_COUNT]; /* an index in `ops`, plus 1 */
};

struct scenario *scenario_load(const char *path, GError **error);
/* Takes `source`, whose lines end in "\n". `path` is only for messages. */
struct scenario *scenario_parse(const char *path, GString *source, GError **error);
void scenario_free(struct scenario *scenario);
typedef struct scenario scenario_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(scenario_t, scenario_free)

static inline const struct op *scenario_op(const struct scenario *scenario, size_t index) {
  return &g_array_index(scenario->ops, struct op, index);
}

static inline const char *op_text(const struct scenario *scenario, const struct op *op) {
  return g_ptr_array_index(scenario->texts, op->text);
}

/* The profile that a report's as= names, or NULL. */
static inline const nmt_profile *op_output_profile(const struct op *op) {
  return op->verb == VERB_REPORT && op->extra[0] ? nmt_profile_at(op->extra[0] - 1) : NULL;
}

/* The profile that a report's reread= names, or NULL. */
static inline const nmt_profile *op_reread_profile(const struct op *op) {
  return op->verb == VERB_REPORT && op->extra[1] ? nmt_profile_at(op->extra[1] - 1) : NULL;
}

static inline bool op_prints(const struct op *op) {
  return op->verb >= VERB_REPORT && op->verb <= VERB_EXPLAIN && !op->fails;
}

/* The op's line as it was typed, without the blanks around it. The caller frees it. */
char *op_source(const struct scenario *scenario, const struct op *op);

size_t profile_index(const nmt_profile *profile);
/* Returns how many there are. */
size_t list_profile_names(const char *names[MOST_PROFILES]);
/* Whether `run` and `bless` use this profile: it is named, and not skipped. */
bool scenario_uses_profile(const struct scenario *scenario, const nmt_profile *profile);
/* The first op whose tag the profile lacks, or NULL. */
const struct op *scenario_foreign_tag(const struct scenario *scenario, const nmt_profile *profile,
                                      nmt_tag *tag);
/* Why the scenario does not apply to the profile, or NULL if it does. The caller frees it. */
char *scenario_skip_reason(const struct scenario *scenario, const nmt_profile *profile);

/* Named frames get addresses where no process maps anything. */
uintptr_t named_frame_address(size_t frame_number);
/* NULL if no named frame is there. */
const struct named_frame *scenario_frame(const struct scenario *scenario, uintptr_t address);

#endif

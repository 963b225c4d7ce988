/* A parsed scenario. It does not change after parsing, so threads may share one. */
#ifndef SCN_LANGUAGE_SCENARIO_H
#define SCN_LANGUAGE_SCENARIO_H

#include "language/op.h"

enum {
  MOST_SCENARIO_MEGABYTES = 512,
  MOST_OPERATIONS = 20000000, /* after repeat */
  DEEPEST_REPEAT = 8,
  PAGE_BYTES = 4096,
  MOST_THREADS = 64,
  MOST_PROFILES = 32,
  MOST_OWN_TAGS = 64,
  MOST_REAL_FRAMES = 16,  /* with `embed real-stacks` */
  BLOCK_REACH_BYTES = 32, /* how far outside a block a scenario may point */
};

/* The words of an `embed` line. */
enum embedded_part {
  EMBED_LIBC_HEAP,
  EMBED_FAST_CALLS,
  EMBED_MAPPINGS,
  EMBED_STDIO,
  EMBED_REAL_STACKS,
  EMBED_PART_COUNT
};

struct named_frame {
  const char *library; /* NULL for the VM's own; it lies behind the function */
  int offset;          /* into the function */
  char function[];
};

/* Operations on lines that follow each other, from this one on. */
struct line_run {
  uint32_t op, line, offset;
};

struct scenario {
  char *path;
  GString *source;
  nmt_level level;
  uint32_t profiles; /* a bit for each index of nmt_profile_at */
  char *skip_reasons[MOST_PROFILES], *xfail_reasons[MOST_PROFILES];
  char *debug_xfail_reasons[MOST_PROFILES]; /* on a debug build, in place of the xfail */
  bool thread_per_step, raw_counts, fails_every_record;
  uint64_t record_limit; /* 0: none */
  bool embeds[EMBED_PART_COUNT];
  bool tests_libnmt;    /* it has an `embed`, `record-limit`, `validate` or reread= */
  bool is_hotspot_only; /* the reference never runs it, so it has no goldens */
  bool is_live;         /* it has a `java` line, and so is hotspot-only too */
  bool prints;

  GArray *ops;             /* of struct op */
  GArray *line_runs;       /* of struct line_run */
  GArray *sites;           /* of nmt_stack */
  GPtrArray *named_frames; /* of struct named_frame, by frame number */
  GPtrArray *site_names;
  GPtrArray *texts;
  GArray *region_addresses; /* of uint64_t, by the index of the region's name in `texts` */
  GPtrArray *object_names;  /* by object number */
  GPtrArray *own_tags;      /* the names of the tags that no profile has */
  uint64_t operation_count; /* after repeat */
  uint32_t first_use_of_tag[NMT_TAG_COUNT]; /* an index in `ops`, plus 1 */
};

extern const char *const level_names[]; /* by nmt_level, and then NULL */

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

/* "mtGC" or "total". */
const char *scenario_tag_name(const struct scenario *scenario, int tag);
/* From now on, scenarios may use this tag of a library though no profile has it. */
void accept_library_tag(const char *name);

size_t profile_index(const nmt_profile *profile);
/* Returns how many there are. */
size_t list_profile_names(const char *names[MOST_PROFILES]);
/* Whether `run` and `bless` use this profile: it is named and not skipped, and the reference
 * can run the scenario. */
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
/* Whether the site's innermost frame is an address with no name, which site-step= moves. */
bool site_has_bare_address(const struct scenario *scenario, uint32_t site);

/* line_index.c */
/* For the op that is about to be added. */
void note_op_line(struct scenario *scenario, uint32_t line, const char *line_start);

uint32_t op_line(const struct scenario *scenario, const struct op *op);
/* In the scenario's source. */
const char *op_line_start(const struct scenario *scenario, const struct op *op);
/* The op's line as it was typed, without the blanks around it. The caller frees it. */
char *op_source(const struct scenario *scenario, const struct op *op);

/* Frees the source if it is large, for a caller that will only replay the scenario on the
 * reference. op_source then prints the op instead. */
void scenario_drop_large_source(struct scenario *scenario);

#endif

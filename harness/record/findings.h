/* What an audit found, grouped, and written for people and as scenarios. */
#ifndef SCN_RECORD_FINDINGS_H
#define SCN_RECORD_FINDINGS_H

#include "record/ledger.h"

enum law {
  LAW_RESERVED_IS_MAPPED,
  LAW_COMMITTED_IS_ACCESSIBLE,
  LAW_ACCESSIBLE_IS_COMMITTED,
  LAW_MAPPED_IS_TRACKED,
  LAW_ALL_IS_TAGGED,
  LAW_THREAD_HAS_STACK,
  LAW_ENDED_THREAD_HAS_NO_STACK,
  LAW_THREADS_ARE_COUNTED,
  LAW_RESIDENT_STACK_IS_COUNTED,
  LAW_HEAP_IS_WITHIN_MAXIMUM,
  LAW_HEAP_IS_ITS_FILE,
  LAW_REPORT_ADDS_UP,
  LAW_SITE_STARTS_IN_CALLER,
  LAW_SITES_ARE_WHOLE,
  LAW_FIGURES_FOLLOW_CALLS,
  LAW_CALLS_KEEP_RULES,
  LAW_CALLS_HOLD_THE_LOCK,
};

/* The known defects, in the words of docs/defects.md. */
#define TOUCHING_STACKS_DEFECT "Touching stacks hide their resident pages"
#define DUMP_BUFFER_DEFECT "The buffer of a dump has no tag"
#define DETACHED_THREAD_DEFECT "A thread that detaches keeps its stack"
#define ARCHIVE_HOLE_DEFECT "A rejected archive leaves a hole"

/* What the ranges of one finding have in common. */
struct law_case {
  enum law law;
  nmt_tag tag;              /* NMT_TAG_TOTAL where no one tag is concerned */
  const struct site *site;  /* or NULL */
  const char *known_defect; /* or NULL */
};

struct finding {
  struct law_case what;
  const struct site *site;                          /* of the example */
  struct span example;                              /* the range that is shown; it may be empty */
  uint64_t example_bytes, range_count, total_bytes; /* the bytes are those that are wrong */
  char *remark;                                     /* a sentence, or NULL */
  GArray *calls;                                    /* that led to the example, or NULL */
  spans_t *resident;                                /* of the stacks in `calls`, or NULL */
  bool is_in_every_jvm; /* of its release, wherever the machine lets it show */
};

/* A list of struct finding that owns them. */
GPtrArray *findings_new(void);
/* The finding of that case. It is added, with no ranges, if it is new. */
struct finding *findings_group(GPtrArray *findings, struct law_case what);
/* Takes `calls` and `resident`. */
void finding_set_example(struct finding *finding, struct span example, uint64_t wrong_bytes,
                         GArray *calls, spans_t *resident);
G_GNUC_PRINTF(2, 3) void finding_set_remark(struct finding *finding, const char *format, ...);

/* The caller frees these. A summary is one line, the same in each run; findings may share one. */
char *finding_summary(const struct finding *finding);
char *finding_description(const struct finding *finding);
/* NULL if no calls explain it. */
char *finding_scenario(const struct finding *finding, const struct build *jvm);

#endif

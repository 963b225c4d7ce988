/* What an audit found, grouped, and written for people and as scenarios. */
#ifndef SCN_RECORD_FINDINGS_H
#define SCN_RECORD_FINDINGS_H

#include "record/call_log.h"

enum finding_kind {
  FOUND_UNMAPPED,
  FOUND_INACCESSIBLE,
  FOUND_UNCOUNTED_STACK,
  FOUND_WRONG_FIGURE,
  FOUND_REFUSED_CALL,
};

/* All the ranges of one kind, tag and site. */
struct finding {
  enum finding_kind kind;
  nmt_tag tag;
  const struct site *site;
  struct span example;                              /* the range that is shown */
  uint64_t example_bytes, range_count, total_bytes; /* the bytes are those that are wrong */
  char *remark;                                     /* a sentence, or NULL */
  GArray *calls;                                    /* that led to the example */
  spans_t *resident;    /* of the stacks in `calls`, for FOUND_UNCOUNTED_STACK */
  bool is_in_every_jvm; /* of its release, wherever the machine lets it show */
};

/* A list of struct finding that owns them. */
GPtrArray *findings_new(void);
/* The group of that kind, tag and site. It is added, with no ranges, if it is new. */
struct finding *findings_group(GPtrArray *findings, enum finding_kind kind, nmt_tag tag,
                               const struct site *site);
/* Takes `calls` and `resident`, which may be NULL. */
void finding_set_example(struct finding *finding, struct span example, uint64_t wrong_bytes,
                         GArray *calls, spans_t *resident);

/* The caller frees these. A summary is one line, the same in each run; findings may share one. */
char *finding_summary(const struct finding *finding);
char *finding_description(const struct finding *finding);
char *finding_scenario(const struct finding *finding, const struct build *jvm);

#endif

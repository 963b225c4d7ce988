/* What must hold of every healthy JVM. Each file of this folder checks the laws of one subject. */
#ifndef SCN_RECORD_LAWS_LAWS_H
#define SCN_RECORD_LAWS_LAWS_H

#include "record/findings.h"

enum look {
  PLAIN_LOOK,
  LOOK_THAT_COUNTS, /* each thread has had time to go on since the last such look */
  LOOK_AT_REST,     /* the JVM is shutting down, or has done the work of a scenario's line */
};

/* What the audit knows of the JVM. A call is in the ledger before a check hears of it. */
struct evidence {
  const struct build *jvm;
  struct ledger *ledger;
  struct call_log log;
  GPtrArray *findings;
  bool is_started;      /* start-up is over */
  int heap_file;        /* the descriptor of ZGC's, or -1 */
  spans_t *lost_stacks; /* that ended threads left in the tracker, which is a finding already */
  int page_errno;       /* set if the kernel would not say which pages are resident */

  /* Of the present look at the kernel. */
  uint64_t look; /* its number, from 1 */
  enum look look_kind;
  spans_t *mapped, *accessible;
  uint64_t oldest_doubt; /* the first look of the oldest doubt that it leaves open, or UINT64_MAX */
};

/* A system call and its record are not one step, so a difference is a finding only if it lasts. */
struct doubt {
  uint64_t first_look;
  unsigned counted_looks;
};
enum { LOOKS_THAT_SETTLE_A_DOUBT = 20 };
/* Call it at each look that still sees the difference. It is true once, when that has lasted. */
bool has_lasted(struct evidence *evidence, struct doubt *doubt);
static inline bool is_settled(struct doubt doubt) {
  return doubt.counted_looks >= LOOKS_THAT_SETTLE_A_DOUBT;
}

/* Reads a variable of the JVM. It is 0 if the build lacks it, or the JVM has ended. */
uint64_t read_variable(const struct evidence *evidence, enum binding binding);

/* The state starts as `state_bytes` of zeros. Any function may be NULL. */
struct check {
  size_t state_bytes;
  void (*start)(void *state);
  void (*take_call)(void *state, struct evidence *evidence, const struct tracker_call *call);
  void (*take_notice)(void *state, struct evidence *evidence, const struct notice *notice);
  void (*take_report)(void *state, struct evidence *evidence, const char *report);
  void (*look)(void *state, struct evidence *evidence);
  void (*conclude)(void *state, struct evidence *evidence); /* once the JVM has ended */
  void (*clear)(void *state);
};

extern const struct check thread_check, map_check, stack_page_check, counter_check, site_check,
    report_check, lock_check;

/* All the checks at work on one JVM. */
struct laws;
/* NULL, with errno, if there is no temporary file for the log. */
struct laws *laws_new(const struct build *jvm);
void laws_free(struct laws *laws);
struct evidence *laws_evidence(struct laws *laws);

/* Returns what the reference says to the call. */
nmt_status laws_take_call(struct laws *laws, const struct tracker_call *call);
void laws_take_notice(struct laws *laws, const struct notice *notice);
void laws_take_report(struct laws *laws, const char *report);
/* False if the JVM has ended. */
bool laws_look(struct laws *laws, enum look kind);
void laws_conclude(struct laws *laws);

#endif

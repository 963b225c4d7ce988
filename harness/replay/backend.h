/* What a scenario is replayed on: the reference tracker or a real library. */
#ifndef SCN_REPLAY_BACKEND_H
#define SCN_REPLAY_BACKEND_H

#include "language/verbs.h"
#include "replay/guarded_heap.h"

/* Room for either backend's idea of an arena mark. */
union mark {
  nmt_arena_mark reference;
  uintptr_t words[4];
};

/* The last heap corruption that a backend reported. */
struct damage {
  uintptr_t address;
  bool names_site;
  nmt_stack site;
  char *text;
};

/* An operation with its names resolved to live values. */
struct step {
  const struct op *op;
  uintptr_t address; /* in the map or a file, or a pointer into the guarded heap */
  size_t bytes;
  nmt_tag tag;
  const nmt_stack *site;
  const char *text;
  void *object;        /* the block that `address` points into, or the arena or file to use */
  size_t object_bytes; /* of that block */
  bool is_early_block; /* it is from before NMT started */
  union mark *mark;
  /* First try it with each of the tracker's own allocations failing in turn. */
  bool fails_each_record;

  GString *printed;      /* of a verb that prints, and of `baseline`: empty, and gets the text */
  struct damage *damage; /* is replaced if the step meets corruption */
};

enum step_end {
  STEP_DONE,        /* `status` says whether it was refused */
  STEP_WITHHELD,    /* it is invalid in a way that this tracker does not check, so it did not run */
  STEP_UNAVAILABLE, /* this release has no such thing */
  STEP_CRASHED,     /* the tracker crashed, or ended in a fatal error that was not asked for */
  STEP_MISBEHAVED,  /* the tracker went on, but broke a promise */
};

struct step_result {
  enum step_end end;
  nmt_status status;
  char *detail;   /* says more of that end or that refusal, or is NULL; the receiver frees it */
  void *object;   /* the new block, arena or file; the base that os-reserve got */
  uint64_t value; /* the answer to a question */
};

static inline struct step_result step_status(nmt_status status) {
  return (struct step_result){.status = status};
}
static inline struct step_result step_value(uint64_t value) {
  return (struct step_result){.value = value};
}
static inline struct step_result step_unavailable(const char *reason) {
  return (struct step_result){.end = STEP_UNAVAILABLE, .detail = g_strdup(reason)};
}
/* Takes `message`. */
static inline struct step_result step_misbehaved(char *message) {
  return (struct step_result){.end = STEP_MISBEHAVED, .detail = message};
}

/* For a backend's switch over the verbs: those of FAMILY_PLAYER and FAMILY_LOOP, and those of
 * FAMILY_LIVE, which only the live backend gets. */
// clang-format off
#define CASES_THAT_NO_BACKEND_GETS \
  case VERB_WRITE: case VERB_FAIL_ALLOC: case VERB_FAIL_RECORDS: case VERB_EXPECT: \
  case VERB_EXPECT_BYTES: case VERB_EXPECT_DAMAGE: case VERB_EXPECT_LINE: case VERB_EXPECT_NO_LINE: \
  case VERB_EXPECT_REGION: case VERB_REPEAT: case VERB_TOGETHER: case VERB_END: \
  case VERB_JAVA: case VERB_JCMD: case VERB_WORK: case VERB_EXIT
// clang-format on

struct extent {
  uintptr_t base;
  size_t bytes;
  bool is_accessible; /* of a mapping */
};

struct backend {
  const struct backend_functions *functions;
  const struct scenario *scenario;
  const nmt_profile *profile;
  struct guarded_heap heap; /* for the scenario's blocks and chunks */
  bool total_may_race;      /* a known defect, so its reports need not add up among threads */
};

struct backend_functions {
  /* For every verb that is not of FAMILY_PLAYER or FAMILY_LOOP. */
  struct step_result (*apply)(struct backend *backend, const struct step *step);
  /* `site` is NULL for a tag or the total. */
  struct step_result (*figure)(struct backend *backend, nmt_tag tag, nmt_figure figure,
                               const nmt_stack *site);
  /* The bytes from the address to the end of its region; 0 if it is not reserved. */
  struct step_result (*region_bytes_from)(struct backend *backend, uintptr_t address);
  /* Both append a struct extent, in any order: for each region that the tracker has, and for each
   * mapping that the system has. */
  struct step_result (*list_regions)(struct backend *backend, GArray *extents);
  struct step_result (*list_mappings)(struct backend *backend, GArray *extents);

  /* A backend need not have these. */
  /* For a figure that is not as expected: true, after a pause, if it may still get there. */
  bool (*await_change)(struct backend *backend);
  /* The invariant that is broken, or NULL. */
  const char *(*validate)(struct backend *backend);
  /* For a `together` block, whose threads call `apply` at once. The first comes before they start,
   * and each of them calls the others first and last. */
  struct step_result (*prepare_threads)(struct backend *backend, const struct op *together);
  void (*enter_thread)(size_t number);
  void (*leave_thread)(void);
};

/* figures.c */
struct all_figures {
  uint64_t of[NMT_TAG_COUNT][NMT_FIGURE_COUNT];
};

/* What a backend lacks is 0. */
void read_all_figures(struct backend *backend, struct all_figures *figures);
/* Names the first figure that a refused operation has moved, or is NULL. The caller frees it. */
char *describe_moved_figure(struct backend *backend, const struct all_figures *before);
/* Likewise for an invariant of the tracker. */
char *describe_broken_invariant(struct backend *backend);

/* stand_ins.c */
/* Of the block that the step points into. */
uintptr_t stand_in_address(const struct step *step);
/* Rewrites each address in or near that block. */
void show_stand_ins(GString *text, const struct step *step);

#endif

/* All that one replay of a scenario showed. */
#ifndef SCN_REPLAY_OUTCOME_H
#define SCN_REPLAY_OUTCOME_H

#include "language/scenario.h"

#define HEADING_MARK "=== "
#define FOUND_WORD "found " /* before the figure that an `expect` found */
#define WITHHELD_TEXT "not run: HotSpot has no such check"

enum { MOST_TRANSCRIPT_MEGABYTES = 1024 };

enum event_kind {
  EVENT_PRINTED,   /* a report or a pp; these sections are the transcript */
  EVENT_FOUND,     /* what a check found, whether or not it holds */
  EVENT_ANSWER,    /* a refusal, or the success of an operation that was to be refused */
  EVENT_CRASH,     /* also a fatal error, a hang or a broken promise */
  EVENT_NOT_TRIED, /* the operation was withheld, or is not available */
};

/* One thing that an operation showed. It has no line number and no real address. */
struct outcome_section {
  uint32_t op;
  enum event_kind kind;
  char *heading; /* a whole line: the mark, the operation and the line's end */
  char *text;    /* one whole line, unless it was printed */
};

/* A line of the scenario that does not hold. */
struct failure {
  uint32_t op;
  char *kind;    /* the same for failures that are alike, such as "expect mmap.committed" */
  char *message; /* may have several lines */
};

struct outcome {
  GArray *sections;        /* of struct outcome_section */
  GHashTable *last_events; /* from an op to the text of its last section */
  GArray *failures;        /* of struct failure; one for each op at most */
  char *lacks;             /* the release cannot do all of the scenario, for this reason */
  bool stopped;            /* before the end, so the sections are only a beginning */
  bool crashed;            /* or hung, or stopped with a fatal error */
  bool bad_input;    /* the scenario, the machine or scn is at fault, so this is never stored */
  uint32_t withheld; /* invalid operations that a real library was spared */

  /* Of a live scenario, or else NULL. They vary from run to run, and so are never stored. */
  GString *replies;   /* what each `jcmd` and `exit` printed, under its heading */
  GPtrArray *details; /* if they were asked for: each JVM's last detail report, a struct reading */
};

struct outcome *outcome_new(void);
void outcome_free(struct outcome *outcome);
typedef struct outcome outcome_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(outcome_t, outcome_free)

static inline const struct outcome_section *section_at(const struct outcome *outcome, guint index) {
  return &g_array_index(outcome->sections, struct outcome_section, index);
}

/* Takes the section's heading and text. */
void outcome_add_section(struct outcome *outcome, struct outcome_section section);
/* A section with the first line of `text`, unless that repeats the op's last one: a check in a
 * repeat of millions of rounds mostly finds the same in each. */
void outcome_add_event(struct outcome *outcome, const struct scenario *scenario, uint32_t op,
                       enum event_kind kind, const char *text);
void outcome_add_failure(struct outcome *outcome, uint32_t op, const char *kind,
                         const char *message);
/* An event and a failure, which stop the replay. The event has none of the addresses, times and
 * source lines in `message`, which differ from run to run and from build to build. */
void outcome_add_crash(struct outcome *outcome, const struct scenario *scenario, uint32_t op,
                       const char *kind, const char *message);
/* Takes the "(file.cpp:71)" out of each fatal error, as any edit above that line would change it.
 */
void drop_source_lines(GString *text);
/* Whether any check or report really ran. */
bool outcome_checked_something(const struct outcome *outcome);

/* Appends "path:line: the line" to `text`. */
void append_op_location(GString *text, const struct scenario *scenario, uint32_t op);
/* Appends each failure's place and message. */
void append_failures(GString *text, const struct scenario *scenario, const struct outcome *outcome);

/* For the way back from another process. */
GBytes *outcome_pack(const struct outcome *outcome);
struct outcome *outcome_unpack(GBytes *bytes);

#endif

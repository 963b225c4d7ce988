/* What one replay of a scenario gave. */
#ifndef SCN_REPLAY_RESULT_H
#define SCN_REPLAY_RESULT_H

#include "language/scenario.h"

#define HEADING_MARK "=== "

enum { MOST_TRANSCRIPT_MEGABYTES = 1024 };

struct failure {
  uint32_t op;
  char *kind;    /* the same for failures that are alike, such as "expect mmap.committed" */
  char *message; /* may have several lines */
};

struct result {
  GString *transcript;
  GArray *section_ops; /* of uint32_t: the op that printed each heading */
  GArray *failures;    /* of struct failure; one for each op at most */
  char *lacks;         /* the release cannot do all of the scenario, for this reason */
  bool stopped;        /* before the end, so the transcript is only a beginning */
  bool bad_input;      /* a failure is the scenario's fault and not the tracker's */
  uint32_t withheld;   /* invalid operations that a real library was spared */
};

struct result *result_new(void);
void result_free(struct result *result);
typedef struct result result_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(result_t, result_free)

void result_add_failure(struct result *result, uint32_t op, const char *kind, const char *message);
/* Appends "path:line: the line" to `text`. */
void append_op_location(GString *text, const struct scenario *scenario, uint32_t op);
/* Appends each failure's place and message. */
void append_failures(GString *text, const struct scenario *scenario, const struct result *result);

/* For the way back from another process. */
GBytes *result_pack(const struct result *result);
struct result *result_unpack(GBytes *bytes);

#endif

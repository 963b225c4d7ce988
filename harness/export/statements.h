/* A scenario's operations as Java statements, written while the reference replays them. */
#ifndef SCN_EXPORT_STATEMENTS_H
#define SCN_EXPORT_STATEMENTS_H

#include "language/verbs.h"
#include "replay/backend.h"
#include "support/spans.h"

/* java_text.c */
/* With its quotes. */
void append_java_string(GString *java, const char *text);
/* A whole line. */
void append_java_comment(GString *java, const char *text);
/* Such as "64 * K". It is a long. */
void append_java_size(GString *java, uint64_t bytes);

/* The caller frees both. "a/middle-release.scn" gives "MiddleReleaseTest". */
char *java_class_name(const char *path);
/* The number keeps it apart from other variables and from keywords. */
char *java_variable_name(const char *name, unsigned number);

/* java_frame.c */
/* A test has only the helpers that it calls. */
enum helper { HELPER_FIGURES, HELPER_RANGES, HELPER_SITES, HELPER_PLACES, HELPER_COUNT };

struct test_needs {
  bool helpers[HELPER_COUNT];
  uint64_t range_bits; /* of all offsets and sizes of ranges; 0 if it has none */
};

void append_java_test(GString *java, const struct scenario *scenario, const char *statements,
                      const struct test_needs *needs);

/* statements.c */
#define STATEMENT_INDENT "        "

/* The system chooses where a test's regions lie, so each address is written as an offset from a
 * variable. A place is the space of reservations that touch or overlap at any time. */
struct places {
  spans_t *all, *shared; /* by more than one reservation */
  bool are_known;
};

struct java_writer {
  const struct scenario *scenario;
  GString *java;
  size_t item_count; /* statements, and the ranges and sites in them */
  struct test_needs needs;

  struct places *places;
  GHashTable *place_variables; /* by a place's start */
  spans_t *reserved;           /* before the operation */
  GArray *stacks;       /* of nmt_stack: those of blocks. A pseudo stack is an index plus 1 */
  GPtrArray *variables; /* by object: a GPtrArray of its live ones' names, the newest last */
  unsigned variable_count;
};

/* Unless the places are known, the writer adds to them, and its text is only a draft. */
void java_writer_init(struct java_writer *writer, const struct scenario *scenario,
                      struct places *places);
void java_writer_clear(struct java_writer *writer);

bool whitebox_has_verb(const struct op *op);
/* After `tracker` has seen the operation. Returns why a real JVM would not do it, or NULL. */
const char *write_statements(struct java_writer *writer, nmt_tracker *tracker,
                             const struct step *step);

/* whitebox.c: what a test can do through WhiteBox, and see in the report of a running JVM. */

/* A figure of mtTest, the one tag that a JVM leaves to tests. */
struct test_figure {
  nmt_figure figure;
  nmt_row_kind row;
  nmt_field field;
  const char *pattern;        /* finds it in the Test section of a report in bytes */
  const char *change_pattern; /* finds its change in a diff; may be NULL */
};

/* NULL past the end. */
const struct test_figure *test_figure_at(size_t index);
/* NULL if no report of every release states it. */
const struct test_figure *test_figure_of(nmt_figure figure);

/* HotSpot's number for the tag, or -1 if that depends on the release. */
int fixed_tag_number(nmt_tag tag);
/* WhiteBox counts each arena's own object as a block of mtTest, of a size that is the build's. */
bool arenas_disturb(const struct scenario *scenario, const struct test_figure *figure);

/* For a verb that WhiteBox has: why a test cannot do this operation or see what it checks, or NULL.
 */
const char *whitebox_lacks(const struct scenario *scenario, const struct op *op);

/* checks.c */
/* False if the tracker has no such report. */
bool write_report(struct java_writer *writer, nmt_tracker *tracker, const struct op *op);
void write_expect(struct java_writer *writer, const struct op *op);

/* Counts it, and returns the text to append it to. */
GString *start_statement(struct java_writer *writer);
void append_address(struct java_writer *writer, uint64_t address);
/* 0 if no block has had this stack. */
unsigned pseudo_stack_of(const struct java_writer *writer, const nmt_stack *stack);

#endif

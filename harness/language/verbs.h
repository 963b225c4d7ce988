/* The syntax and the nature of each operation, as data. */
#ifndef SCN_LANGUAGE_VERBS_H
#define SCN_LANGUAGE_VERBS_H

#include "language/scenario.h"

/* What an operand is, and the field of struct op that gets it. */
enum operand_type {
  OPERAND_NEW_NAME,     /* object; or address and text, for a region */
  OPERAND_OBJECT,       /* object */
  OPERAND_NEW_MARK,     /* mark */
  OPERAND_MARK,         /* mark */
  OPERAND_ADDRESS,      /* region and address: a region's name or a number, with an offset */
  OPERAND_IN_BLOCK,     /* object and address: a block's name, with an offset */
  OPERAND_POINTER,      /* either of the two */
  OPERAND_BYTES,        /* bytes */
  OPERAND_NUMBER,       /* the one that `field` names */
  OPERAND_CHANGE,       /* likewise; it may have a sign */
  OPERAND_PROFILE,      /* likewise */
  OPERAND_TAG,          /* tag */
  OPERAND_TAG_OR_TOTAL, /* tag */
  OPERAND_HIGH_TAG,     /* high_tag */
  OPERAND_SITE,         /* site */
  OPERAND_CHOICE,       /* choice: an index in the verb's `choices` */
  OPERAND_TEXT,         /* text */
  OPERAND_WORDS,        /* text: the rest of the line */
  OPERAND_SCALE,        /* text */
  OPERAND_FIGURE,       /* tag and figure */
  OPERAND_COMPARISON,   /* choice */
  OPERAND_FAILS,        /* fails */
};

struct operand {
  const char *label; /* a key is in lower case, and an operand known by its position in capitals */
  enum operand_type type;
  bool optional;
  size_t field; /* its offset in struct op */
};

enum name_kind { NAME_REGION, NAME_BLOCK, NAME_ARENA, NAME_MARK, NAME_FILE };

enum { MOST_OPERANDS = 7 };

enum verb_family {
  FAMILY_REGION,  /* tells the tracker of virtual memory */
  FAMILY_OS,      /* maps memory through a caller of the tracker */
  FAMILY_FILE,    /* memory files */
  FAMILY_BLOCK,   /* malloc, and what governs it */
  FAMILY_ARENA,   /* arenas and their chunks */
  FAMILY_RUNTIME, /* figures that the rest of a JVM would supply */
  FAMILY_QUERY,   /* asks the tracker */
  FAMILY_LIVE,    /* drives a running JVM */
  FAMILY_PLAYER,  /* is played with no operation of a backend */
  FAMILY_LOOP,
};

enum verb_flag {
  PRINTS = 1 << 0,
  CHECKS = 1 << 1,
  COUNTS_FROM_ONE = 1 << 2,    /* its count= or N is 1 unless given */
  RUNS_TOGETHER = 1 << 3,      /* it may stand in a `together` block */
  CHANGES_OBJECT = 1 << 4,     /* so threads may not share the block or arena that it names */
  ENDS_OBJECT = 1 << 5,        /* its name then means the block or arena before, if any */
  GIVES_UP_BLOCK = 1 << 6,     /* its pointer goes to the allocator */
  RUNS_TO_REGION_END = 1 << 7, /* if it has no SIZE */
  IS_COMMAND = 1 << 8,         /* of `jcmd VM.native_memory` */
  LOOKS_AT_TEXT = 1 << 9,      /* that the last verb with PRINTS printed */
  TESTS_LIBNMT = 1 << 10,
  NOT_FUZZED = 1 << 11,    /* though the other verbs of its family are */
  RUNS_LIVE = 1 << 12,     /* it may stand in a live scenario, though it is not of FAMILY_LIVE */
  RUNS_EARLY = 1 << 13,    /* it may stand above `start-tracking` */
  MAKES_RECORDS = 1 << 14, /* the tracker may allocate for it, so `fail-records` may come before */
};

struct parser;
/* What is wrong with an op whose operands are each well-formed, where it stands; or NULL. */
typedef const char *verb_rule(const struct parser *parser, const struct op *op);

struct verb_syntax {
  const char *word;
  enum verb_family family;
  unsigned flags;
  struct operand operands[MOST_OPERANDS + 1];
  enum name_kind names; /* what its NEW_NAME or OBJECT is */
  const char *const *choices;
  verb_rule *problem; /* or NULL */
};

extern const struct verb_syntax verbs[VERB_COUNT];
extern const char *const comparison_signs[];

static inline enum verb_family op_family(const struct op *op) { return verbs[op->verb].family; }

static inline bool op_has_flag(const struct op *op, enum verb_flag flag) {
  return verbs[op->verb].flags & flag;
}

static inline bool op_makes_name(const struct op *op) {
  return verbs[op->verb].operands[0].type == OPERAND_NEW_NAME && verbs[op->verb].operands[0].label;
}

/* Stands below each table that is indexed by verb. Both conditions are about `op`, an op of each
 * verb in turn. Before main(), the program names each row that a table lacks, and then ends. */
#define REQUIRE_ROWS(table, needs_row, has_row)                                                    \
  __attribute__((constructor(101))) static void require_rows_of_##table(void) {                    \
    for (struct op each = {0}, *op = &each; op->verb < VERB_COUNT; op->verb++)                     \
      if ((needs_row) && !(has_row)) note_missing_row(op, #table, __FILE__);                       \
  }
void note_missing_row(const struct op *op, const char *table, const char *file);

/* A report that only HotSpot prints, so that no golden can have it. */
bool op_is_hotspots_own(const struct op *op);
/* Whether its text goes into the transcript. */
bool op_prints(const struct op *op);
/* Such as "mmap.committed". */
const char *op_figure_name(const struct op *op);

static inline bool is_key(const struct operand *operand) {
  return g_ascii_islower(operand->label[0]);
}

/* Such as "release WHERE [SIZE] [fails=]". The caller frees it. */
char *verb_usage(const struct verb_syntax *verb);

/* op_rules.c */
verb_rule byte_run_problem, expect_problem, explain_problem, fail_alloc_problem, line_check_problem,
    mapping_problem, metaspace_problem, pages_problem, realloc_problem, report_problem,
    start_problem, together_problem;

#endif

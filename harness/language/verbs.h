/* The syntax of each operation, as data. */
#ifndef SCN_LANGUAGE_VERBS_H
#define SCN_LANGUAGE_VERBS_H

#include "language/scenario.h"

/* What an operand is, and the field of struct op that gets it. */
enum operand_type {
  OPERAND_NONE,
  OPERAND_NEW_NAME,       /* object; or address, for a region */
  OPERAND_OBJECT,         /* object */
  OPERAND_NEW_MARK,       /* mark: a place in an arena, or where a block was */
  OPERAND_MARK,           /* mark */
  OPERAND_ADDRESS,        /* address: a region's name or a number, with an offset */
  OPERAND_IN_BLOCK,       /* object and address: a block's name, with an offset */
  OPERAND_POINTER,        /* either of the two */
  OPERAND_OFFSET,         /* address */
  OPERAND_BYTES,          /* bytes */
  OPERAND_EXTRA,          /* extra[0] */
  OPERAND_SECOND_EXTRA,   /* extra[1] */
  OPERAND_TAG,            /* tag */
  OPERAND_TAG_OR_TOTAL,   /* tag */
  OPERAND_HIGH_TAG,       /* high_tag */
  OPERAND_SITE,           /* site */
  OPERAND_CHOICE,         /* choice: an index in the verb's `choices` */
  OPERAND_TEXT,           /* text */
  OPERAND_SCALE,          /* text */
  OPERAND_PROFILE,        /* extra[0]: an index of nmt_profile_at, plus 1 */
  OPERAND_SECOND_PROFILE, /* extra[1], likewise */
  OPERAND_FIGURE,         /* tag and figure */
  OPERAND_COMPARISON,     /* choice */
  OPERAND_FAILS,          /* fails */
};

struct operand {
  const char *label; /* a key is in lower case, and an operand known by its position in capitals */
  enum operand_type type;
  bool optional;
};

enum name_kind { NAME_REGION, NAME_BLOCK, NAME_ARENA, NAME_MARK, NAME_FILE };

enum { MOST_OPERANDS = 7 };

struct verb_syntax {
  const char *word;
  struct operand operands[MOST_OPERANDS + 1];
  enum name_kind names; /* what its NEW_NAME or OBJECT is */
  const char *const *choices;
};

extern const struct verb_syntax verbs[VERB_COUNT];
extern const char *const comparison_signs[];

static inline bool is_key(const struct operand *operand) {
  return g_ascii_islower(operand->label[0]);
}

/* Such as "release WHERE [SIZE] [fails=]". The caller frees it. */
char *verb_usage(const struct verb_syntax *verb);

#endif

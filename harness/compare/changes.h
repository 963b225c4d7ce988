/* What differs between transcripts, gathered so that each distinct change is listed once. It works
 * on their text alone, so it serves for wording that no profile has. */
#ifndef SCN_COMPARE_CHANGES_H
#define SCN_COMPARE_CHANGES_H

#include "replay/outcome.h"

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

enum change_kind {
  CHANGE_CRASH,
  CHANGE_REFUSAL,
  CHANGE_FOUND,
  CHANGE_TAG,
  CHANGE_VALUE,
  CHANGE_PRESENCE,
  CHANGE_MEANING,
  CHANGE_ORDER,
  CHANGE_WORDING,
  CHANGE_KINDS
};

struct change_kind_row {
  int rank;       /* a reviewer should read the lowest first */
  const char *id; /* in the page and the JSON */
  const char *title;
  const char *refusal; /* why it is more than a change of format, or NULL */
};
extern const struct change_kind_row change_kinds[CHANGE_KINDS];

enum highlight { MARK_NONE, MARK_WORDING, MARK_PRESENCE, MARK_MOVED, MARK_VALUE };

enum side { SIDE_OLD, SIDE_NEW, SIDES };

/* Two lines side by side. */
struct line_pair {
  char *text[SIDES];    /* NULL on a side that has none */
  guint8 *marks[SIDES]; /* an enum highlight for each byte */
};

struct change_group {
  enum change_kind kind;
  char *key;
  GString *title; /* a change of values ends in the labels of its figures */
  size_t count;
  GPtrArray *transcripts; /* of the struct changed_transcript that it touches */
  struct line_pair example;
  char *example_heading; /* in the first of them */
};

struct changed_transcript {
  char *name;
  guint index;
  GArray *lines; /* of struct line_pair: the sections that differ, if they were asked for */
};

enum omission { OMITTED_WHOLLY, OMITTED_IN_PART, OMISSION_KINDS };

enum term_kind { TERM_CATEGORY, TERM_KEYWORD, TERM_KINDS };
extern const char *const term_titles[TERM_KINDS];

/* A category or a keyword that came, went or was renamed. */
struct term {
  const char *names[SIDES]; /* NULL on a side that lacks it */
};

struct changes {
  GPtrArray *groups, *transcripts;
  size_t compared, compared_without_transcript;
  GPtrArray *omissions[OMISSION_KINDS]; /* "NAME: REASON" for each scenario */
  bool keeps_lines;
  GHashTable *terms[TERM_KINDS]; /* of struct term, by both names */
  GHashTable *keywords;          /* from each to the bits of its sightings */
  GStringChunk *names;           /* of the terms */
  GHashTable *groups_by_title[CHANGE_KINDS];
};

struct changes *changes_new(bool keeps_lines);
void changes_free(struct changes *changes);
typedef struct changes changes_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(changes_t, changes_free)

/* A transcript is a heading line that starts with "=== " and then its text, for each report. */
void changes_add(struct changes *changes, const char *name, const GString *old, const GString *new);

/* Notes that a scenario was not compared, or not all of it. */
void changes_omit(struct changes *changes, enum omission omission, const char *name,
                  const char *reason);

/* By kind, and then the most frequent first. Call it after the last changes_add. */
void changes_sort(struct changes *changes);

/* outcomes.c */
/* Returns whether an operation ended otherwise or found something else. */
bool changes_add_outcomes(struct changes *changes, const struct scenario *scenario,
                          const struct outcome *old, const struct outcome *new);

/* `text` is the transcript of `golden_side`. It also stands for a replay in which every line of
 * the scenario held, as no other can be blessed. */
void changes_add_golden(struct changes *changes, const struct scenario *scenario,
                        enum side golden_side, const GString *text, const struct outcome *other);

/* retags.c */
struct retag {
  char *function;
  char *stack;       /* its functions, from the innermost, with " < " between them */
  char *tags[SIDES]; /* that only this side has there, such as "mtGC" */
};

/* Each side has detail reports, of struct reading. Returns a struct retag for each stack that
 * changed.
 */
GArray *find_retags(const GPtrArray *old, const GPtrArray *new);

/* terms.c */
/* Either name may be NULL. Two that are equal are no change. */
void note_term(struct changes *changes, enum term_kind kind, const char *old, const char *new);

enum sighting {
  SEEN_IN_OLD = 1 << SIDE_OLD,
  SEEN_IN_NEW = 1 << SIDE_NEW,
  SEEN_IN_PAIR = 1 << SIDES
};

/* A keyword came or went if all of one side lacks it, though both have a report that it stands in.
 */
void note_keywords(struct changes *changes, const char *report, enum sighting sighting);
/* Takes the first lines of two categories that are partners. */
void note_titles(struct changes *changes, const char *old, const char *new);

/* Of struct term, which point into `changes`: first those that came, then by their old name. */
GArray *list_terms(const struct changes *changes, enum term_kind kind);

#endif

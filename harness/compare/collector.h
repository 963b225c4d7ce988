/* The way from the code that finds changes to their groups. */
#ifndef SCN_COMPARE_COLLECTOR_H
#define SCN_COMPARE_COLLECTOR_H

#include "compare/line.h"

struct collector {
  struct changes *changes;
  struct changed_transcript *transcript;
  const char *heading;
  bool keeps_meaning;                /* the two reports are known to say the same */
  size_t collected, collected_facts; /* all changes, and those that are more than format */
};

struct change {
  enum change_kind kind;
  const char *title;
  const char *key;              /* for changes that are one although their titles differ, or NULL */
  const struct line *old, *new; /* the example, with its marks set; either may be NULL */
  const GPtrArray *labels;      /* of the figures that changed, or NULL */
  bool is_in_gap;               /* after these lines */
};

/* Starts on a scenario that is known to differ. */
struct collector collector_for(struct changes *changes, const char *name);

void collect_change(struct collector *collector, const struct change *change);
/* For the side-by-side text. Either may be NULL. */
void collect_lines(struct collector *collector, const struct line *old, const struct line *new);

/* Collects those of the result of outcome_differences that are between reports. */
void compare_transcripts(struct collector *collector, const GArray *differences);
/* Each text is a heading line, which may be empty, and its report. */
void compare_reports(struct collector *collector, const char *const texts[SIDES]);
/* One that only this side has. */
void collect_whole_report(struct collector *collector, const char *text, enum side side);

/* Marks the figures whose value changed, and adds a new string for each to `labels`. */
void mark_values(const struct line *old, const struct line *new, GPtrArray *labels);
/* A step of its own, so that the example shows the marks of the wording too. */
void collect_values(struct collector *collector, struct line *old, struct line *new,
                    const GPtrArray *labels);
/* Collects how two lines that are partners differ, and marks their tokens. */
void collect_line_edits(struct collector *collector, struct line *old, struct line *new);
/* Appends tokens with their figures as N or ADDRESS, and tags as TAG if asked. A change that
 * follows another figure is left out, as reports do when it is zero. */
void append_pattern(GString *text, const struct line *line, guint first, guint end,
                    bool hides_tags);

#endif

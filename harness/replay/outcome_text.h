/* The one printer, the one parser and the one comparison of outcomes. */
#ifndef SCN_REPLAY_OUTCOME_TEXT_H
#define SCN_REPLAY_OUTCOME_TEXT_H

#include "replay/outcome.h"

enum outcome_part {
  WHOLE_OUTCOME,  /* what a pin and a baseline hold */
  TRANSCRIPT,     /* the printed sections, which a golden holds */
  WHAT_BOTH_TRIED /* of two replays of one scenario */
};

GString *outcome_print(const struct outcome *outcome, enum outcome_part part);
/* Any text parses, and prints as it was. Each section counts as printed, and knows no op. Text
 * before the first heading has an empty one. */
struct outcome *outcome_parse(const GString *text);
/* How many lines outcome_print puts above this section of the outcome. */
size_t lines_above(const struct outcome *outcome, enum outcome_part part,
                   const struct outcome_section *section);

/* Two sections that stand for each other. One is NULL if that side has none. */
struct difference {
  const struct outcome_section *old, *new;
  bool is_moved; /* they stand in another order; their texts may be the same */
};

/* Of struct difference, in the old order and then those that only `new` has. The nth section with a
 * heading stands for the nth with that heading, and for WHAT_BOTH_TRIED the nth of an op for the
 * nth. Only WHOLE_OUTCOME counts what one side lacks because it stopped. */
GArray *outcome_differences(const struct outcome *old, const struct outcome *new,
                            enum outcome_part part);
bool outcomes_differ(const struct outcome *old, const struct outcome *new, enum outcome_part part);

/* The new section, or else the old one. */
static inline const struct outcome_section *either_section(const struct difference *difference) {
  return difference->new ? difference->new : difference->old;
}

static inline bool is_of_reports(const struct difference *difference) {
  return either_section(difference)->kind == EVENT_PRINTED &&
         (!difference->old || difference->old->kind == EVENT_PRINTED);
}

#endif

/* Reduces a scenario's text. It knows which lines belong together, and no defect. */
#ifndef SCN_FUZZ_SHRINKER_H
#define SCN_FUZZ_SHRINKER_H

#include "support/cli.h"

/* Makes the text shorter and plainer for as long as `still_fails` holds, which must also turn down
 * text that no longer parses. Comments go. The caller frees the result.
 *
 * Each try replays the whole text, so it gives up on thousands of lines that nearly all matter.
 * `gave_up` says so, and may be NULL. */
char *shrink_text(const char *text, bool (*still_fails)(void *context, const char *text),
                  void *context, bool *gave_up);

/* lines.c */
enum grouping {
  BY_LINE,
  BY_UNIT, /* the life of a block, an arena or a file; a block's first line and its `end` */
  BY_KIND, /* units that start with the same verb and tag, and end with the same verb */
  GROUPING_COUNT
};

struct scenario_line {
  char *text;
  unsigned groups[GROUPING_COUNT]; /* each is the number of the group's first line, from 0 */
};

/* Of struct scenario_line. If the text does not parse, each line is a unit. */
GArray *split_into_lines(const char *text);

#endif

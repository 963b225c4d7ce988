/* Which figures of two lines that are partners changed their value, or only their spelling. */
#ifndef SCN_COMPARE_VALUES_H
#define SCN_COMPARE_VALUES_H

#include "compare/recorder.h"

/* Marks the figures whose value changed, and adds a new string for each to `labels`. */
void mark_values(const struct recorder *recorder, const struct line *old, const struct line *new,
                 GPtrArray *labels);

/* A step of its own, so that the example shows the marks of the wording too. */
void record_values(struct recorder *recorder, struct line *old, struct line *new,
                   const GPtrArray *labels);

#endif

/* A live JVM's figures, as its reports state them. One that no line has is unavailable. */
#ifndef SCN_LIVE_REPORT_FIGURES_H
#define SCN_LIVE_REPORT_FIGURES_H

#include "replay/backend.h"

struct step_result figure_of_tag(const nmt_report *summary, nmt_tag tag, nmt_figure figure);

/* The sum over the tag's sites that have the frames of `site`, one after another. A frame of a
 * scenario matches each function whose name contains it. */
struct step_result figure_of_sites(const nmt_report *detail, nmt_tag tag, nmt_figure figure,
                                   const struct scenario *scenario, const nmt_stack *site);

#endif

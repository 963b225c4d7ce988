/* All the figures of a tracker at one time. */
#include "replay/backend.h"

#include <inttypes.h>

void read_all_figures(struct backend *backend, struct all_figures *figures) {
  *figures = (struct all_figures){0};
  for (nmt_tag tag = 0; tag < NMT_TAG_COUNT; tag++) {
    if (!nmt_profile_has_tag(backend->profile, tag)) continue;
    for (nmt_figure figure = 0; figure < NMT_FIGURE_COUNT; figure++) {
      struct step_result answer = backend->functions->figure(backend, tag, figure, NULL);
      if (answer.end == STEP_DONE) figures->of[tag][figure] = answer.value;
      g_free(answer.detail);
    }
  }
}

char *describe_moved_figure(struct backend *backend, const struct all_figures *before) {
  struct all_figures after;
  read_all_figures(backend, &after);
  for (nmt_tag tag = 0; tag < NMT_TAG_COUNT; tag++)
    for (nmt_figure figure = 0; figure < NMT_FIGURE_COUNT; figure++)
      if (after.of[tag][figure] != before->of[tag][figure])
        return g_strdup_printf("refused, but %s.%s went from %" PRIu64 " to %" PRIu64,
                               nmt_tag_name(tag), nmt_figure_name(figure), before->of[tag][figure],
                               after.of[tag][figure]);
  return NULL;
}

char *describe_broken_invariant(struct backend *backend) {
  const char *rule = backend->functions->validate(backend);
  return rule ? g_strconcat("after this, an invariant is broken: ", rule, NULL) : NULL;
}

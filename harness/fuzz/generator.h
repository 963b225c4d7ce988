/* Random, valid scenarios. */
#ifndef SCN_FUZZ_GENERATOR_H
#define SCN_FUZZ_GENERATOR_H

#include "fuzz/known_defects.h"

struct case_settings {
  uint32_t seed, number; /* together they decide the case */
  const struct release *release;
  bool for_real_library; /* use only what the release can do */
  bool for_debug_build;  /* and only what it does not assert against */
  defect_set avoided;
};

/* The scenario's text. The model needs the size of its pages to follow it. */
GString *generate_case(const struct case_settings *settings, uint64_t *page_bytes);

#endif

/* All of an exported test that is not a scenario's operations: its header and its helpers. */
#ifndef SCN_EXPORT_JAVA_FRAME_H
#define SCN_EXPORT_JAVA_FRAME_H

#include "language/scenario.h"

/* A test has only the helpers that it calls. */
enum helper { HELPER_FIGURES, HELPER_RANGES, HELPER_SITES, HELPER_PLACES, HELPER_COUNT };

struct test_needs {
  bool helpers[HELPER_COUNT];
  uint64_t range_bits; /* of all offsets and sizes of ranges; 0 if it has none */
};

void append_java_test(GString *java, const struct scenario *scenario, const char *statements,
                      const struct test_needs *needs);

#endif

/* Verdicts as JUnit XML, which CI servers read. */
#ifndef SCN_GOLDEN_JUNIT_H
#define SCN_GOLDEN_JUNIT_H

#include "golden/verdict.h"

/* A test case for each verdict and each orphan. With neither, it has one error: that nothing ran.
 * JUnit knows no expected failure, so an xfail and a stored crash are skips of their own types. */
GString *junit_text(const GArray *verdicts, const GPtrArray *orphans);

#endif

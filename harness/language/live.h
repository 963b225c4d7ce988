/* The lines of a live scenario. */
#ifndef SCN_LANGUAGE_LIVE_H
#define SCN_LANGUAGE_LIVE_H

#include "language/verbs.h"

#define TRACKING_OPTION "-XX:NativeMemoryTracking="

/* The values of op.choice. */
enum launcher { LAUNCHER_JAVA, LAUNCHER_JNI, LAUNCHER_JAVAC, LAUNCHER_JAR, LAUNCHER_JFR };
enum work {
  WORK_THREADS,
  WORK_ATTACHED_THREADS,
  WORK_CLASSES,
  WORK_COMPILED_METHODS,
  WORK_HEAP,
  WORK_BUFFERS,
  WORK_KIND_COUNT
};

static inline bool java_runs_workload(const struct op *java) {
  return java->choice == LAUNCHER_JAVA || java->choice == LAUNCHER_JNI;
}

/* Without their quotes. The caller frees them. */
GStrv java_options(const struct scenario *scenario, const struct op *java);
/* Whether one of them sets the level of tracking. */
bool java_sets_level(const struct scenario *scenario, const struct op *java);
/* Whether the JVM tracks nothing, by those options or else by the scenario's level. */
bool java_is_untracked(const struct scenario *scenario, const struct op *java);

#endif

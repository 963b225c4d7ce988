/* The notation of bindings.def, and the table that its rows make. */
#include "hotspot/table.h"

// clang-format off
#define ALWAYS {0}
#define SINCE(version) {.since = (version)}
#define BEFORE(version) {.before = (version)}
#define BETWEEN(first, end) {.since = (first), .before = (end)}
#define WHERE(name) {.follows_feature = true, .feature = NMT_FEATURE_##name}
#define WITH_ASSERTS {.follows_asserts = true}
#define NEVER BEFORE("0")
/* JDK 23 is between two profiles. Only ZGC has files, so without it the linker drops their code. */
#define WITH_FILES {.since = "23", .follows_zgc = true}

#define AS(symbol) {.name = (symbol)}
#define AS_BEFORE(version, symbol) {.name = (symbol), .before = (version)}
#define AS_SINCE(version, symbol) {.name = (symbol), .since = (version)}
#define THROUGH(function, symbol) {.name = (symbol), .adapt = (function)}

/* The type of tags has had three names, and each is a part of every signature that takes a tag. */
#define AS_WITH_TAG(head, tail) THROUGH_WITH_TAG(NULL, head, tail)
#define THROUGH_WITH_TAG(function, head, tail) \
  THROUGH(function, head "6MemTag" tail), \
  THROUGH(function, head "8MEMFLAGS" tail), \
  THROUGH(function, head "10MemoryType" tail)

/* On x86-64 and s390x, on aarch64, and on ppc64le. */
#define AS_WITH_VA_LIST(head) AS(head "P13__va_list_tag"), AS(head "St9__va_list"), AS(head "Pc")

/* In JDK 26 the static functions moved to a nested class, and methods took over their old names. */
#define REGIONS "_ZN20VirtualMemoryTracker"
#define AS_INSTANCE(tail) AS(REGIONS "8Instance" tail)
#define AS_STATIC(tail) AS_BEFORE("26", REGIONS tail)

#define STACK "RK15NativeCallStack"
#define FILES "_ZN17MemoryFileTracker8Instance"
#define COUNTERS "_ZN9metaspace15RunningCounters"
#define SPACE_TYPE "EN9Metaspace12MetadataTypeE"

// clang-format on

const struct binding_row binding_rows[BINDING_COUNT] = {
#define ROW(binding, ...) {__VA_ARGS__},
#include "hotspot/bindings.def"
};

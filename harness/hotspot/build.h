/* The one description of a HotSpot build: its release, its kind, its symbols, its tags and its
 * counters. The library may be loaded into this process (see loaded.h) or into another. */
#ifndef SCN_HOTSPOT_BUILD_H
#define SCN_HOTSPOT_BUILD_H

#include "hotspot/layout.h"
#include "hotspot/library.h"
#include "hotspot/releases.h"

#include <sys/types.h>

enum binding {
#define ROW(binding, ...) binding,
#include "hotspot/bindings.def"
#undef ROW
  BINDING_COUNT,
  FIRST_BINDING_NOT_DRIVEN = BIND_COMMIT_IN_REGION
};

enum { MOST_ARGUMENTS = 6, MOST_BUILD_TAGS = 256 };

/* Takes the arguments of CALL, and uses the symbol in the way that its signature needs. */
typedef word adapter(const struct symbol *symbol, const word arguments[MOST_ARGUMENTS]);

struct build_tag {
  const char *name;
  bool is_its_own; /* no profile has it, so a scenario must declare it */
  nmt_tag tag;     /* NMT_TAG_NONE for such a one */
};

struct build {
  pid_t pid;           /* of the process that has loaded it */
  const char *version; /* "21.0.10" */
  int release;         /* 21 */
  bool has_asserts;    /* a fastdebug or slowdebug build */
  const nmt_profile *profile;
  struct build_tag tags[MOST_BUILD_TAGS]; /* by HotSpot's number */
  size_t tag_count;
  size_t counter_words, mmap_words; /* of a MemoryCounter, and of a VirtualMemory */
  /* One that the build lacks has no name. The names last while the library is open. */
  struct symbol symbols[BINDING_COUNT];
  adapter *adapters[BINDING_COUNT]; /* NULL for the signature that bindings.def gives */
};

/* How to see into a process. Both set errno if they fail. */
struct memory_reader {
  bool (*read)(pid_t pid, uintptr_t address, void *buffer, size_t bytes);
  /* What a function such as `return "text";` returns, or 0. */
  uintptr_t (*constant_of)(pid_t pid, const struct symbol *function);
};

/* Fills in all but the pid, which must be set. The library must know where it was loaded. */
bool build_describe(struct build *build, const struct library *library,
                    const struct memory_reader *reader, GError **error);
/* False, with an error that names each, if it lacks any of these that its release must have. */
bool build_has_needed(const struct build *build, const enum binding *bindings, size_t count,
                      GError **error);
/* Says which names were tried, and how to give another. The caller frees it. */
char *describe_lack(const struct build *build, const enum binding *bindings, size_t count);
/* As the latest release calls it. */
const char *binding_name(enum binding binding);

/* Reads a figure from a copy of the two tables of counters, as a MemBaseline starts with. `tag` is
 * one of the build's, or NULL for the total. False if this build does not keep it. */
bool build_figure(const struct build *build, const word *counters, const struct build_tag *tag,
                  nmt_figure figure, uint64_t *value);

/* From what the library calls its release ("21.0.4+7-LTS", or "25.472-b08" on JDK 8) to the JDK's
 * version ("21.0.4", "8.0.472", "28-ea+18"), or NULL. The caller frees it. */
char *jdk_version(const char *vm_release);
const nmt_profile *nearest_profile(const char *version);

#endif

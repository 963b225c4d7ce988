/* cmocka tests that build a scenario line by line, and run it through scn.
 *
 * A script runs on the reference. If the variable SCN_JVM names a JDK, it runs on that JDK too.
 * What the JDK cannot run skips the test. A failure prints the C file and line that added the
 * failing operation, and leaves the scenario in a folder under $TMPDIR. */
#ifndef NMT_CMOCKA_H
#define NMT_CMOCKA_H

#include <nmt/script.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

/* Adds one line of the scenario language, or several. The arguments are those of printf. */
#define scn_add(script, ...) scn_script_add(script, __FILE__, __LINE__, __VA_ARGS__)

/* Each check of the script holds, and the JDK's reports are the reference's, byte for byte. */
#define assert_scn_passes(script) scn_conclude_(scn_script_run(script), __FILE__, __LINE__)

/* These two replay the script, and ask at its end. They ask the JDK if there is one, and else the
 * reference. The script stays as it is. */

/* A figure as `expect` names it, such as "mtGC.mmap.committed". */
#define scn_figure(script, name) scn_figure_(script, name, __FILE__, __LINE__)

/* The text of a report, such as "summary scale=MB". It lasts as long as the script. */
#define scn_report(script, kind) scn_report_(script, kind, __FILE__, __LINE__)

/* The rest serves the macros. It is inline, so that only a test links cmocka. */

static inline void scn_conclude_(scn_verdict verdict, const char *file, int line) {
  if (verdict == SCN_SKIPPED) _skip(file, line);
  if (verdict != SCN_PASSED) _fail(file, line);
}

static inline uint64_t scn_figure_(scn_script *script, const char *name, const char *file,
                                   int line) {
  uint64_t value = 0;
  scn_conclude_(scn_script_figure(script, file, line, name, &value), file, line);
  return value;
}

static inline const char *scn_report_(scn_script *script, const char *kind, const char *file,
                                      int line) {
  const char *text = "";
  scn_conclude_(scn_script_report(script, file, line, kind, &text), file, line);
  return text;
}

#endif

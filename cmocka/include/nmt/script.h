/* The part of <nmt/cmocka.h> that is a library. Tests include that header, and not this one. */
#ifndef NMT_SCRIPT_H
#define NMT_SCRIPT_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The lines of a scenario, each with the place in a C file that added it. */
typedef struct scn_script scn_script;

scn_script *scn_script_new(void);
/* Accepts NULL. */
void scn_script_free(scn_script *script);

/* With either of the last two, the reason is on standard error. */
typedef enum scn_verdict { SCN_PASSED, SCN_FAILED, SCN_SKIPPED } scn_verdict;

__attribute__((format(printf, 4, 5))) void scn_script_add(scn_script *script, const char *file,
                                                          int line, const char *format, ...);
scn_verdict scn_script_run(scn_script *script);
scn_verdict scn_script_figure(scn_script *script, const char *file, int line, const char *name,
                              uint64_t *value);
scn_verdict scn_script_report(scn_script *script, const char *file, int line, const char *kind,
                              const char **text);

#ifdef __cplusplus
}
#endif

#endif

/* What all commands share: exit statuses, options, errors and colour. */
#ifndef SCN_SUPPORT_CLI_H
#define SCN_SUPPORT_CLI_H

#include <glib.h>
#include <nmt/nmt.h>

enum exit_status {
  EXIT_PASSED = 0,
  EXIT_CHECK_FAILED = 1,
  EXIT_BAD_INPUT = 2,
  EXIT_ALL_SKIPPED = 77
};
/* A shell gives this plus the number, for a process that a signal has ended. */
enum { SIGNALLED_STATUS = 128 };

#define SCN_ERROR g_quark_from_static_string("scn")
/* Returns false. A message is complete: it names its place, and ends in no newline. */
G_GNUC_PRINTF(2, 3) bool set_error(GError **error, const char *format, ...);

/* Both print to standard error and return EXIT_BAD_INPUT. */
G_GNUC_PRINTF(1, 2) enum exit_status usage_error(const char *format, ...);
enum exit_status input_error(const GError *error);

/* Takes the options out of `arguments` and returns the operands, or NULL after printing an error.
 * --help prints and exits. */
GStrv parse_options(char **arguments, const char *operands, const char *summary,
                    const GOptionEntry *entries);

/* NULL, with an error that lists the profiles, if there is none of that name. */
const nmt_profile *profile_named(const char *name, GError **error);

/* The command that started this process, for hints that can be pasted into a shell. */
void remember_program(const char *path);
const char *program_path(void);
/* Appends a blank and the word, quoted only if a shell needs it. */
void append_shell_word(GString *command, const char *word);

enum colour { COLOUR_PLAIN, COLOUR_BOLD, COLOUR_RED, COLOUR_GREEN, COLOUR_YELLOW, COLOUR_CYAN };

/* The escape sequence, or "" unless standard output is a terminal and NO_COLOR is unset. */
const char *colour(enum colour which);

/* As a scenario would write it: "64K" where a unit fits exactly. The caller frees it. */
char *size_text(uint64_t bytes);

/* `start` is from g_get_monotonic_time. */
static inline double seconds_since(gint64 start) {
  return (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
}

/* By strcmp. */
void sort_strings(GPtrArray *strings);

/* "s", unless the count is 1. */
static inline const char *plural(size_t count) { return count == 1 ? "" : "s"; }

#endif

/* The judgement of one scenario under one profile, on the reference or on a real library too. */
#ifndef SCN_GOLDEN_VERDICT_H
#define SCN_GOLDEN_VERDICT_H

#include "backends/hotspot/process/jvm.h"
#include "backends/reference/reference.h"
#include "replay/outcome_text.h"

#define NOT_RUN_REASON "it could not be run on the library"

struct baseline;

/* CRASHED is a crash or a hang that is stored in the baseline. It fails no gate, and is no pass. */
enum judgement { PASSED, FAILED, SKIPPED, XFAILED, CRASHED, JUDGEMENT_COUNT };

/* Where an expected outcome comes from. */
enum expectation { NO_EXPECTATION, OF_GOLDEN, OF_REFERENCE, OF_PIN, OF_BASELINE };

struct verdict {
  /* Set by the caller. */
  const struct scenario *scenario;
  const nmt_profile *profile;
  struct jvm *jvm;                 /* or NULL */
  const struct observer *observer; /* of the reference's replay, or NULL */
  const struct baseline *baseline; /* with it, the stored outcome is all that counts */
  bool on_its_own;                 /* ignore its goldens and its xfail lines */

  /* Set by verdict_reach. */
  enum judgement judgement;
  char *reason; /* one line, or NULL */
  bool bad_input;
  uint32_t withheld;
  double seconds;
  enum expectation unmet;     /* the last that an outcome differed from */
  enum expectation blessable; /* what `scn bless` would put right */
  /* These are kept only after a failure, and after an xfail that has no pin. */
  struct outcome *reference, *real; /* either may be NULL, if that side did not run */
  struct outcome *stored; /* the golden, the pin or the baseline's outcome that was read last */
  char *stored_path;      /* also if it is missing */
};

/* Thread-safe. */
void verdict_reach(struct verdict *verdict);
void verdict_clear(struct verdict *verdict);
typedef struct verdict verdict_t;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(verdict_t, verdict_clear)

/* Why the library, or with NULL the reference, can run no scenario of this sort; or NULL. */
const char *why_cannot_run(const struct scenario *scenario, const struct jvm *jvm);
/* The same, or why the scenario does not apply to that side's release. The caller frees it. */
char *reason_to_skip(const struct scenario *scenario, const nmt_profile *profile,
                     const struct jvm *jvm, bool has_baseline);

/* What a library does that deserves no xfail. */
const char *what_is_right(const struct scenario *scenario);
/* The profile's name or the JDK's label. */
const char *verdict_side(const struct verdict *verdict);
/* Its reason, or else its first failure, in one line. The caller frees it. */
char *verdict_reason(const struct verdict *verdict);
/* Appends what failed, with or without the diffs. */
void append_verdict_details(GString *text, const struct verdict *verdict, bool with_diffs);
/* Of a failure: the same for two that fail in the same way. The caller frees it. */
char *verdict_kind(const struct verdict *verdict);

/* mismatch.c */
struct mismatch {
  const char *expected_label, *actual_label;
  const struct outcome *expected, *actual;
  enum outcome_part part;
};

/* For each section that differs: the scenario's line, and a unified diff in which tabs and
 * trailing blanks show. */
void append_mismatch(GString *text, const struct scenario *scenario,
                     const struct mismatch *mismatch);

/* The same for mismatches that are alike: the first line that differs, without its figures. */
char *mismatch_kind(const struct mismatch *mismatch);

/* junit.c */
/* A test case for each verdict and each orphan. With neither, it has one error: that nothing ran.
 * JUnit knows no expected failure, so an xfail and a stored crash are skips of their own types. */
GString *junit_text(const GArray *verdicts, const GPtrArray *orphans);

#endif

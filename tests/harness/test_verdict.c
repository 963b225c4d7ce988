/* The verdicts, as a decision table. The library is a stand-in that replays on the reference. */
#include "golden/baseline.h"
#include "golden/verdict.h"
#include "scenario_text.h"
#include "scratch_folder.h"

enum library {
  NONE,
  RIGHT,
  WRONG_FIGURE,
  WRONG_TEXT,
  CRASHES,
  LACKS,
  SCN_FAILS,
  DEBUG_CRASHES,
};

struct jvm {
  enum library library;
};

/* These take the place of process/jvm.c. */
const char *jvm_label(G_GNUC_UNUSED const struct jvm *jvm) { return "JDK"; }
const char *jvm_why_not_live(G_GNUC_UNUSED const struct jvm *jvm) { return "no java"; }
bool jvm_has_asserts(const struct jvm *jvm) { return jvm->library == DEBUG_CRASHES; }

struct outcome *jvm_replay(struct jvm *jvm, const struct scenario *scenario) {
  if (jvm->library == RIGHT || jvm->library == WRONG_FIGURE || jvm->library == WRONG_TEXT) {
    g_autoptr(GString) text = g_string_new(scenario->source->str);
    if (jvm->library == WRONG_FIGURE) g_string_replace(text, "reserve a 4K", "reserve a 8K", 0);
    if (jvm->library == WRONG_TEXT) g_string_replace(text, "level off", "level summary", 0);
    g_autoptr(scenario_t) as_played = scenario_of(text->str);
    return replay_on_reference(as_played, nmt_profile_default(), NULL);
  }
  struct outcome *outcome = outcome_new();
  if (jvm->library == LACKS) {
    outcome_add_event(outcome, scenario, 0, EVENT_NOT_TRIED, "not available");
    outcome->lacks = g_strdup("it lacks that");
    outcome->stopped = true;
  } else {
    outcome_add_crash(outcome, scenario, 0, "crash", "a fatal error (os.cpp:71)");
    outcome->bad_input = jvm->library == SCN_FAILS;
  }
  return outcome;
}

#define CHECKS "reserve a 4K\nexpect total.mmap.reserved == 4K\n"
#define FAILS "reserve a 4K\nexpect total.mmap.reserved == 8K\n"
#define PRINTS "level off\nreport\n"
#define XFAIL "xfail jdk21.. \"known\"\n"
#define XFAIL_DEBUG "xfail-debug jdk25 \"asserts\"\n"
#define ONLY "hotspot-only\n"
#define FOUND(figure) "=== expect total.mmap.reserved == 4K\nfound " #figure "\n"
#define TRANSCRIPT_TEXT "=== report summary\nNative memory tracking is not enabled\n"
#define CRASH "=== reserve a 4K\na fatal error\n"
#define OUTCOME "gate/s/a.outcome"

static const struct row {
  const char *scenario;
  enum library library;
  const char *file, *stored; /* beside the scenario, or with OUTCOME, in a baseline */
  enum judgement judgement;
  const char *reason; /* a part of it */
  enum expectation unmet, blessable;
} rows[] = {
    {CHECKS, NONE, .judgement = PASSED},
    {FAILS, NONE, .judgement = FAILED},
    {PRINTS, NONE, "s/a.jdk25.golden", TRANSCRIPT_TEXT, .judgement = PASSED},
    {PRINTS, NONE, "s/a.jdk25.golden", "", FAILED, NULL, OF_GOLDEN, OF_GOLDEN},
    {PRINTS, NONE, .judgement = FAILED, "is missing", .blessable = OF_GOLDEN},
    {FAILS "report", NONE, "s/a.jdk25.golden", "", FAILED, .unmet = OF_GOLDEN},
    {"profiles jdk21..\n" PRINTS, NONE, "s/a.jdk21.golden", TRANSCRIPT_TEXT, .judgement = PASSED},
    {"profiles jdk21..\n" PRINTS, NONE, "s/a.jdk26.golden", TRANSCRIPT_TEXT, FAILED, "is missing",
     .blessable = OF_GOLDEN},
    {"profiles jdk21\n" PRINTS, NONE, "s/a.jdk21.golden", TRANSCRIPT_TEXT, .judgement = SKIPPED},
    {"skip jdk25 \"none\"\n" FAILS, RIGHT, .judgement = SKIPPED, "none"},

    {CHECKS, RIGHT, .judgement = PASSED},
    {PRINTS, RIGHT, .judgement = PASSED},
    {PRINTS, RIGHT, "s/a.jdk25.golden", "", FAILED, NULL, OF_GOLDEN, OF_GOLDEN},
    {CHECKS, WRONG_FIGURE, .judgement = FAILED},
    {FAILS, WRONG_FIGURE, .judgement = FAILED},
    {PRINTS, WRONG_TEXT, .judgement = FAILED, .unmet = OF_REFERENCE},
    {PRINTS, CRASHES, .judgement = FAILED},
    {PRINTS, LACKS, .judgement = SKIPPED, "it lacks that"},
    {CHECKS, SCN_FAILS, .judgement = FAILED, NOT_RUN_REASON},

    {XFAIL CHECKS, NONE, .judgement = PASSED},
    {XFAIL CHECKS, RIGHT, .judgement = FAILED, "agrees with the reference"},
    {XFAIL CHECKS, WRONG_FIGURE, .judgement = XFAILED, "known", .blessable = OF_PIN},
    {XFAIL CHECKS, WRONG_FIGURE, "s/a.jdk21.xfail", FOUND(8192), .judgement = XFAILED},
    {XFAIL CHECKS, CRASHES, "s/a.jdk25.xfail", FOUND(8192), FAILED, "not the pinned", OF_PIN,
     OF_PIN},
    {XFAIL CHECKS, LACKS, .judgement = SKIPPED},
    {XFAIL CHECKS, LACKS, "s/a.jdk25.xfail", FOUND(8192), FAILED, "not the pinned", OF_PIN, OF_PIN},
    {XFAIL CHECKS, SCN_FAILS, "s/a.jdk25.xfail", CRASH, FAILED, .reason = NOT_RUN_REASON},
    {XFAIL FAILS, RIGHT, .judgement = FAILED},
    {XFAIL CHECKS, DEBUG_CRASHES, "s/a.jdk25.xfail", CRASH, XFAILED, .reason = "known"},
    {XFAIL XFAIL_DEBUG CHECKS, DEBUG_CRASHES, "s/a.jdk25.xfail-debug", CRASH, XFAILED,
     .reason = "asserts"},
    {XFAIL_DEBUG CHECKS, CRASHES, "s/a.jdk25.xfail-debug", CRASH, .judgement = FAILED},

    {ONLY CHECKS, NONE, .judgement = SKIPPED, "needs --jvm"},
    {ONLY FAILS, RIGHT, .judgement = FAILED},
    {ONLY FAILS, WRONG_FIGURE, .judgement = PASSED},
    {ONLY PRINTS, RIGHT, .judgement = SKIPPED, "expect-line"},
    {ONLY XFAIL CHECKS, RIGHT, .judgement = FAILED, "its checks hold"},

    {CHECKS, RIGHT, OUTCOME, FOUND(4096), .judgement = PASSED},
    {CHECKS, WRONG_FIGURE, OUTCOME, FOUND(8192), .judgement = PASSED},
    {CHECKS, RIGHT, OUTCOME, NULL, FAILED, "is missing", .blessable = OF_BASELINE},
    {CHECKS, RIGHT, OUTCOME, FOUND(8192), FAILED, "now agrees", OF_BASELINE, OF_BASELINE},
    {CHECKS, RIGHT, OUTCOME, FOUND(4096) FOUND(4096), FAILED, "changed", OF_BASELINE, OF_BASELINE},
    {CHECKS, LACKS, OUTCOME, FOUND(4096), FAILED, "changed", OF_BASELINE, OF_BASELINE},
    {CHECKS, LACKS, OUTCOME, "=== reserve a 4K\nnot available\n", .judgement = SKIPPED},
    {CHECKS, CRASHES, OUTCOME, CRASH, CRASHED, .reason = "a fatal error"},
    {CHECKS, CRASHES, OUTCOME, "=== reserve a 4K\na fatal error (os.cpp:9)\n",
     .judgement = CRASHED},
    {CHECKS, SCN_FAILS, OUTCOME, CRASH, FAILED, .reason = NOT_RUN_REASON},
    {CHECKS, WRONG_FIGURE, OUTCOME, "", FAILED, "changed", OF_BASELINE, OF_BASELINE},
    {ONLY PRINTS, RIGHT, OUTCOME, TRANSCRIPT_TEXT, .judgement = PASSED},
};

static void check_row(const struct row *row) {
  write_file("s/a.scn", row->scenario);
  g_autoptr(selection_t) selection = selection_load((char *[]){"s", NULL});
  if (row->stored) write_file(row->file, row->stored);
  g_autoptr(baseline_t) baseline =
      g_strcmp0(row->file, OUTCOME) == 0 ? baseline_new("gate", selection) : NULL;
  struct jvm jvm = {row->library};
  g_auto(verdict_t) verdict = {selection->scenarios->pdata[0], nmt_profile_default(),
                               row->library == NONE ? NULL : &jvm, .baseline = baseline};
  verdict_reach(&verdict);
  const char *reason = verdict.reason ? verdict.reason : "";
  if (verdict.judgement != row->judgement || verdict.unmet != row->unmet ||
      verdict.blessable != row->blessable || verdict.bad_input != (row->library == SCN_FAILS) ||
      (row->reason && !strstr(reason, row->reason)))
    fail_msg("row %td: judgement %d, unmet %d, blessable %d: %s\n%s", row - rows, verdict.judgement,
             verdict.unmet, verdict.blessable, reason, row->scenario);
  if (row->stored) remove(row->file);
}

TEST(each_row_of_the_table_holds) {
  for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) check_row(&rows[i]);
}

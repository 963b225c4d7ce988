#include "language/verbs.h"

// clang-format off
#define NEEDS(label, type) {label, OPERAND_##type, false, 0}
#define TAKES(label, type) {label, OPERAND_##type, true, 0}
#define NEEDS_FIELD(label, type, field) {label, OPERAND_##type, false, offsetof(struct op, field)}
#define TAKES_FIELD(label, type, field) {label, OPERAND_##type, true, offsetof(struct op, field)}
#define CHOICES(...) .choices = (const char *const[]){__VA_ARGS__, NULL}
#define NAME NEEDS("NAME", NEW_NAME)
#define WHERE NEEDS("WHERE", ADDRESS)
#define SIZE NEEDS("SIZE", BYTES)
#define SITE TAKES("site", SITE)
#define FAILS TAKES("fails", FAILS)
#define NEW_REGION NAME, SIZE, TAKES("tag", TAG), TAKES("at", ADDRESS), \
                   TAKES_FIELD("align", NUMBER, alignment), SITE, FAILS
#define OLD_REGION WHERE, TAKES("SIZE", BYTES), FAILS
#define IN_FILE NEEDS("FILE", OBJECT), NEEDS_FIELD("OFFSET", NUMBER, address), SIZE
#define BYTES_IN_BLOCK NEEDS("WHERE", IN_BLOCK), NEEDS_FIELD("BYTE", NUMBER, byte), \
                       TAKES("count", BYTES)
#define ARENA NEEDS("ARENA", OBJECT)
#define ROUNDS NEEDS_FIELD("N", NUMBER, loop.rounds), TAKES_FIELD("step", NUMBER, loop.step), \
               TAKES_FIELD("site-step", NUMBER, loop.site_step)
#define OWNED (RUNS_TOGETHER | CHANGES_OBJECT)
#define CHECKS_A_LINE (CHECKS | LOOKS_AT_TEXT | RUNS_TOGETHER | RUNS_LIVE)
#define RELEASES (RUNS_TOGETHER | RUNS_TO_REGION_END)

const struct verb_syntax verbs[VERB_COUNT] = {
  [VERB_RESERVE] = {"reserve", FAMILY_REGION, RUNS_TOGETHER | MAKES_RECORDS,
    .operands = {NEW_REGION}},
  [VERB_COMMIT] = {"commit", FAMILY_REGION, RUNS_TOGETHER | MAKES_RECORDS,
    .operands = {WHERE, SIZE, SITE, FAILS}},
  [VERB_UNCOMMIT] = {"uncommit", FAMILY_REGION, RUNS_TOGETHER | MAKES_RECORDS,
    .operands = {WHERE, SIZE, FAILS}},
  [VERB_RELEASE] = {"release", FAMILY_REGION, RELEASES | MAKES_RECORDS,
    .operands = {OLD_REGION}},
  [VERB_RETAG] = {"retag", FAMILY_REGION, RUNS_TOGETHER | MAKES_RECORDS,
    .operands = {WHERE, SIZE, NEEDS("TAG", TAG), FAILS}},
  [VERB_SPLIT] = {"split", FAMILY_REGION, RUNS_TOGETHER | MAKES_RECORDS,
    .operands = {WHERE, SIZE, NEEDS_FIELD("OFFSET", NUMBER, split_offset), NEEDS("TAG", TAG),
                 NEEDS("TAG", HIGH_TAG), FAILS}},
  [VERB_THREAD_START] = {"thread-start", FAMILY_REGION, RUNS_TOGETHER | MAKES_RECORDS,
    .operands = {NAME, SIZE, TAKES("at", ADDRESS), SITE, FAILS}},
  [VERB_THREAD_END] = {"thread-end", FAMILY_REGION, RELEASES | MAKES_RECORDS,
    .operands = {OLD_REGION}},
  [VERB_TOUCH] = {"touch", FAMILY_REGION, NOT_FUZZED,
    .operands = {WHERE, SIZE}, .problem = pages_problem},

  [VERB_OS_RESERVE] = {"os-reserve", FAMILY_OS, RUNS_TOGETHER | MAKES_RECORDS,
    .operands = {NEW_REGION}, .problem = mapping_problem},
  [VERB_OS_COMMIT] = {"os-commit", FAMILY_OS, RUNS_TOGETHER | MAKES_RECORDS,
    .operands = {WHERE, SIZE, SITE, FAILS}, .problem = pages_problem},
  [VERB_OS_UNCOMMIT] = {"os-uncommit", FAMILY_OS, RUNS_TOGETHER | MAKES_RECORDS,
    .operands = {WHERE, SIZE, FAILS}, .problem = pages_problem},
  [VERB_OS_RELEASE] = {"os-release", FAMILY_OS, RELEASES | MAKES_RECORDS,
    .operands = {OLD_REGION}, .problem = pages_problem},

  [VERB_FILE] = {"file", FAMILY_FILE, MAKES_RECORDS,
    .operands = {NAME, TAKES("title", TEXT), FAILS}, NAME_FILE},
  [VERB_FILE_ALLOC] = {"file-alloc", FAMILY_FILE, RUNS_TOGETHER | MAKES_RECORDS,
    .operands = {IN_FILE, NEEDS("tag", TAG), SITE, FAILS}, NAME_FILE},
  [VERB_FILE_FREE] = {"file-free", FAMILY_FILE, RUNS_TOGETHER | MAKES_RECORDS,
    .operands = {IN_FILE, FAILS}, NAME_FILE},

  [VERB_MALLOC] = {"malloc", FAMILY_BLOCK, OWNED | RUNS_EARLY | MAKES_RECORDS,
    .operands = {NAME, SIZE, NEEDS("tag", TAG), SITE, FAILS}, NAME_BLOCK},
  [VERB_REALLOC] = {"realloc", FAMILY_BLOCK, OWNED | GIVES_UP_BLOCK | RUNS_EARLY | MAKES_RECORDS,
    .operands = {NEEDS("BLOCK", POINTER), SIZE, TAKES("tag", TAG), TAKES("old", NEW_MARK), SITE,
                 FAILS},
    NAME_BLOCK, .problem = realloc_problem},
  [VERB_FREE] = {"free", FAMILY_BLOCK, OWNED | GIVES_UP_BLOCK | ENDS_OBJECT | RUNS_EARLY,
    .operands = {NEEDS("BLOCK", POINTER), FAILS}},
  [VERB_ZERO_FILL] = {"zero-fill", FAMILY_BLOCK, NOT_FUZZED,
    .operands = {NEEDS("STATE", CHOICE)}, CHOICES("off", "on")},
  [VERB_LIMIT] = {"limit", FAMILY_BLOCK,
    .operands = {NEEDS("TAG", TAG_OR_TOTAL), SIZE, TAKES("mode", CHOICE), FAILS},
    CHOICES("fail", "fatal")},
  [VERB_START_TRACKING] = {"start-tracking", FAMILY_BLOCK, NOT_FUZZED, .problem = start_problem},

  [VERB_ARENA] = {"arena", FAMILY_ARENA, OWNED | MAKES_RECORDS,
    .operands = {NAME, NEEDS("tag", TAG), TAKES("size", BYTES), TAKES("storage", CHOICE), SITE,
                 FAILS},
    NAME_ARENA, CHOICES("heap", "caller")},
  [VERB_ARENA_ALLOC] = {"arena-alloc", FAMILY_ARENA, OWNED | MAKES_RECORDS,
    .operands = {ARENA, SIZE, SITE, FAILS}, NAME_ARENA},
  [VERB_ARENA_MARK] = {"arena-mark", FAMILY_ARENA, OWNED,
    .operands = {ARENA, NEEDS("NAME", NEW_MARK)}, NAME_ARENA},
  [VERB_ARENA_ROLLBACK] = {"arena-rollback", FAMILY_ARENA, OWNED,
    .operands = {ARENA, NEEDS("MARK", MARK), FAILS}, NAME_ARENA},
  [VERB_ARENA_DESTROY] = {"arena-destroy", FAMILY_ARENA, OWNED | ENDS_OBJECT,
    .operands = {ARENA}, NAME_ARENA},
  [VERB_ARENA_ADJUST] = {"arena-adjust", FAMILY_ARENA, NOT_FUZZED,
    .operands = {NEEDS("TAG", TAG), TAKES_FIELD("size", CHANGE, arena_change.bytes),
                 TAKES_FIELD("count", CHANGE, arena_change.count), FAILS}},
  [VERB_POOL_CLEAN] = {"pool-clean", FAMILY_ARENA, .flags = RUNS_TOGETHER},

  [VERB_CLASSES] = {"classes", FAMILY_RUNTIME,
    .operands = {NEEDS_FIELD("N", NUMBER, classes.instances),
                 TAKES_FIELD("arrays", NUMBER, classes.arrays)}},
  [VERB_METASPACE] = {"metaspace", FAMILY_RUNTIME,
    .operands = {NEEDS("SPACE", CHOICE), NEEDS_FIELD("reserved", NUMBER, metaspace.reserved),
                 NEEDS_FIELD("committed", NUMBER, metaspace.committed),
                 NEEDS_FIELD("used", NUMBER, metaspace.used),
                 TAKES_FIELD("free", NUMBER, metaspace.free)},
    CHOICES("metadata", "class"), .problem = metaspace_problem},
  [VERB_READONLY] = {"readonly", FAMILY_RUNTIME,
    .operands = {SIZE}},

  [VERB_VALIDATE] = {"validate", FAMILY_QUERY, CHECKS | TESTS_LIBNMT | NOT_FUZZED,
    .operands = {FAILS}},
  [VERB_BASELINE] = {"baseline", FAMILY_QUERY, IS_COMMAND | RUNS_TOGETHER | MAKES_RECORDS,
    .operands = {FAILS}},
  [VERB_REPORT] = {"report", FAMILY_QUERY, IS_COMMAND | PRINTS | RUNS_TOGETHER | MAKES_RECORDS,
    .operands = {TAKES("KIND", CHOICE), TAKES("scale", SCALE),
                 TAKES_FIELD("as", PROFILE, formats.as),
                 TAKES_FIELD("reread", PROFILE, formats.reread), FAILS},
    CHOICES("summary", "detail", "summary.diff", "detail.diff", "exit", "statistics", "hs-err",
            "system-map", "usage", "messages"),
    .problem = report_problem},
  [VERB_PP] = {"pp", FAMILY_QUERY, PRINTS | RUNS_TOGETHER,
    .operands = {NEEDS("WHERE", POINTER), FAILS}},
  [VERB_EXPLAIN] = {"explain", FAMILY_QUERY, PRINTS | NOT_FUZZED, .problem = explain_problem},

  [VERB_JAVA] = {"java", FAMILY_LIVE,
    .operands = {TAKES("launcher", CHOICE), TAKES("OPTION...", WORDS)},
    CHOICES("java", "jni", "javac", "jar", "jfr")},
  [VERB_JCMD] = {"jcmd", FAMILY_LIVE, PRINTS,
    .operands = {NEEDS("WORD...", WORDS)}},
  [VERB_WORK] = {"work", FAMILY_LIVE,
    .operands = {NEEDS("KIND", CHOICE), NEEDS("AMOUNT", BYTES)},
    CHOICES("threads", "attached-threads", "classes", "compiled-methods", "heap", "buffers")},
  [VERB_EXIT] = {"exit", FAMILY_LIVE, PRINTS | CHECKS,
    .operands = {TAKES_FIELD("STATUS", NUMBER, expected)}},

  [VERB_WRITE] = {"write", FAMILY_PLAYER, COUNTS_FROM_ONE | RUNS_EARLY,
    .operands = {BYTES_IN_BLOCK}, .problem = byte_run_problem},
  [VERB_FAIL_ALLOC] = {"fail-alloc", FAMILY_PLAYER, COUNTS_FROM_ONE | RUNS_EARLY,
    .operands = {TAKES_FIELD("N", NUMBER, nth)}, .problem = fail_alloc_problem},
  [VERB_FAIL_RECORDS] = {"fail-records", FAMILY_PLAYER, .flags = CHECKS},
  [VERB_EXPECT] = {"expect", FAMILY_PLAYER, CHECKS | RUNS_LIVE,
    .operands = {NEEDS("TAG.KIND.FIELD", FIGURE), NEEDS("OP", COMPARISON),
                 NEEDS_FIELD("VALUE", NUMBER, expected), SITE},
    .problem = expect_problem},
  [VERB_EXPECT_BYTES] = {"expect-bytes", FAMILY_PLAYER, CHECKS | COUNTS_FROM_ONE | RUNS_EARLY,
    .operands = {BYTES_IN_BLOCK}, .problem = byte_run_problem},
  [VERB_EXPECT_DAMAGE] = {"expect-damage", FAMILY_PLAYER, CHECKS,
    .operands = {NEEDS("WHERE", IN_BLOCK), SITE}},
  [VERB_EXPECT_LINE] = {"expect-line", FAMILY_PLAYER, CHECKS_A_LINE,
    .operands = {NEEDS("TEXT", TEXT)}, .problem = line_check_problem},
  [VERB_EXPECT_NO_LINE] = {"expect-no-line", FAMILY_PLAYER, CHECKS_A_LINE,
    .operands = {NEEDS("TEXT", TEXT)}, .problem = line_check_problem},
  [VERB_EXPECT_REGION] = {"expect-region", FAMILY_PLAYER, CHECKS,
    .operands = {WHERE, SIZE}},

  [VERB_REPEAT] = {"repeat", FAMILY_LOOP, RUNS_TOGETHER | RUNS_LIVE | RUNS_EARLY,
    .operands = {ROUNDS}},
  [VERB_TOGETHER] = {"together", FAMILY_LOOP,
    .operands = {ROUNDS, TAKES_FIELD("seed", NUMBER, loop.seed)}, .problem = together_problem},
  [VERB_END] = {"end", FAMILY_LOOP, .flags = RUNS_TOGETHER | RUNS_LIVE | RUNS_EARLY},
};
// clang-format on
REQUIRE_ROWS(verbs, true, verbs[op->verb].word)

static bool lacks_rows;

void note_missing_row(const struct op *op, const char *table, const char *file) {
  const char *word = verbs[op->verb].word;
  fprintf(stderr, "%s: the table '%s' has no row for verb %u, '%s'\n", file, table, op->verb,
          word ? word : "?");
  lacks_rows = true;
}

__attribute__((constructor(102))) static void end_if_rows_are_missing(void) {
  if (lacks_rows) abort();
}

const char *const comparison_signs[] = {"==", "!=", "<=", ">=", "<", ">", NULL};

bool op_is_hotspots_own(const struct op *op) {
  if (op->verb != VERB_REPORT) return false;
  switch ((enum report_choice)op->choice) {
  case REPORT_SUMMARY:
  case REPORT_DETAIL:
  case REPORT_SUMMARY_DIFF:
  case REPORT_DETAIL_DIFF:
  case REPORT_AT_EXIT: break;
  case REPORT_STATISTICS:
  case REPORT_HS_ERR:
  case REPORT_SYSTEM_MAP:
  case REPORT_USAGE:
  case REPORT_MESSAGES: return true;
  }
  return false;
}

bool op_prints(const struct op *op) {
  return op_has_flag(op, PRINTS) && !op->fails && !op->depends_on_timing &&
         !op_is_hotspots_own(op) && op_family(op) != FAMILY_LIVE;
}

const char *op_figure_name(const struct op *op) {
  return op->figure == FIGURE_OVERHEAD ? "malloc.overhead" : nmt_figure_name(op->figure);
}

char *verb_usage(const struct verb_syntax *verb) {
  GString *usage = g_string_new(verb->word);
  for (const struct operand *operand = verb->operands; operand->label; operand++)
    g_string_append_printf(usage, operand->optional ? " [%s%s]" : " %s%s", operand->label,
                           is_key(operand) ? "=" : "");
  return g_string_free(usage, FALSE);
}

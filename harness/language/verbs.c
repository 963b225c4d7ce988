#include "language/verbs.h"

// clang-format off
#define NEEDS(label, type) {label, OPERAND_##type, false}
#define TAKES(label, type) {label, OPERAND_##type, true}
#define CHOICES(...) .choices = (const char *const[]){__VA_ARGS__, NULL}
#define NAME NEEDS("NAME", NEW_NAME)
#define WHERE NEEDS("WHERE", ADDRESS)
#define SIZE NEEDS("SIZE", BYTES)
#define SITE TAKES("site", SITE)
#define FAILS TAKES("fails", FAILS)

const struct verb_syntax verbs[VERB_COUNT] = {
  [VERB_RESERVE] = {"reserve", .operands = {NAME, SIZE, TAKES("tag", TAG), TAKES("at", ADDRESS), TAKES("align", EXTRA), SITE, FAILS}},
  [VERB_COMMIT] = {"commit", .operands = {WHERE, SIZE, SITE, FAILS}},
  [VERB_UNCOMMIT] = {"uncommit", .operands = {WHERE, SIZE, FAILS}},
  [VERB_RELEASE] = {"release", .operands = {WHERE, TAKES("SIZE", BYTES), FAILS}},
  [VERB_RETAG] = {"retag", .operands = {WHERE, SIZE, NEEDS("TAG", TAG), FAILS}},
  [VERB_SPLIT] = {"split", .operands = {WHERE, SIZE, NEEDS("OFFSET", EXTRA), NEEDS("TAG", TAG), NEEDS("TAG", HIGH_TAG), FAILS}},
  [VERB_THREAD_START] = {"thread-start", .operands = {NAME, SIZE, TAKES("at", ADDRESS), SITE, FAILS}},
  [VERB_THREAD_END] = {"thread-end", .operands = {WHERE, TAKES("SIZE", BYTES), FAILS}},

  [VERB_FILE] = {"file", {NAME, TAKES("title", TEXT), FAILS}, .names = NAME_FILE},
  [VERB_FILE_ALLOC] = {"file-alloc", {NEEDS("FILE", OBJECT), NEEDS("OFFSET", OFFSET), SIZE, NEEDS("tag", TAG), SITE, FAILS}, .names = NAME_FILE},
  [VERB_FILE_FREE] = {"file-free", {NEEDS("FILE", OBJECT), NEEDS("OFFSET", OFFSET), SIZE, FAILS}, .names = NAME_FILE},

  [VERB_MALLOC] = {"malloc", {NAME, SIZE, NEEDS("tag", TAG), SITE, FAILS}, .names = NAME_BLOCK},
  [VERB_REALLOC] = {"realloc", {NEEDS("BLOCK", POINTER), SIZE, TAKES("tag", TAG), TAKES("old", NEW_MARK), SITE, FAILS}, .names = NAME_BLOCK},
  [VERB_FREE] = {"free", .operands = {NEEDS("BLOCK", POINTER), FAILS}},
  [VERB_ZERO_FILL] = {"zero-fill", {NEEDS("STATE", CHOICE)}, CHOICES("off", "on")},
  [VERB_LIMIT] = {"limit", {NEEDS("TAG", TAG_OR_TOTAL), SIZE, TAKES("mode", CHOICE), FAILS}, CHOICES("fail", "fatal")},

  [VERB_ARENA] = {"arena", {NAME, NEEDS("tag", TAG), TAKES("size", BYTES), TAKES("storage", CHOICE), SITE, FAILS}, NAME_ARENA, CHOICES("heap", "caller")},
  [VERB_ARENA_ALLOC] = {"arena-alloc", {NEEDS("ARENA", OBJECT), SIZE, SITE, FAILS}, .names = NAME_ARENA},
  [VERB_ARENA_MARK] = {"arena-mark", {NEEDS("ARENA", OBJECT), NEEDS("NAME", NEW_MARK)}, .names = NAME_ARENA},
  [VERB_ARENA_ROLLBACK] = {"arena-rollback", {NEEDS("ARENA", OBJECT), NEEDS("MARK", MARK), FAILS}, .names = NAME_ARENA},
  [VERB_ARENA_DESTROY] = {"arena-destroy", {NEEDS("ARENA", OBJECT)}, .names = NAME_ARENA},
  [VERB_POOL_CLEAN] = {.word = "pool-clean"},

  [VERB_CLASSES] = {"classes", .operands = {NEEDS("N", BYTES), TAKES("arrays", EXTRA)}},
  [VERB_METASPACE] = {"metaspace", {NEEDS("SPACE", CHOICE), NEEDS("reserved", OFFSET), NEEDS("committed", BYTES), NEEDS("used", EXTRA), TAKES("free", SECOND_EXTRA)}, CHOICES("metadata", "class")},
  [VERB_READONLY] = {"readonly", .operands = {SIZE}},

  [VERB_VALIDATE] = {"validate", .operands = {FAILS}},
  [VERB_BASELINE] = {"baseline", .operands = {FAILS}},
  [VERB_REPORT] = {"report", {TAKES("KIND", CHOICE), TAKES("scale", SCALE), TAKES("as", PROFILE), TAKES("reread", SECOND_PROFILE), FAILS}, CHOICES("summary", "detail", "summary.diff", "detail.diff", "exit")},
  [VERB_PP] = {"pp", .operands = {NEEDS("WHERE", POINTER), FAILS}},
  [VERB_EXPLAIN] = {.word = "explain"},

  [VERB_WRITE] = {"write", .operands = {NEEDS("WHERE", IN_BLOCK), NEEDS("BYTE", EXTRA), TAKES("count", BYTES)}},
  [VERB_FAIL_ALLOC] = {"fail-alloc", .operands = {TAKES("N", BYTES)}},
  [VERB_EXPECT] = {"expect", .operands = {NEEDS("TAG.KIND.FIELD", FIGURE), NEEDS("OP", COMPARISON), NEEDS("VALUE", BYTES), SITE}},
  [VERB_EXPECT_BYTES] = {"expect-bytes", .operands = {NEEDS("WHERE", IN_BLOCK), NEEDS("BYTE", EXTRA), TAKES("count", BYTES)}},
  [VERB_EXPECT_DAMAGE] = {"expect-damage", .operands = {NEEDS("WHERE", IN_BLOCK), SITE}},
  [VERB_REPEAT] = {"repeat", .operands = {NEEDS("N", BYTES), TAKES("step", EXTRA)}},
  [VERB_END] = {.word = "end"},
};
// clang-format on

const char *const comparison_signs[] = {"==", "!=", "<=", ">=", "<", ">", NULL};

char *verb_usage(const struct verb_syntax *verb) {
  GString *usage = g_string_new(verb->word);
  for (const struct operand *operand = verb->operands; operand->label; operand++)
    g_string_append_printf(usage, operand->optional ? " [%s%s]" : " %s%s", operand->label,
                           is_key(operand) ? "=" : "");
  return g_string_free(usage, FALSE);
}

#include "language/live.h"

#include "language/parser.h"

enum { HIGHEST_STATUS = 255 };

/* The end of the word that starts here. As in a shell, a quote or a # may stand anywhere in it.
 * NULL if a quote is not closed. */
static const char *end_of_word(const char *at) {
  for (; !is_blank(*at) && !ends_line(*at); at++) {
    if (*at != '"') continue;
    at += 1 + strcspn(at + 1, "\"\n");
    if (*at != '"') return NULL;
  }
  return at;
}

bool parse_words(struct parser *parser, struct op *op) {
  struct scanner *scanner = &parser->scanner;
  g_autoptr(GString) words = g_string_new(NULL);
  while (!scan_at_end(scanner)) {
    const char *end = end_of_word(scanner->at);
    if (!end) return scan_fail(scanner, scanner->at, "a quote in this word is not closed");
    if (words->len > 0) g_string_append_c(words, ' ');
    g_string_append_len(words, scanner->at, end - scanner->at);
    /* A JVM drops a longer command without a reply. */
    if (op->verb == VERB_JCMD ? words->len > LONGEST_WORD_BYTES
                              : end - scanner->at > LONGEST_WORD_BYTES)
      return scan_fail(scanner, scanner->at, "a %s may have at most %d bytes",
                       op->verb == VERB_JCMD ? "command" : "word", LONGEST_WORD_BYTES);
    scanner->at = end;
  }
  op->text = add_text(parser->scenario, words->str);
  return true;
}

GStrv java_options(const struct scenario *scenario, const struct op *java) {
  g_autoptr(GStrvBuilder) options = g_strv_builder_new();
  g_autoptr(GString) word = g_string_new(NULL);
  for (const char *at = op_text(scenario, java); at && *at; at += *at == ' ') {
    g_string_truncate(word, 0);
    for (const char *end = end_of_word(at); at < end; at++)
      if (*at != '"') g_string_append_c(word, *at);
    g_strv_builder_add(options, word->str);
  }
  return g_strv_builder_end(options);
}

/* The last one counts. NULL if there is none. */
static char *level_in_options(const struct scenario *scenario, const struct op *java) {
  const char *prefix = java_runs_workload(java) ? TRACKING_OPTION : "-J" TRACKING_OPTION;
  const char *level = NULL;
  g_auto(GStrv) options = java_options(scenario, java);
  for (char **option = options; *option; option++)
    if (g_str_has_prefix(*option, prefix)) level = *option + strlen(prefix);
  return g_strdup(level);
}

bool java_sets_level(const struct scenario *scenario, const struct op *java) {
  g_autofree char *level = level_in_options(scenario, java);
  return level != NULL;
}

bool java_is_untracked(const struct scenario *scenario, const struct op *java) {
  g_autofree char *level = level_in_options(scenario, java);
  return level ? g_str_equal(level, "off") : scenario->level == NMT_LEVEL_OFF;
}

static const char *order_problem(const struct parser *parser, const struct op *op) {
  if ((op->verb == VERB_JAVA || op->verb == VERB_EXIT) && parser->depth > 0)
    return "a JVM cannot start or exit in a repeat";
  if (op->verb == VERB_JAVA)
    return parser->jvm != NO_JVM ? "a JVM is still running; put an 'exit' first" : NULL;
  if (op_family(op) != FAMILY_LIVE && op->verb != VERB_EXPECT) return NULL;
  if (parser->jvm == NO_JVM) return "no JVM is running here; start one with a 'java' line";
  if (op->verb == VERB_EXIT) return op->expected > HIGHEST_STATUS ? "STATUS is at most 255" : NULL;
  if (parser->jvm == JVM_OF_A_TOOL)
    return "this launcher ends by itself, so only 'exit' can follow";
  return op->verb == VERB_WORK && op->bytes > INT64_MAX / 2 ? "no JVM can hold this much" : NULL;
}

const char *live_problem(const struct parser *parser, const struct op *op) {
  const struct scenario *scenario = parser->scenario;
  if (op->verb == VERB_JAVA && !scenario->is_live && scenario->ops->len > 0)
    return "a live scenario starts with its 'java' line, as the lines above mean nothing in a JVM";
  if (!scenario->is_live) return op_family(op) == FAMILY_LIVE ? order_problem(parser, op) : NULL;
  if (op_has_flag(op, IS_COMMAND))
    return "a live JVM takes this through its own parser: write 'jcmd VM.native_memory ...'";
  if (op_family(op) != FAMILY_LIVE && !op_has_flag(op, RUNS_LIVE))
    return "this means nothing in a live scenario, where only the JVM calls its tracker";
  if (op_has_flag(op, LOOKS_AT_TEXT) && parser->output == NO_OUTPUT)
    return "this JVM has printed nothing to look in; put a 'jcmd' first, or an 'exit' for its own "
           "output";
  if (op->verb == VERB_REPEAT && (op->loop.step || op->loop.site_step))
    return "a live scenario has no addresses for a step to move";
  return order_problem(parser, op);
}

void follow_live_jvm(struct parser *parser, const struct op *op) {
  if (op->verb == VERB_EXIT) parser->jvm = NO_JVM;
  if (op->verb != VERB_JAVA) return;
  parser->jvm = java_runs_workload(op) ? JVM_WITH_WORKLOAD : JVM_OF_A_TOOL;
  parser->scenario->is_live = parser->scenario->is_hotspot_only = true;
  parser->output = NO_OUTPUT;
  parser->has_check = true; /* the JVM must start, and keep the laws */
}

static bool names_each_frame(const struct scenario *scenario, const struct op *op) {
  const nmt_stack *site = &g_array_index(scenario->sites, nmt_stack, op->site);
  for (size_t i = 0; i < NMT_STACK_DEPTH && site->frames[i]; i++)
    if (!scenario_frame(scenario, site->frames[i])) return false;
  return true;
}

const char *whole_live_problem(const struct scenario *scenario, const struct op *op) {
  if (op == scenario_op(scenario, 0) && (scenario->thread_per_step || scenario->raw_counts ||
                                         scenario->tests_libnmt || scenario->fails_every_record))
    return "a live scenario has no thread-per-step or raw-counts, and no line that tests libnmt";
  if (op->verb == VERB_EXPECT && !names_each_frame(scenario, op))
    return "a live JVM's addresses change from run to run; name the site's functions";
  return NULL;
}

/* Verdicts as JUnit XML, which CI servers read. */
#include "golden/verdict.h"

enum result { RESULT_PASS, RESULT_FAILURE, RESULT_ERROR, RESULT_SKIP, RESULT_COUNT };

struct test_case {
  const char *side, *name;
  double seconds;
  enum result result;
  const char *type, *message, *details;
};

struct test_suite {
  GString *cases;
  size_t counts[RESULT_COUNT], total;
  double seconds;
};

/* XML has no way to write most control characters, and a terminal's colours are of no use in it. */
static char *escaped(const char *text) {
  g_autoptr(GString) plain = g_string_new(NULL);
  g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
  for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
    size_t colour = g_str_has_prefix(at, "\033[") ? 2 + strspn(at + 2, G_CSET_DIGITS) : 0;
    gunichar letter = g_utf8_get_char(at);
    bool is_allowed = letter < ' ' ? letter == '\n' || letter == '\t' : (letter | 1) != 0xffff;
    if (colour > 0 && at[colour] == 'm')
      at += colour;
    else
      g_string_append_unichar(plain, is_allowed ? letter : 0xfffd);
  }
  return g_markup_escape_text(plain->str, -1);
}

static void add_case(struct test_suite *suite, const struct test_case *test) {
  static const char *const elements[RESULT_COUNT] = {NULL, "failure", "error", "skipped"};
  g_autofree char *side = escaped(test->side), *name = escaped(test->name);
  g_autofree char *message = escaped(test->message), *details = escaped(test->details);
  g_string_append_printf(suite->cases, "<testcase classname=\"%s\" name=\"%s\" time=\"%.3f\">",
                         side, name, test->seconds);
  if (test->result != RESULT_PASS)
    g_string_append_printf(suite->cases, "<%s type=\"%s\" message=\"%s\">%s</%s>",
                           elements[test->result], test->type, message, details,
                           elements[test->result]);
  g_string_append(suite->cases, "</testcase>\n");
  suite->counts[test->result]++;
  suite->total++;
  suite->seconds += test->seconds;
}

static void add_verdict(struct test_suite *suite, const struct verdict *verdict) {
  static const char *const types[JUDGEMENT_COUNT] = {"pass", "fail", "skip", "xfail", "crash"};
  static const char *const leads[JUDGEMENT_COUNT] = {"", "", "", "xfail: ", "as stored: "};
  g_autoptr(GString) details = g_string_new(NULL);
  append_verdict_details(details, verdict, true);
  g_autofree char *reason = verdict_reason(verdict);
  g_autofree char *message = g_strconcat(leads[verdict->judgement], reason, NULL);
  enum result failure = verdict->bad_input ? RESULT_ERROR : RESULT_FAILURE;
  add_case(suite,
           &(struct test_case){verdict_side(verdict), verdict->scenario->path, verdict->seconds,
                               verdict->judgement == PASSED   ? RESULT_PASS
                               : verdict->judgement == FAILED ? failure
                                                              : RESULT_SKIP,
                               types[verdict->judgement], message, details->str});
}

GString *junit_text(const GArray *verdicts, const GPtrArray *orphans) {
  g_autoptr(GString) cases = g_string_new(NULL);
  struct test_suite suite = {.cases = cases};
  for (guint i = 0; verdicts && i < verdicts->len; i++)
    add_verdict(&suite, &g_array_index(verdicts, struct verdict, i));
  for (guint i = 0; orphans && i < orphans->len; i++) {
    const char *message = orphans->pdata[i];
    g_autofree char *path = g_strndup(message, (gsize)(strstr(message, ": orphaned ") - message));
    add_case(&suite,
             &(struct test_case){"orphans", path, 0, RESULT_FAILURE, "orphan", message, NULL});
  }
  if (suite.total == 0)
    add_case(&suite, &(struct test_case){"scn", "run", 0, RESULT_ERROR, "usage",
                                         "nothing ran; the log has the cause", NULL});
  GString *text = g_string_new("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
  g_string_append_printf(text,
                         "<testsuite name=\"scn\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" "
                         "skipped=\"%zu\" time=\"%.3f\">\n%s</testsuite>\n</testsuites>\n",
                         suite.total, suite.counts[RESULT_FAILURE], suite.counts[RESULT_ERROR],
                         suite.counts[RESULT_SKIP], suite.seconds, cases->str);
  return text;
}

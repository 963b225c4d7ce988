/* Lines that describe the whole scenario and run nothing. */
#include "language/parser.h"

const char *const level_names[] = {"off", "summary", "detail", NULL};

bool only_once(struct parser *parser, bool *seen) {
  if (*seen)
    return scan_fail(&parser->scanner, parser->verb_start, "a scenario has one '%s' line at most",
                     parser->scanner.word);
  *seen = true;
  return true;
}

static bool parse_level(struct parser *parser) {
  uint8_t level = 0;
  if (!only_once(parser, &parser->has_level) ||
      !scan_choice(&parser->scanner, "level", level_names, &level))
    return false;
  parser->scenario->level = level;
  return true;
}

static bool parse_profiles(struct parser *parser) {
  /* Stored scenarios have goldens for what `all` meant in release 1.0, so it never grows. */
  uint32_t all = profiles_between(0, profile_index(nmt_profile_find("jdk25")));
  return only_once(parser, &parser->has_profiles) &&
         parse_profile_set(&parser->scanner, all, &parser->scenario->profiles);
}

/* A release has a skip, or else at most one of each kind of xfail. */
static bool parse_reasons(struct parser *parser, char **reasons) {
  const struct scenario *scenario = parser->scenario;
  uint32_t set = 0;
  if (!parse_profile_set(&parser->scanner, UINT32_MAX, &set) ||
      !scan_word(&parser->scanner, "a reason in double quotes", ""))
    return false;
  for (size_t i = 0; nmt_profile_at(i); i++) {
    if (!(set >> i & 1)) continue;
    bool has_xfail = scenario->xfail_reasons[i] || scenario->debug_xfail_reasons[i];
    if (reasons[i] || scenario->skip_reasons[i] || (reasons == scenario->skip_reasons && has_xfail))
      return scan_fail(&parser->scanner, parser->verb_start, "%s already has a skip or an xfail",
                       nmt_profile_name(nmt_profile_at(i)));
    reasons[i] = g_strdup(parser->scanner.word);
  }
  return true;
}

static bool parse_skip(struct parser *parser) {
  return parse_reasons(parser, parser->scenario->skip_reasons);
}
static bool parse_xfail(struct parser *parser) {
  return parse_reasons(parser, parser->scenario->xfail_reasons);
}
static bool parse_debug_xfail(struct parser *parser) {
  return parse_reasons(parser, parser->scenario->debug_xfail_reasons);
}
static bool parse_hotspot_only(struct parser *parser) {
  parser->scenario->is_hotspot_only = true;
  return only_once(parser, &parser->has_hotspot_only);
}
static bool parse_thread_per_step(struct parser *parser) {
  return only_once(parser, &parser->scenario->thread_per_step);
}
static bool parse_raw_counts(struct parser *parser) {
  return only_once(parser, &parser->scenario->raw_counts);
}
static bool parse_fail_every_record(struct parser *parser) {
  return only_once(parser, &parser->scenario->fails_every_record);
}

static const struct directive {
  const char *word;
  bool (*parse)(struct parser *parser);
} directives[] = {
    {"level", parse_level},
    {"profiles", parse_profiles},
    {"skip", parse_skip},
    {"xfail", parse_xfail},
    {"xfail-debug", parse_debug_xfail},
    {"hotspot-only", parse_hotspot_only},
    {"site", parse_site_definition},
    {"tag", parse_tag_declaration},
    {"thread-per-step", parse_thread_per_step},
    {"raw-counts", parse_raw_counts},
    {"fail-every-record", parse_fail_every_record},
    {"record-limit", parse_record_limit},
    {"embed", parse_embed},
};

const struct directive *scanned_directive(const struct scanner *scanner) {
  for (size_t i = 0; i < G_N_ELEMENTS(directives); i++)
    if (scanned_is(scanner, directives[i].word)) return &directives[i];
  return NULL;
}

bool parse_directive(struct parser *parser, const struct directive *directive) {
  struct scanner *scanner = &parser->scanner;
  return directive->parse(parser) &&
         (scan_at_end(scanner) ||
          scan_fail(scanner, scanner->at, "too many operands for '%s'", directive->word));
}

void suggest_directives(struct suggestion *suggestion) {
  for (size_t i = 0; i < G_N_ELEMENTS(directives); i++)
    suggestion_consider(suggestion, directives[i].word);
}

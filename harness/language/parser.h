/* The parser's state, shared by its parts. A function that returns false has set the error,
 * unless an earlier mistake is to blame. */
#ifndef SCN_LANGUAGE_PARSER_H
#define SCN_LANGUAGE_PARSER_H

#include "language/scanner.h"
#include "language/verbs.h"

struct name {
  enum name_kind kind;
  uint32_t line;
  uint32_t object;
  uint32_t text;        /* of a region: this name, in the scenario's texts */
  int64_t live_count;   /* blocks or arenas that it holds */
  uint64_t address;     /* of a region */
  uint64_t stack_bytes; /* that its thread-start gave, or 0 */
  uint64_t room;        /* from there to the next address that is handed out */
};

struct open_repeat {
  size_t op;
  uint64_t times; /* that a line in it runs, counting the repeats around it */
  uint64_t span;  /* the furthest that they all shift an address */
};

enum output { NO_OUTPUT, REFUSED_OUTPUT, SOME_OUTPUT };

struct parser {
  struct scanner scanner;
  struct scenario *scenario;
  GHashTable *names;  /* to struct name */
  GHashTable *sites;  /* to an index in scenario->sites */
  GHashTable *frames; /* to an address */
  GHashTable
      *unmade_sites; /* from the index of a site that only expects name, to a scanner there */
  uint64_t next_region_address;
  struct open_repeat repeats[DEEPEST_REPEAT + 1]; /* the first stands for the file itself */
  size_t depth, operation_lines;
  bool has_level, has_profiles, has_embed, has_check, has_refusal, has_threads;
  enum output output, output_before_together; /* what a check of lines would look at */
  bool has_hotspot_only;
  enum { NO_JVM, JVM_WITH_WORKLOAD, JVM_OF_A_TOOL } jvm; /* that is running here */
  bool is_in_together;
  uint32_t objects_before_together;
  uint32_t shared_release; /* the first op in which threads release one range, plus 1 */

  GPtrArray *mistakes;   /* their messages */
  GHashTable *doubtful;  /* the words of the lines that have one */
  bool is_nesting_known; /* none of those lines may open or close a block */
  bool gives_up;

  /* Of the current line. */
  const char *verb_start;
  GString *new_name;
  const char *new_name_start;
  struct name *used_name;
  GString *pointer_text; /* a WHERE in the one spelling that transcripts use */
};

/* directives.c */
/* Fails if `seen` is set, and sets it. */
bool only_once(struct parser *parser, bool *seen);
/* NULL if the scanner's word is no directive. */
const struct directive *scanned_directive(const struct scanner *scanner);
bool parse_directive(struct parser *parser, const struct directive *directive);
void suggest_directives(struct suggestion *suggestion);

/* profile_sets.c */
/* A set has a bit for each index of nmt_profile_at. */
uint32_t profiles_between(size_t first, size_t last);
/* Reads up to the end of the line or a quote. `all` is what that word stands for. */
bool parse_profile_set(struct scanner *scanner, uint32_t all, uint32_t *set);

/* tags.c */
bool parse_tag(struct parser *parser, bool may_be_total, int8_t *result);
bool parse_tag_declaration(struct parser *parser);

/* op_rules.c */
/* What is wrong with an op whose operands are each well-formed, where it stands; or NULL. */
const char *op_problem(const struct parser *parser, const struct op *op);
/* Likewise, for the op that follows it, which is NULL at the end of the file. */
const char *successor_problem(const struct op *op, const struct op *next);

/* together_rules.c */
#define SHARED_RANGE                                                                               \
  "two threads would do this to one range; give 'together' a step= that keeps them apart"
const char *problem_in_together(const struct parser *parser, const struct op *op);
bool threads_share_range(const struct parser *parser, const struct op *op);
/* Once all lines are read. */
const char *limit_problem(const struct scenario *scenario, const struct op *together);

/* live.c */
/* Reads the rest of the line into the op's text, with one blank between words. */
bool parse_words(struct parser *parser, struct op *op);
/* Why the op cannot follow the lines so far, if it or they are live; or NULL. */
const char *live_problem(const struct parser *parser, const struct op *op);
/* After each line, even one with a mistake: notes a JVM's start or end. */
void follow_live_jvm(struct parser *parser, const struct op *op);
/* For an op of a live scenario, once all lines are read. */
const char *whole_live_problem(const struct scenario *scenario, const struct op *op);

/* mistakes.c */
/* Keeps the error that is set, if one is, and clears it. */
void keep_mistake(struct parser *parser);
/* Likewise, for a line that failed. Later lines are not blamed for what it would have done. */
void pass_over_line(struct parser *parser);
/* Whether a line with a mistake has this word. A failure that it causes then sets no error. */
bool is_doubtful(const struct parser *parser, const char *word);
/* Sets one error that has them all, if there are any. */
bool has_no_mistakes(const struct parser *parser, GError **error);

/* embedding.c */
bool parse_embed(struct parser *parser);
bool parse_record_limit(struct parser *parser);
/* Why the scenario's `embed` line rules the op out, or NULL. */
const char *embedding_problem(const struct scenario *scenario, const struct op *op);

/* operands.c */
bool parse_operands(struct parser *parser, struct op *op);
uint32_t add_text(struct scenario *scenario, const char *text);

/* names.c */
bool parse_used_name(struct parser *parser, const char *what, unsigned kinds, struct name **name);
/* Once the line is parsed: binds the name that it introduces, and counts what it ends. */
bool bind_names(struct parser *parser, struct op *op);

/* sites.c */
bool parse_site_definition(struct parser *parser);
bool parse_site_use(struct parser *parser, struct op *op);
/* At the end: a misspelt site has only zeros, so an expect on it could pass by mistake. */
void check_expected_sites(struct parser *parser);

#endif

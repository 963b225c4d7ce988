/* As docs/format-changes.md describes it. */
#include "compare/changes.h"
#include "compare/print.h"

#include <jansson.h>

enum { FORMAT_VERSION = 1 };

/* A path or a library's message need not be UTF-8. */
static json_t *text_json(const char *text) {
  g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
  return valid ? json_string(valid) : json_null();
}

static json_t *sides_json(const char *old, const char *new) {
  return json_pack("{soso}", "from", text_json(old), "to", text_json(new));
}

static json_t *terms_json(const struct changes *changes, enum term_kind kind) {
  g_autoptr(GArray) terms = list_terms(changes, kind);
  json_t *list = json_array();
  for (guint i = 0; i < terms->len; i++) {
    const struct term *term = &g_array_index(terms, struct term, i);
    json_array_append_new(list, sides_json(term->names[SIDE_OLD], term->names[SIDE_NEW]));
  }
  return list;
}

static json_t *group_json(const struct change_group *group) {
  json_t *scenarios = json_array();
  for (guint i = 0; i < group->transcripts->len; i++)
    json_array_append_new(
        scenarios,
        text_json(((const struct changed_transcript *)group->transcripts->pdata[i])->name));
  return json_pack("{sssbsosIsoso}", "kind", change_kinds[group->kind].id, "format_only",
                   !change_kinds[group->kind].refusal, "title", text_json(group->title->str),
                   "count", (json_int_t)group->count, "example",
                   sides_json(group->example.text[SIDE_OLD], group->example.text[SIDE_NEW]),
                   "scenarios", scenarios);
}

static json_t *omissions_json(const GPtrArray *omissions) {
  json_t *list = json_array();
  for (guint i = 0; i < omissions->len; i++)
    json_array_append_new(list, text_json(omissions->pdata[i]));
  return list;
}

void print_changes_as_json(const struct changes *changes, const char *const names[SIDES]) {
  json_t *groups = json_array();
  for (guint i = 0; i < changes->groups->len; i++)
    json_array_append_new(groups, group_json(changes->groups->pdata[i]));
  json_t *document = json_pack(
      "{sisososIsososososo}", "version", FORMAT_VERSION, "from", text_json(names[SIDE_OLD]), "to",
      text_json(names[SIDE_NEW]), "compared", (json_int_t)changes->compared, "categories",
      terms_json(changes, TERM_CATEGORY), "keywords", terms_json(changes, TERM_KEYWORD), "changes",
      groups, "skipped", omissions_json(changes->omissions[OMITTED_WHOLLY]), "in_part",
      omissions_json(changes->omissions[OMITTED_IN_PART]));
  json_dumpf(document, stdout, JSON_INDENT(2));
  putchar('\n');
  json_decref(document);
}

#include "compare/print.h"

#include "compare/changes.h"

enum { MOST_NAMES = 5, NAME_COLUMNS = 60 };

static size_t count_changes(const struct changes *changes, enum change_kind kind) {
  size_t count = 0;
  for (guint i = 0; i < changes->groups->len; i++) {
    const struct change_group *group = changes->groups->pdata[i];
    count += group->kind == kind ? group->count : 0;
  }
  return count;
}

static char *verdict_on(const struct changes *changes) {
  size_t endings = count_changes(changes, CHANGE_CRASH) + count_changes(changes, CHANGE_REFUSAL);
  size_t values = count_changes(changes, CHANGE_VALUE) + count_changes(changes, CHANGE_FOUND);
  if (endings > 0 && values == 0)
    return g_strdup_printf("%zu operation%s ended differently.", endings, plural(endings));
  if (endings > 0)
    return g_strdup_printf(
        "%zu operation%s ended differently. Figures have other values in %zu place%s.", endings,
        plural(endings), values, plural(values));
  if (values > 0)
    return g_strdup_printf("Figures have other values in %zu place%s.", values, plural(values));
  if (count_changes(changes, CHANGE_TAG) > 0) return g_strdup("Memory has moved between tags.");
  size_t others = count_changes(changes, CHANGE_PRESENCE) + count_changes(changes, CHANGE_MEANING);
  if (others > 0)
    return g_strdup_printf("More than the format may have changed in %zu place%s.", others,
                           plural(others));
  return g_strdup("No figure changed its value. Only the format did.");
}

char *changes_summary(const struct changes *changes) {
  const char *noun = changes->compared_without_transcript > 0 ? "scenario" : "transcript";
  if (changes->compared == 0) return g_strdup("Nothing was compared.");
  if (changes->groups->len == 0)
    return g_strdup_printf("Nothing differs in %zu %s%s.", changes->compared, noun,
                           plural(changes->compared));
  g_autofree char *verdict = verdict_on(changes);
  return g_strdup_printf("%u of %zu %s%s differ%s, in %u way%s. %s", changes->transcripts->len,
                         changes->compared, noun, plural(changes->compared),
                         changes->transcripts->len == 1 ? "s" : "", changes->groups->len,
                         plural(changes->groups->len), verdict);
}

char *terms_summary(const struct changes *changes, enum term_kind kind) {
  enum fate { CAME, WENT, RENAMED, FATES };
  static const char *const labels[FATES] = {"  came: ", "  went: ", "  renamed: "};
  g_autoptr(GArray) terms = list_terms(changes, kind);
  GString *text = g_string_new(NULL);
  for (enum fate fate = 0; fate < FATES; fate++) {
    size_t start = text->len;
    for (guint i = 0; i < terms->len; i++) {
      const char *old = g_array_index(terms, struct term, i).names[SIDE_OLD];
      const char *new = g_array_index(terms, struct term, i).names[SIDE_NEW];
      if (fate != (!old ? CAME : !new ? WENT : RENAMED)) continue;
      g_string_append_printf(text, "%s%s", text->len == start ? labels[fate] : ", ",
                             old ? old : new);
      if (fate == RENAMED) g_string_append_printf(text, " → %s", new);
    }
    if (text->len > start) g_string_append_c(text, '\n');
  }
  return g_string_free(text, FALSE);
}

char *omissions_summary(const struct changes *changes, enum omission omission) {
  guint count = changes->omissions[omission]->len;
  if (count == 0) return NULL;
  return g_strdup_printf(
      omission == OMITTED_WHOLLY
          ? "Skipped %u scenario%s that one side cannot run or has no golden for."
          : "Compared only a part of %u scenario%s, as one side stopped or left operations out.",
      count, plural(count));
}

static void append_visibly(GString *text, char c) {
  const char *sign = c == ' ' ? "·" : c == '\t' ? "→" : c == '\n' ? "¶" : NULL;
  if (sign)
    g_string_append(text, sign);
  else
    g_string_append_c(text, c);
}

char *with_visible_blanks(const char *text) {
  GString *visible = g_string_new(NULL);
  for (; *text; text++) append_visibly(visible, *text);
  return g_string_free(visible, FALSE);
}

/* Blanks show where they changed. Indentation that did not is left off. */
static void append_example_side(GString *line, const struct line_pair *pair, enum side side) {
  const char *text = pair->text[side], *ink = colour(side == SIDE_OLD ? COLOUR_RED : COLOUR_GREEN);
  if (!text) return;
  const char *other = pair->text[SIDE_NEW - side];
  size_t indent = strspn(text, " \t");
  bool indent_changed =
      other && (strspn(other, " \t") != indent || strncmp(text, other, indent) != 0);
  g_string_append(line, side == SIDE_OLD ? "    - " : "    + ");
  bool was_marked = false;
  for (size_t i = indent_changed ? 0 : indent; text[i]; i++) {
    enum highlight mark = pair->marks[side][i];
    bool is_marked = mark != MARK_NONE;
    if (is_marked != was_marked) g_string_append(line, is_marked ? ink : colour(COLOUR_PLAIN));
    was_marked = is_marked;
    bool is_inside_text =
        i > indent && g_ascii_isgraph(text[i - 1]) && g_ascii_isgraph(text[i + 1]);
    if (mark == MARK_WORDING && !(text[i] == ' ' && is_inside_text))
      append_visibly(line, text[i]);
    else
      g_string_append_c(line, text[i]);
  }
  g_string_append_printf(line, "%s\n", was_marked ? colour(COLOUR_PLAIN) : "");
}

static void append_title(GString *text, const struct change_group *group, const char *remark) {
  g_string_append_printf(text, "  %s%s%s (%zu time%s%s)\n", colour(COLOUR_BOLD), group->title->str,
                         colour(COLOUR_PLAIN), group->count, plural(group->count), remark);
}

static void append_example(GString *text, const struct change_group *group) {
  for (enum side side = 0; side < SIDES; side++) append_example_side(text, &group->example, side);
}

char *format_only_refusal(const GString *old, const GString *new) {
  if (!old) return g_strdup("there is no golden whose figures it could keep\n");
  g_autoptr(changes_t) changes = changes_new(false);
  changes_add(changes, "", old, new);
  changes_sort(changes);
  const struct change_group *worst = changes->groups->len > 0 ? changes->groups->pdata[0] : NULL;
  if (!worst || !change_kinds[worst->kind].refusal) return NULL;
  GString *text = g_string_new(change_kinds[worst->kind].refusal);
  append_title(g_string_append_c(text, '\n'), worst, "");
  append_example(text, worst);
  return g_string_free(text, FALSE);
}

static bool share_transcripts(const struct change_group *a, const struct change_group *b) {
  return a && b && a->kind == b->kind && a->transcripts->len == b->transcripts->len &&
         memcmp(a->transcripts->pdata, b->transcripts->pdata,
                a->transcripts->len * sizeof(void *)) == 0;
}

/* As several edits of one line do. */
static bool share_example(const struct change_group *a, const struct change_group *b) {
  return share_transcripts(a, b) &&
         g_strcmp0(a->example.text[SIDE_OLD], b->example.text[SIDE_OLD]) == 0 &&
         g_strcmp0(a->example.text[SIDE_NEW], b->example.text[SIDE_NEW]) == 0;
}

/* Returns whether it named them all. */
static bool print_transcripts(const GPtrArray *transcripts) {
  guint named = 0;
  for (int width = 0; named < transcripts->len; named++) {
    if (transcripts->len > MOST_NAMES && (named == MOST_NAMES || width > NAME_COLUMNS)) break;
    const struct changed_transcript *transcript = transcripts->pdata[named];
    width += printf("%s%s", named ? ", " : "    in ", transcript->name);
  }
  if (named < transcripts->len) printf(" and %u more", transcripts->len - named);
  putchar('\n');
  return named == transcripts->len;
}

/* Returns whether it named them all. */
static bool print_omissions(const struct changes *changes, enum omission omission) {
  const GPtrArray *omissions = changes->omissions[omission];
  g_autofree char *summary = omissions_summary(changes, omission);
  if (summary) puts(summary);
  for (guint i = 0; i < MIN(omissions->len, MOST_NAMES); i++)
    printf("  %s\n", (char *)omissions->pdata[i]);
  if (omissions->len > MOST_NAMES) printf("  and %u more\n", omissions->len - MOST_NAMES);
  return omissions->len <= MOST_NAMES;
}

bool print_changes(const struct changes *changes, const char *const names[SIDES]) {
  bool named_all = true;
  g_autoptr(GString) lead = g_string_new(NULL);
  for (enum term_kind kind = 0; kind < TERM_KINDS; kind++) {
    g_autofree char *terms = terms_summary(changes, kind);
    if (*terms)
      g_string_append_printf(lead, "\n%s%s%s\n%s", colour(COLOUR_RED), term_titles[kind],
                             colour(COLOUR_PLAIN), terms);
  }
  bool has_any = lead->len > 0 || changes->groups->len > 0;
  if (has_any) printf("- %s\n+ %s\n%s", names[SIDE_OLD], names[SIDE_NEW], lead->str);
  enum change_kind kind = CHANGE_KINDS;
  const struct change_group *placed = NULL; /* the last whose scenarios were named */
  for (guint i = 0; i < changes->groups->len; i++) {
    const struct change_group *group = changes->groups->pdata[i];
    if (group->kind != kind)
      printf("\n%s%s%s\n", colour(change_kinds[group->kind].refusal ? COLOUR_RED : COLOUR_CYAN),
             change_kinds[group->kind].title, colour(COLOUR_PLAIN));
    kind = group->kind;
    bool is_placed = share_transcripts(placed, group);
    bool shares_example =
        i + 1 < changes->groups->len && share_example(group, changes->groups->pdata[i + 1]);
    g_autoptr(GString) text = g_string_new(NULL);
    append_title(text, group, is_placed ? ", in the same scenarios" : "");
    if (!shares_example) append_example(text, group);
    fputs(text->str, stdout);
    if (shares_example) continue;
    if (!is_placed) named_all &= print_transcripts(group->transcripts);
    placed = group;
  }
  g_autofree char *summary = changes_summary(changes);
  printf("%s%s\n", has_any ? "\n" : "", summary);
  for (enum omission omission = 0; omission < OMISSION_KINDS; omission++)
    named_all &= print_omissions(changes, omission);
  return named_all;
}

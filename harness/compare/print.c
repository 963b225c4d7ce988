#include "compare/print.h"

#include "support/cli.h"

enum { MOST_NAMES = 5, NAME_COLUMNS = 60 };

const char *change_kind_title(enum change_kind kind) {
  static const char *const titles[] = {"Figures whose value changed",
                                       "Lines or figures added or removed", "Order",
                                       "Wording or spacing"};
  return titles[kind];
}

char *changes_summary(const struct changes *changes) {
  if (changes->groups->len == 0)
    return g_strdup_printf("Nothing differs in %zu transcript%s.", changes->compared,
                           plural(changes->compared));
  size_t values = 0;
  for (guint i = 0; i < changes->groups->len; i++) {
    const struct change_group *group = changes->groups->pdata[i];
    values += group->kind == CHANGE_VALUE ? group->count : 0;
  }
  g_autofree char *verdict =
      values ? g_strdup_printf("Figures have other values in %zu place%s.", values, plural(values))
             : g_strdup("No figure changed its value.");
  return g_strdup_printf("%u of %zu transcript%s differ%s, in %u way%s. %s",
                         changes->transcripts->len, changes->compared, plural(changes->compared),
                         changes->transcripts->len == 1 ? "s" : "", changes->groups->len,
                         plural(changes->groups->len), verdict);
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
static void print_example_side(const struct line_pair *pair, enum side side) {
  const char *text = pair->text[side], *ink = colour(side == SIDE_OLD ? COLOUR_RED : COLOUR_GREEN);
  if (!text) return;
  const char *other = pair->text[SIDE_NEW - side];
  size_t indent = strspn(text, " \t");
  bool indent_changed =
      other && (strspn(other, " \t") != indent || strncmp(text, other, indent) != 0);
  g_autoptr(GString) line = g_string_new(side == SIDE_OLD ? "    - " : "    + ");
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
  printf("%s%s\n", line->str, was_marked ? colour(COLOUR_PLAIN) : "");
}

static void print_title(const struct change_group *group, const char *remark) {
  printf("  %s%s%s (%zu time%s%s)\n", colour(COLOUR_BOLD), group->title->str, colour(COLOUR_PLAIN),
         group->count, plural(group->count), remark);
}

static void print_example(const struct change_group *group) {
  for (enum side side = 0; side < SIDES; side++) print_example_side(&group->example, side);
}

void print_change_group(const struct change_group *group) {
  print_title(group, "");
  print_example(group);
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

void print_changes(const struct changes *changes, const char *const names[SIDES]) {
  bool named_all = true;
  if (changes->groups->len > 0) printf("- %s\n+ %s\n", names[SIDE_OLD], names[SIDE_NEW]);
  enum change_kind kind = CHANGE_KINDS;
  const struct change_group *placed = NULL; /* the last whose scenarios were named */
  for (guint i = 0; i < changes->groups->len; i++) {
    const struct change_group *group = changes->groups->pdata[i];
    if (group->kind != kind)
      printf("\n%s%s%s\n", colour(group->kind == CHANGE_VALUE ? COLOUR_RED : COLOUR_CYAN),
             change_kind_title(group->kind), colour(COLOUR_PLAIN));
    kind = group->kind;
    bool is_placed = share_transcripts(placed, group);
    print_title(group, is_placed ? ", in the same scenarios" : "");
    if (i + 1 < changes->groups->len && share_example(group, changes->groups->pdata[i + 1]))
      continue;
    print_example(group);
    if (!is_placed) named_all &= print_transcripts(group->transcripts);
    placed = group;
  }
  g_autofree char *summary = changes_summary(changes);
  printf("%s%s\n", changes->groups->len ? "\n" : "", summary);
  if (!named_all && !changes->keeps_lines) puts("--html FILE lists every scenario and every line.");
}

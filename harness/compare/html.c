/* The page has no script and loads nothing, so that it can be attached to a review. */
#include "compare/print.h"

static const char style[] =
    ":root{color-scheme:light dark;--rule:#8884;--soft:#8881;--dim:#777;"
    "--value:#c5221f;--presence:#9334e6;--moved:#1a73e8;--wording:#b06000}\n"
    "body{font:15px/1.45 system-ui,sans-serif;margin:1.5rem auto;padding:0 1rem;max-width:100rem}\n"
    "h1{font-size:1.4rem;margin:0;overflow-wrap:anywhere}\n"
    "h2{font-size:1.15rem;margin:2rem 0 .5rem}\n"
    "h3{font:600 14px ui-monospace,monospace;margin:0 0 .3rem;white-space:pre-wrap}\n"
    "h3 small,.where{font:13px system-ui,sans-serif;color:var(--dim)}\n"
    "nav{margin-top:1rem}nav a{margin-right:1.2rem}\n"
    "article{border-left:4px solid var(--wording);padding:.1rem 0 .1rem .8rem;margin:.9rem 0}\n"
    ":is(#crash,#found,#refusal,#value) article{border-color:var(--value)}"
    ":is(#crash,#found,#refusal,#value) h2{color:var(--value)}\n"
    ":is(#presence,#meaning) article{border-color:var(--presence)}#order "
    "article{border-color:var(--moved)}\n"
    "pre{white-space:pre-wrap}summary{cursor:pointer}.where{margin:.3rem 0 0}\n"
    "table{width:100%;table-layout:fixed;border-collapse:collapse;border:1px solid var(--rule)}\n"
    "td,th{font:12px/1.5 ui-monospace,monospace;text-align:left;vertical-align:top;"
    "padding:0 .5rem;height:1.5em;white-space:pre-wrap;overflow-wrap:anywhere}\n"
    "td+td,th+th{border-left:1px solid var(--rule)}\n"
    "th,.heading td{font-weight:700;background:#8882}\n"
    "td.absent{background:repeating-linear-gradient(135deg,#0000 0 4px,var(--soft) 4px 8px)}\n"
    "mark{color:inherit;border-radius:2px}mark.wording{background:#f9ab0055}\n"
    "mark.added{background:#34a85344}mark.moved{background:#4285f433}\n"
    "mark.removed{background:#ea433533;text-decoration:line-through #ea433599}\n"
    "mark.value{background:var(--value);color:#fff;font-weight:700}\n"
    /* Blanks stay blanks, so that the text can be copied; the dots are painted behind them. */
    "i{font-style:normal;white-space:break-spaces;background:radial-gradient(circle,#8888 0 1px,"
    "#0000 1.4px) 0 50%/1ch 100%}\n"
    "i.tab{background:none;position:relative}\n"
    "i.tab:before{content:'\\2192';position:absolute;color:var(--dim)}\n"
    "i.end{background:none}i.end:before{content:'\\b6';color:var(--dim)}\n";

static const char *mark_class(enum highlight mark, enum side side) {
  switch (mark) {
  case MARK_NONE: break;
  case MARK_WORDING: return "wording";
  case MARK_PRESENCE: return side == SIDE_OLD ? "removed" : "added";
  case MARK_MOVED: return "moved";
  case MARK_VALUE: return "value";
  }
  return NULL;
}

static void append_text(GString *page, const char *text, gssize length) {
  g_autofree char *valid = g_utf8_make_valid(text, length);
  g_autofree char *escaped = g_markup_escape_text(valid, -1);
  g_string_append(page, escaped);
}

static void append_with_visible_blanks(GString *page, const char *text, size_t length) {
  g_autofree char *copy = g_strndup(text, length);
  for (const char *at = copy; *at;) {
    size_t run = *at == ' ' ? strspn(at, " ") : strcspn(at, " \t\n");
    if (*at == ' ')
      g_string_append_printf(page, "<i>%.*s</i>", (int)run, at);
    else if (run == 0)
      g_string_append_printf(page, "<i class=%s>%c</i>", *at == '\t' ? "tab" : "end", *at);
    else
      append_text(page, at, (gssize)run);
    at += MAX(run, 1);
  }
}

static void append_cell(GString *page, const struct line_pair *pair, enum side side) {
  const char *text = pair->text[side];
  const guint8 *marks = pair->marks[side];
  g_string_append(page, text ? "<td>" : "<td class=absent>");
  for (size_t start = 0, end = 0; text && text[start]; start = end) {
    while (text[end] && marks[end] == marks[start]) end++;
    if (marks[start])
      g_string_append_printf(page, "<mark class=%s>", mark_class(marks[start], side));
    append_with_visible_blanks(page, text + start, end - start);
    if (marks[start]) g_string_append(page, "</mark>");
  }
}

static void append_pair(GString *page, const struct line_pair *pair) {
  const char *text = pair->text[SIDE_OLD] ? pair->text[SIDE_OLD] : pair->text[SIDE_NEW];
  if (!text) return;
  g_string_append(page, g_str_has_prefix(text, HEADING_MARK) ? "<tr class=heading>" : "<tr>");
  for (enum side side = 0; side < SIDES; side++) append_cell(page, pair, side);
  g_string_append_c(page, '\n');
}

static void append_links(GString *page, const GPtrArray *transcripts, guint first, guint end) {
  for (guint i = first; i < end; i++) {
    const struct changed_transcript *transcript = transcripts->pdata[i];
    g_string_append_printf(page, "%s<a href=\"#t%u\">", i > first ? ", " : "", transcript->index);
    append_text(page, transcript->name, -1);
    g_string_append(page, "</a>");
  }
}

static void append_group(GString *page, const struct change_group *group) {
  const GPtrArray *transcripts = group->transcripts;
  g_string_append(page, "<article><h3>");
  append_text(page, group->title->str, -1);
  g_string_append_printf(page, " <small>%zu time%s</small></h3>\n<table>", group->count,
                         plural(group->count));
  append_pair(page, &group->example);
  g_string_append(page, "</table><div class=where>From ");
  append_links(page, transcripts, 0, 1);
  if (*group->example_heading) {
    g_string_append(page, ", ");
    append_text(page, group->example_heading + strlen(HEADING_MARK), -1);
  }
  if (transcripts->len > 1) {
    g_string_append_printf(page, "<details><summary>Also in %u more</summary>",
                           transcripts->len - 1);
    append_links(page, transcripts, 1, transcripts->len);
    g_string_append(page, "</details>");
  }
  g_string_append(page, "</div></article>\n");
}

static guint count_groups(const struct changes *changes, enum change_kind kind) {
  return g_hash_table_size(changes->groups_by_title[kind]);
}

/* The groups are sorted, so those of a kind stand together. */
static void append_groups(GString *page, const struct changes *changes) {
  g_autoptr(GString) sections = g_string_new(NULL);
  g_string_append(page, "<nav>");
  for (guint next = 0; next < changes->groups->len;) {
    enum change_kind kind = ((const struct change_group *)changes->groups->pdata[next])->kind;
    const struct change_kind_row *row = &change_kinds[kind];
    g_string_append_printf(page, "<a href=\"#%s\">%s: %u</a> ", row->id, row->title,
                           count_groups(changes, kind));
    g_string_append_printf(sections, "<section id=%s><h2>%s</h2>\n", row->id, row->title);
    for (guint i = 0; i < count_groups(changes, kind); i++)
      append_group(sections, changes->groups->pdata[next++]);
    g_string_append(sections, "</section>\n");
  }
  g_string_append(page, "<a href=\"#transcripts\">Side by side</a></nav>\n");
  g_string_append(page, sections->str);
}

/* The anchor is inside the <details>, so that following a link opens it. */
static void append_transcript(GString *page, const struct changed_transcript *transcript,
                              const char *const names[SIDES], bool is_open) {
  g_string_append_printf(page, "<details%s><summary>", is_open ? " open" : "");
  append_text(page, transcript->name, -1);
  g_string_append_printf(page, "</summary><table id=t%u><tr>", transcript->index);
  for (enum side side = 0; side < SIDES; side++) {
    g_string_append(page, "<th>");
    append_text(page, names[side], -1);
  }
  for (guint i = 0; i < transcript->lines->len; i++)
    append_pair(page, &g_array_index(transcript->lines, struct line_pair, i));
  g_string_append(page, "</table></details>\n");
}

static void append_omissions(GString *page, const struct changes *changes, enum omission omission) {
  g_autofree char *summary = omissions_summary(changes, omission);
  if (!summary) return;
  g_string_append_printf(page, "<details class=omitted><summary>%s</summary><ul>\n", summary);
  for (guint i = 0; i < changes->omissions[omission]->len; i++) {
    append_text(g_string_append(page, "<li>"), changes->omissions[omission]->pdata[i], -1);
    g_string_append_c(page, '\n');
  }
  g_string_append(page, "</ul></details>\n");
}

GString *changes_as_html(const struct changes *changes, const char *const names[SIDES]) {
  enum { MOST_OPEN = 5 };
  g_autofree char *title = g_strdup_printf("%s → %s", names[SIDE_OLD], names[SIDE_NEW]);
  g_autofree char *summary = changes_summary(changes);
  GString *page = g_string_new("<!doctype html>\n<html lang=en><meta charset=utf-8>\n"
                               "<meta name=viewport content=\"width=device-width\">\n<title>");
  append_text(page, title, -1);
  g_string_append_printf(page, "</title>\n<style>\n%s</style>\n<h1>", style);
  append_text(page, title, -1);
  g_string_append_printf(page, "</h1>\n<p>%s</p>\n", summary);
  for (enum omission omission = 0; omission < OMISSION_KINDS; omission++)
    append_omissions(page, changes, omission);
  for (enum term_kind kind = 0; kind < TERM_KINDS; kind++) {
    g_autofree char *terms = terms_summary(changes, kind);
    if (!*terms) continue;
    g_string_append_printf(page, "<h2>%s</h2><pre>", term_titles[kind]);
    append_text(page, terms, -1);
    g_string_append(page, "</pre>\n");
  }
  if (changes->groups->len == 0) return page;

  append_groups(page, changes);
  g_string_append(
      page,
      "<section id=transcripts><h2>Side by side</h2>\n<p>What differs."
      " Marks: <mark class=value>value</mark> <mark class=removed>removed</mark> "
      "<mark class=added>added</mark> <mark class=moved>moved</mark> <mark class=wording>wording "
      "or spacing</mark></p>\n");
  for (guint i = 0; i < changes->transcripts->len; i++)
    append_transcript(page, changes->transcripts->pdata[i], names,
                      changes->transcripts->len <= MOST_OPEN);
  return g_string_append(page, "</section>\n");
}

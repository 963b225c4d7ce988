#include "reader/rows.h"

/* Like GLib, the harness does not go on without memory. */
static void must(nmt_status status) {
  if (status != NMT_OK) g_error("%s", nmt_status_meaning(status));
}

static const char *terminated(GString **scratch, struct slice text) {
  if (!*scratch) *scratch = g_string_new(NULL);
  g_string_truncate(*scratch, 0);
  return g_string_append_len(*scratch, text.start, (gssize)slice_length(text))->str;
}

void rows_clear(struct rows *rows) {
  if (rows->site_frames) g_array_unref(rows->site_frames);
  if (rows->symbol) g_string_free(rows->symbol, TRUE);
  if (rows->library) g_string_free(rows->library, TRUE);
}

static nmt_row_kind last_kind(const struct rows *rows) {
  return nmt_report_row(rows->report, rows->count - 1)->kind;
}

static bool last_has(const struct rows *rows, nmt_field field) {
  return nmt_report_value(rows->report, rows->count - 1, field) != NULL;
}

static bool is_in_metaspace_block(const struct rows *rows) {
  return (last_kind(rows) == NMT_ROW_METADATA || last_kind(rows) == NMT_ROW_CLASS_SPACE) &&
         !last_has(rows, NMT_FIELD_WASTE);
}

static bool has_site_frames(const struct rows *rows) {
  return rows->site_frames && rows->site_frames->len > 0;
}

static enum seen_in kind_shown_by(const struct parsed_line *line) {
  return line->has_change ? IN_DIFF : line->form->seen_in;
}

static bool accepts_section(const struct rows *rows, enum section section) {
  if (section == SECTION_MAP) return rows->section < SECTION_MAP;
  return rows->section >= SECTION_MAP && rows->section < section;
}

static bool accepts_row(const struct rows *rows, const struct parsed_line *line, bool after_gap) {
  nmt_row_kind kind = line->form->row;
  bool is_new = !(rows->kinds_seen & 1U << kind);
  /* Only a gap tells a diff's site that has no stack and no tag from a line of the last category.
   */
  bool may_be_site = after_gap && line->has_change;
  switch (kind) {
  case NMT_ROW_TOTAL:
  case NMT_ROW_TOTAL_MALLOC:
  case NMT_ROW_TOTAL_MMAP: return rows->section == SECTION_TOTALS && is_new;
  case NMT_ROW_CATEGORY: return rows->section <= SECTION_CATEGORIES;
  case NMT_ROW_MALLOC:
  case NMT_ROW_MMAP: return rows->section == SECTION_CATEGORIES && is_new && !may_be_site;
  case NMT_ROW_REGION: return rows->section == SECTION_MAP;
  case NMT_ROW_COMMITTED: return rows->section == SECTION_MAP && last_kind(rows) >= NMT_ROW_REGION;
  case NMT_ROW_FILE: return rows->section == SECTION_FILES;
  case NMT_ROW_FILE_RANGE: return rows->section == SECTION_FILES && last_kind(rows) >= NMT_ROW_FILE;
  case NMT_ROW_MALLOC_SITE:
  case NMT_ROW_MMAP_SITE:
    return rows->section == SECTION_SITES || (rows->section < SECTION_MAP && line->has_change);
  case NMT_ROW_OMITTED_SITES: return rows->section == SECTION_SITES && !has_site_frames(rows);
  default: return rows->section == SECTION_CATEGORIES && is_new;
  }
}

bool rows_accept(const struct rows *rows, const struct parsed_line *line, bool after_gap) {
  const struct line_form *form = line->form;
  if (!rows->report) return form->row == NMT_ROW_TOTAL;
  if (line->has_change && form->seen_in == IN_PLAIN) return false;
  if (rows->seen_in != IN_ANY && kind_shown_by(line) != IN_ANY &&
      kind_shown_by(line) != rows->seen_in)
    return false;
  if (form->role == LINE_CONTINUES_ROW)
    return is_in_metaspace_block(rows) && !last_has(rows, line->values[0].field) &&
           (line->values[0].field == NMT_FIELD_RESERVED || last_has(rows, NMT_FIELD_RESERVED));
  if (is_in_metaspace_block(rows)) return false;
  return form->role == LINE_STARTS_SECTION ? accepts_section(rows, (enum section)form->row)
                                           : accepts_row(rows, line, after_gap);
}

static void store_frame(struct rows *rows, const struct parsed_frame *frame) {
  must(nmt_report_add_frame(rows->report, frame->address, terminated(&rows->symbol, frame->symbol),
                            terminated(&rows->library, frame->library)));
}

static const char *title_for(struct rows *rows, const struct parsed_line *line) {
  nmt_row_kind kind = line->form->row;
  if (line->title.start) return terminated(&rows->symbol, line->title);
  bool is_in_category = kind > NMT_ROW_CATEGORY && kind < NMT_ROW_REGION;
  return is_in_category ? nmt_report_row(rows->report, rows->count - 1)->title
                        : line->form->implied_title;
}

static void start_row(struct rows *rows, const struct parsed_line *line) {
  nmt_row_kind kind = line->form->row;
  if (!rows->report) must(nmt_report_create(NMT_REPORT_SUMMARY, line->unit_bytes, &rows->report));
  must(nmt_report_add_row(rows->report, kind, title_for(rows, line)));
  rows->count++;
  rows->kinds_seen = kind == NMT_ROW_CATEGORY ? 0 : rows->kinds_seen | 1U << kind;
  if (kind == NMT_ROW_CATEGORY) rows->section = SECTION_CATEGORIES;
  if (kind >= NMT_ROW_MALLOC_SITE)
    rows->section = kind == NMT_ROW_OMITTED_SITES ? SECTION_END : SECTION_SITES;
  if (!has_site_frames(rows)) return;
  for (guint i = 0; i < rows->site_frames->len; i++)
    store_frame(rows, &g_array_index(rows->site_frames, struct parsed_frame, i));
  g_array_set_size(rows->site_frames, 0);
}

void rows_add(struct rows *rows, const struct parsed_line *line) {
  if (rows->seen_in == IN_ANY) rows->seen_in = kind_shown_by(line);
  if (line->form->role == LINE_STARTS_SECTION) rows->section = (enum section)line->form->row;
  if (line->form->role == LINE_STARTS_ROW) start_row(rows, line);
  for (size_t i = 0; i < line->value_count; i++)
    must(nmt_report_add_value(rows->report, line->values[i].field, line->values[i].amount,
                              line->values[i].change));
}

bool rows_accept_frame(const struct rows *rows) {
  if (!rows->report || is_in_metaspace_block(rows)) return false;
  if (rows->section == SECTION_MAP) return last_kind(rows) >= NMT_ROW_REGION;
  if (rows->section == SECTION_FILES) return last_kind(rows) == NMT_ROW_FILE_RANGE;
  return rows->section == SECTION_SITES ||
         (rows->section < SECTION_MAP && rows->seen_in != IN_PLAIN);
}

void rows_add_frame(struct rows *rows, const struct parsed_frame *frame) {
  if (rows->section == SECTION_MAP || rows->section == SECTION_FILES) {
    store_frame(rows, frame);
    return;
  }
  if (rows->section != SECTION_SITES) rows->seen_in = IN_DIFF;
  rows->section = SECTION_SITES;
  if (!rows->site_frames) rows->site_frames = g_array_new(FALSE, FALSE, sizeof *frame);
  g_array_append_vals(rows->site_frames, frame, 1);
}

const char *rows_awaited(const struct rows *rows) {
  if (has_site_frames(rows)) return "the figures of its last call site";
  if (rows->section == SECTION_MAP || rows->section == SECTION_FILES) return "its 'Details:'";
  if (is_in_metaspace_block(rows)) return "the rest of its metaspace block";
  if (last_kind(rows) == NMT_ROW_TOTAL_MALLOC) return "its total of mmap";
  if (last_kind(rows) == NMT_ROW_THREADS) return "the line for the threads' stacks";
  return NULL;
}

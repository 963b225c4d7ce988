#include "reader/rows.h"

#include "reader/reader.h"

/* Like GLib, the harness does not go on without memory. */
static void must(nmt_status status) {
  if (status != NMT_OK) g_error("%s", nmt_status_meaning(status));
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
  case NMT_ROW_CLASSES:
  case NMT_ROW_CLASS_KINDS:
  case NMT_ROW_THREADS:
  case NMT_ROW_STACK:
  case NMT_ROW_ARENA:
  case NMT_ROW_OVERHEAD:
  case NMT_ROW_METADATA:
  case NMT_ROW_CLASS_SPACE: break;
  }
  return rows->section == SECTION_CATEGORIES && is_new;
}

static bool lies_in_last_region(const struct rows *rows, const struct parsed_line *range) {
  return rows->section == SECTION_MAP && range->values[0].amount >= rows->region_start &&
         range->values[0].amount < rows->region_end;
}

/* Lines are missing before this one, so it must say by itself whose it is. */
static bool accepts_after_break(const struct rows *rows, const struct parsed_line *line) {
  const struct line_form *form = line->form;
  if (form->role == LINE_STARTS_SECTION) return rows->section < (enum section)form->row;
  if (form->row == NMT_ROW_CATEGORY) return rows->section <= SECTION_CATEGORIES;
  if (form->row == NMT_ROW_REGION) return rows->section <= SECTION_MAP;
  if (form->row == NMT_ROW_COMMITTED) return lies_in_last_region(rows, line);
  if (form->row == NMT_ROW_FILE) return rows->report && rows->section <= SECTION_FILES;
  if (form->row == NMT_ROW_OMITTED_SITES) return rows->report && rows->section != SECTION_END;
  bool is_surely_site = has_site_frames(rows) || rows->section == SECTION_SITES;
  return is_site(form->row) && is_surely_site && rows->section != SECTION_END;
}

bool rows_accept(const struct rows *rows, const struct parsed_line *line, bool after_gap) {
  const struct line_form *form = line->form;
  if (form->needs_jdk7 && !rows->is_jdk7) return false;
  if (line->has_change && form->seen_in == IN_PLAIN) return false;
  if (rows->seen_in != IN_ANY && kind_shown_by(line) != IN_ANY &&
      kind_shown_by(line) != rows->seen_in)
    return false;
  if (!rows->report && form->row == NMT_ROW_TOTAL) return true;
  if (rows->is_broken) return accepts_after_break(rows, line);
  if (!rows->report) return false;
  if (form->role == LINE_CONTINUES_ROW)
    return is_in_metaspace_block(rows) && !last_has(rows, line->values[0].field) &&
           (line->values[0].field == NMT_FIELD_RESERVED || last_has(rows, NMT_FIELD_RESERVED));
  if (is_in_metaspace_block(rows)) return false;
  return form->role == LINE_STARTS_SECTION ? accepts_section(rows, (enum section)form->row)
                                           : accepts_row(rows, line, after_gap);
}

static void store_frame(struct rows *rows, const struct parsed_frame *frame) {
  g_autofree char *symbol = slice_dup(frame->symbol), *library = slice_dup(frame->library);
  must(nmt_report_add_frame(rows->report, frame->address, symbol, library));
}

static void start_row(struct rows *rows, const struct parsed_line *line) {
  nmt_row_kind kind = line->form->row;
  if (!rows->report) must(nmt_report_create(NMT_REPORT_SUMMARY, line->unit_bytes, &rows->report));
  g_autofree char *title = slice_dup(line->title);
  const char *implied = is_line_of_category(kind)
                            ? nmt_report_row(rows->report, rows->count - 1)->title
                            : line->form->implied_title;
  must(nmt_report_add_row(rows->report, kind, title ? title : implied));
  rows->count++;
  rows->kinds_seen = kind == NMT_ROW_CATEGORY ? 0 : rows->kinds_seen | 1U << kind;
  if (kind == NMT_ROW_CATEGORY) rows->section = SECTION_CATEGORIES;
  if (kind == NMT_ROW_FILE) rows->section = SECTION_FILES;
  if (kind == NMT_ROW_OMITTED_SITES) rows->section = SECTION_END;
  if (kind == NMT_ROW_REGION) {
    rows->section = SECTION_MAP;
    rows->region_start = line->values[0].amount;
    rows->region_end = line->values[1].amount;
  }
  if (!is_site(kind)) return;
  rows->section = SECTION_SITES;
  if (rows->seen_in == IN_ANY) rows->seen_in = IN_PLAIN; /* a diff lists only sites that changed */
  for (guint i = 0; has_site_frames(rows) && i < rows->site_frames->len; i++)
    store_frame(rows, &g_array_index(rows->site_frames, struct parsed_frame, i));
}

void rows_drop_frames(struct rows *rows) {
  if (rows->site_frames) g_array_set_size(rows->site_frames, 0);
}

void rows_add(struct rows *rows, const struct parsed_line *line) {
  if (rows->seen_in == IN_ANY) rows->seen_in = kind_shown_by(line);
  if (line->form->role == LINE_STARTS_SECTION) rows->section = (enum section)line->form->row;
  if (line->form->role == LINE_STARTS_ROW) start_row(rows, line);
  for (size_t i = 0; i < line->value_count; i++)
    must(nmt_report_add_value(rows->report, line->values[i].field, line->values[i].amount,
                              line->values[i].change));
  rows_drop_frames(rows);
  rows->is_jdk7 |= line->is_jdk7;
  if (line->form->role == LINE_STARTS_ROW) rows->is_broken = false;
}

bool rows_accept_frame(const struct rows *rows) {
  if (rows->is_broken) return rows->section != SECTION_END;
  if (!rows->report || is_in_metaspace_block(rows)) return false;
  if (rows->section == SECTION_MAP) return last_kind(rows) >= NMT_ROW_REGION;
  if (rows->section == SECTION_FILES) return last_kind(rows) == NMT_ROW_FILE_RANGE;
  return rows->section == SECTION_SITES ||
         (rows->section < SECTION_MAP && rows->seen_in != IN_PLAIN);
}

void rows_add_frame(struct rows *rows, const struct parsed_frame *frame) {
  rows->is_jdk7 |= frame->lacks_address;
  if (!rows->is_broken && (rows->section == SECTION_MAP || rows->section == SECTION_FILES)) {
    store_frame(rows, frame);
    return;
  }
  /* After a break, only the line that follows the frames tells whether they are a site's. */
  if (!rows->is_broken && rows->section != SECTION_SITES) {
    rows->seen_in = IN_DIFF;
    rows->section = SECTION_SITES;
  }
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

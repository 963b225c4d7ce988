/* Chooses the reports to read, and the pass that reads each. */
#include "reader/reader.h"

#include "reader/walk.h"
#include "support/cli.h"

static void note_other_text(struct walk *walk, struct read_options options) {
  bool text_precedes = walk->location->follows_other_text;
  guint first = walk->location->first_line;
  if (!options.all && (text_precedes || walk->text_follows))
    add_note(walk, first, "read the report in lines %u to %u; the text %s it is not part of it",
             first, walk->last_line,
             text_precedes && walk->text_follows ? "before and after"
             : text_precedes                     ? "before"
                                                 : "after");
  if (walk->unread_line)
    add_note(walk, walk->unread_line, "this line seems to quote another report, and was not read");
}

static bool stand_side_by_side(const char *path, const struct location *location, GError **error) {
  struct slice text = location->text, line = take_line(&text);
  line.start = location->margins.prefix.end;
  if (!take(&line, "Total:") || !slice_find(line, "Total: reserved=")) return false;
  set_error(error, "%s:%u:1: two reports share this line; give each its own lines", path,
            location->start_line);
  return true;
}

/* The last pass also runs without --partial, so that the error offers it only if it would help. */
static struct reading *read_at(const char *path, const struct location *location,
                               struct read_options options, GError **error) {
  if (stand_side_by_side(path, location, error)) return NULL;
  struct walk walk = {.path = path, .location = location, .pass = PASS_WHOLE};
  bool is_whole = walk_report(&walk);
  g_autoptr(GError) refusal = g_steal_pointer(&walk.error);
  if (walk.unread_line && (!is_whole || walk.unread_map)) {
    struct walk across = {.path = path, .location = location, .pass = PASS_ACROSS_BLOCKS};
    if (walk_report(&across)) {
      g_clear_pointer(&walk.reading, reading_free);
      walk = across;
    }
    g_clear_error(&across.error);
  }
  if (!walk.reading) {
    walk = (struct walk){.path = path, .location = location, .pass = PASS_PARTIAL};
    bool is_readable = !location->is_unreadable && walk_report(&walk);
    if (!is_readable || !options.partial) {
      set_error(error, "%s%s", refusal->message,
                is_readable ? "; --partial reads what is there" : "");
      g_clear_pointer(&walk.reading, reading_free);
      return NULL;
    }
    if (!reading_is_incomplete(walk.reading))
      lose(&walk, walk.last_line, 1, "the report does not end as a whole one does");
  }
  note_other_text(&walk, options);
  return walk.reading;
}

static const struct location *location_at(const GArray *locations, guint index) {
  return &g_array_index(locations, struct location, index);
}

/* Prose may quote a Total line, so one under a heading goes first, and a lone one last. */
static guint first_report(const GArray *locations) {
  for (guint i = 0; i < locations->len; i++)
    if (location_at(locations, i)->has_heading) return i;
  for (guint i = 0; i < locations->len; i++)
    if (!location_at(locations, i)->is_lone_total) return i;
  return 0;
}

static void note_on(struct reading *reading, const char *path, guint line, const char *message) {
  g_ptr_array_add(reading->notes, g_strdup_printf("%s:%u:1: note: %s", path, line, message));
}

static void point_to_whole_report(const char *path, const GArray *locations, guint next,
                                  GError *error) {
  for (; next < locations->len; next++) {
    const struct location *location = location_at(locations, next);
    g_autoptr(reading_t) reading =
        location->is_lone_total ? NULL : read_at(path, location, (struct read_options){0}, NULL);
    if (!reading) continue;
    g_autofree char *refusal = error->message;
    error->message = g_strdup_printf(
        "%s\n%s:%u:1: note: a whole report starts here; to read it, leave out the lines above",
        refusal, path, location->first_line);
    return;
  }
}

static bool read_first(const char *path, const GArray *locations, struct read_options options,
                       GPtrArray *readings, GError **error) {
  guint first = first_report(locations);
  struct reading *reading = read_at(path, location_at(locations, first), options, error);
  if (!reading && error) point_to_whole_report(path, locations, first + 1, *error);
  if (!reading) return false;
  g_ptr_array_add(readings, reading);
  guint next = first + 1;
  while (next < locations->len && location_at(locations, next)->is_lone_total) next++;
  if (next < locations->len)
    note_on(reading, path, location_at(locations, next)->first_line,
            "another report starts here, and was not read; --all reads every one");
  return true;
}

static bool read_all(const char *path, struct slice text, const GArray *locations,
                     struct read_options options, GPtrArray *readings, GError **error) {
  if (locations->len > MOST_REPORTS)
    return set_error(error, "%s:%u:1: the log has more reports than the limit of %d", path,
                     location_at(locations, MOST_REPORTS)->first_line, MOST_REPORTS);
  bool has_only_totals = location_at(locations, first_report(locations))->is_lone_total;
  g_autoptr(GArray) lone_totals = g_array_new(FALSE, FALSE, sizeof(guint));
  for (guint i = 0; i < locations->len; i++) {
    const struct location *location = location_at(locations, i);
    if (location->is_lone_total && !has_only_totals) {
      g_array_append_val(lone_totals, location->start_line);
      continue;
    }
    struct reading *reading = read_at(path, location, options, error);
    if (!reading) return false;
    g_ptr_array_add(readings, reading);
  }
  struct location fragment;
  if (locate_fragment((struct slice){text.start, location_at(locations, 0)->text.start}, &fragment))
    note_on(readings->pdata[0], path, fragment.start_line,
            "this line seems to be of a report whose start is missing, and was not read");
  for (guint i = 0; i < lone_totals->len; i++)
    note_on(readings->pdata[0], path, g_array_index(lone_totals, guint, i),
            "this Total line stands alone, and was not read");
  return true;
}

GPtrArray *read_reports(const char *path, GString *text, struct read_options options,
                        GError **error) {
  undo_typesetting(text);
  g_autoptr(GArray) locations = locate_reports(slice_of(text));
  if (locations->len == 0) {
    struct location fragment;
    if (!locate_fragment(slice_of(text), &fragment)) {
      explain_absence(path, text, error);
      return NULL;
    }
    g_array_append_val(locations, fragment);
  }
  g_autoptr(GPtrArray) readings = g_ptr_array_new_with_free_func((GDestroyNotify)reading_free);
  bool is_read = options.all ? read_all(path, slice_of(text), locations, options, readings, error)
                             : read_first(path, locations, options, readings, error);
  return is_read ? g_steal_pointer(&readings) : NULL;
}

struct reading *read_report(const char *path, GString *text, GError **error) {
  g_autoptr(GPtrArray) readings = read_reports(path, text, (struct read_options){0}, error);
  return readings ? g_ptr_array_steal_index(readings, 0) : NULL;
}

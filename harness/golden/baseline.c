#include "golden/baseline.h"

#include "golden/golden.h"
#include "support/output_file.h"
#include "support/paths.h"

#include <unistd.h>

#define OUTCOME_SUFFIX ".outcome"
#define ORIGIN_FILE "origin.txt"

/* Folders of scenarios go by their real paths. */
struct place {
  char *name;       /* below the baseline, with a "/" in front */
  GPtrArray *stems; /* of its outcomes' file names */
  char *origin;     /* the folder that was blessed, or NULL */
  char *holder;     /* the selected folder that it serves, or NULL */
  bool is_judged;   /* its scenarios would be in the selection */
};

struct baseline {
  char *folder;
  GPtrArray *places;
};

static void place_free(void *item) {
  struct place *place = item;
  g_ptr_array_unref(place->stems);
  g_free(place->name);
  g_free(place->origin);
  g_free(place->holder);
  g_free(place);
}

static struct place *place_new(const char *name) {
  struct place *place = g_new(struct place, 1);
  *place = (struct place){g_strdup(name), .stems = g_ptr_array_new_with_free_func(g_free)};
  return place;
}

static char *folder_of(const struct scenario *scenario) {
  g_autofree char *folder = g_path_get_dirname(scenario->path);
  return real_path(folder);
}

static char *file_in(const struct baseline *baseline, const struct place *place, const char *stem,
                     const char *suffix) {
  g_autofree char *name = g_strconcat(stem, suffix, NULL);
  return g_build_filename(baseline->folder, place->name, name, NULL);
}

static char *read_origin(const struct baseline *baseline, const struct place *place) {
  g_autofree char *path = file_in(baseline, place, ORIGIN_FILE, "");
  g_autoptr(GString) text = golden_read(path, NULL);
  if (!text) return NULL;
  if (g_str_has_suffix(text->str, "\n")) g_string_truncate(text, text->len - 1);
  g_autofree char *base = real_path(baseline->folder);
  g_autofree char *origin = g_canonicalize_filename(text->str, base);
  return real_path(origin);
}

static void read_places(struct baseline *baseline) {
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_ptr_array_add(baseline->places, place_new(""));
  for (guint i = 0; i < baseline->places->len; i++) {
    struct place *place = baseline->places->pdata[i];
    g_autofree char *folder = g_build_filename(baseline->folder, place->name, NULL);
    if (!g_hash_table_add(seen, real_path(folder))) continue; /* links may loop */
    place->origin = read_origin(baseline, place);
    g_autoptr(GPtrArray) names = names_in(folder, NULL);
    for (guint j = 0; j < names->len; j++) {
      const char *name = names->pdata[j];
      g_autofree char *path = g_build_filename(folder, name, NULL);
      g_autofree char *inner = g_strconcat(place->name, "/", name, NULL);
      if (g_str_has_suffix(name, OUTCOME_SUFFIX))
        g_ptr_array_add(place->stems, without_suffix(name, OUTCOME_SUFFIX));
      else if (!g_str_equal(name, ".git") && g_file_test(path, G_FILE_TEST_IS_DIR))
        g_ptr_array_add(baseline->places, place_new(inner));
    }
  }
}

static char *scenario_in(const char *folder, const char *stem) {
  return g_strconcat(folder, "/", stem, SCENARIO_SUFFIX, NULL);
}

static bool is_folder(const char *path) { return path && g_file_test(path, G_FILE_TEST_IS_DIR); }

/* Whether more than half of the scenarios in `folder` are in `other` too, with the same text. */
static bool is_mostly_in(const char *folder, const char *other) {
  g_autoptr(GPtrArray) names = names_in(folder, NULL);
  int lead = 0;
  for (guint i = 0; i < names->len; i++) {
    if (!g_str_has_suffix(names->pdata[i], SCENARIO_SUFFIX)) continue;
    g_autofree char *path = g_build_filename(folder, names->pdata[i], NULL);
    g_autofree char *other_path = g_build_filename(other, names->pdata[i], NULL);
    g_autoptr(GString) text = golden_read(path, NULL), other_text = golden_read(other_path, NULL);
    lead += text && other_text && g_string_equal(text, other_text) ? 1 : -1;
  }
  return lead > 0;
}

/* Tells another checkout from a vendor's folder of the same name. Where the origin is gone, there
 * are only the names of the outcomes to go by. */
static bool is_copy(const struct place *place, const char *folder) {
  if (is_folder(place->origin))
    return is_mostly_in(folder, place->origin) && is_mostly_in(place->origin, folder);
  guint shared = 0;
  for (guint i = 0; i < place->stems->len; i++) {
    g_autofree char *path = scenario_in(folder, place->stems->pdata[i]);
    shared += g_file_test(path, G_FILE_TEST_EXISTS) ? 1 : 0;
  }
  return shared > 0 && 2 * shared >= place->stems->len;
}

/* The free place with the longest name that the folder's path ends in. A place whose name has more
 * than the folder's own may also stand for one whose parents were renamed. */
static struct place *place_of_copy(const struct baseline *baseline, const char *folder) {
  struct place *best = NULL;
  size_t best_length = 0;
  for (guint i = 0; i < baseline->places->len; i++) {
    struct place *place = baseline->places->pdata[i];
    if (place->holder || !g_str_has_suffix(place->name, strrchr(folder, '/'))) continue;
    size_t length = g_str_has_suffix(folder, place->name) ? strlen(place->name) : 1;
    if (length <= best_length || !is_copy(place, folder)) continue;
    best = place;
    best_length = length;
  }
  return best;
}

static bool is_taken(const struct baseline *baseline, const char *name) {
  for (guint i = 0; i < baseline->places->len; i++) {
    const struct place *place = baseline->places->pdata[i];
    if (g_str_equal(place->name, name) && (place->holder || place->stems->len > 0)) return true;
  }
  return false;
}

/* Named by the shortest ending of the folder's path that is free. */
static struct place *new_place(struct baseline *baseline, const char *folder) {
  const char *ending = strrchr(folder, '/');
  while (ending > folder && is_taken(baseline, ending))
    ending = memrchr(folder, '/', (size_t)(ending - folder));
  g_autoptr(GString) name = g_string_new(ending);
  while (is_taken(baseline, name->str)) g_string_append_c(name, '+');
  struct place *place = place_new(name->str);
  g_ptr_array_add(baseline->places, place);
  return place;
}

static struct place *place_held_by(const struct baseline *baseline, const char *folder) {
  for (guint i = 0; i < baseline->places->len; i++) {
    struct place *place = baseline->places->pdata[i];
    if (g_strcmp0(place->holder, folder) == 0) return place;
  }
  return NULL;
}

static void assign_places(struct baseline *baseline, const struct selection *selection) {
  g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
  for (guint i = 0; i < selection->scenarios->len; i++)
    g_ptr_array_add(folders, folder_of(selection->scenarios->pdata[i]));
  for (guint i = 0; i < baseline->places->len; i++) {
    struct place *place = baseline->places->pdata[i];
    if (place->origin && !place_held_by(baseline, place->origin) &&
        g_ptr_array_find_with_equal_func(folders, place->origin, g_str_equal, NULL))
      place->holder = g_strdup(place->origin);
  }
  for (guint i = 0; i < folders->len; i++) {
    if (place_held_by(baseline, folders->pdata[i])) continue;
    struct place *place = place_of_copy(baseline, folders->pdata[i]);
    if (!place) place = new_place(baseline, folders->pdata[i]);
    place->holder = g_strdup(folders->pdata[i]);
  }
}

/* Judges the places whose origin lies within `folder`. */
static void judge_within(struct baseline *baseline, const char *folder) {
  for (guint i = 0; i < baseline->places->len; i++) {
    struct place *place = baseline->places->pdata[i];
    place->is_judged |= place->origin && lies_in(place->origin, folder);
  }
}

/* A shell's pattern for all of a suite's folders leaves a deleted one out. So this judges what is
 * gone from beside a selected folder, both `here` and `there`, in the checkout that was blessed. */
static void judge_gone_from(struct baseline *baseline, const char *here, const char *there) {
  for (guint i = 0; i < baseline->places->len; i++) {
    struct place *place = baseline->places->pdata[i];
    if (!place->origin || !lies_in(place->origin, there)) continue;
    g_autofree char *moved = g_strconcat(here, place->origin + strlen(there), NULL);
    place->is_judged |= !is_folder(place->origin) && !is_folder(moved);
  }
}

/* Whether a place with no origin has its folder above or beside `folder`, and not selected. */
static bool has_unselected_near(const struct baseline *baseline, const char *folder) {
  for (guint i = 0; i < baseline->places->len; i++) {
    const struct place *place = baseline->places->pdata[i];
    if (place->origin || place->holder) continue;
    for (g_autofree char *above = g_strdup(folder); *above; go_up(above)) {
      g_autofree char *near = g_strconcat(above, place->name, NULL);
      if (is_copy(place, near)) return true;
    }
  }
  return false;
}

/* A place whose folder is gone has no holder. It is judged if that folder was within or beside one
 * that the selection searched, here or in the checkout that was blessed. With no origin to go by,
 * it is judged if the selection seems to be all that was blessed: a folder of folders, with no more
 * near it. */
static void choose_places_to_judge(struct baseline *baseline, const struct selection *selection) {
  GHashTableIter each;
  g_hash_table_iter_init(&each, selection->searched);
  for (void *folder = NULL; g_hash_table_iter_next(&each, &folder, NULL);)
    judge_within(baseline, folder);
  bool searched_a_suite = false, is_partial = false;
  for (guint i = 0; i < baseline->places->len; i++) {
    struct place *place = baseline->places->pdata[i];
    if (!place->holder) continue;
    place->is_judged = true;
    g_autofree char *here = g_strdup(place->holder), *there = g_strdup(place->origin);
    do {
      searched_a_suite |= !g_str_equal(here, place->holder);
      if (there && *there && g_hash_table_contains(selection->searched, here))
        judge_within(baseline, there);
      if (there) go_up(there);
      go_up(here);
    } while (g_hash_table_contains(selection->searched, here));
    if (there) judge_gone_from(baseline, here, there);
    is_partial = is_partial || has_unselected_near(baseline, here);
  }
  for (guint i = 0; searched_a_suite && !is_partial && i < baseline->places->len; i++) {
    struct place *place = baseline->places->pdata[i];
    place->is_judged |= !place->origin;
  }
}

struct baseline *baseline_new(const char *folder, const struct selection *selection) {
  struct baseline *baseline = g_new(struct baseline, 1);
  *baseline = (struct baseline){g_strdup(folder), g_ptr_array_new_with_free_func(place_free)};
  read_places(baseline);
  assign_places(baseline, selection);
  /* Under ctest each scenario is a run, and `scn check` fails for an orphan in their stead. */
  if (selection->scenarios->len > 1 || g_hash_table_size(selection->searched) > 0)
    choose_places_to_judge(baseline, selection);
  return baseline;
}

void baseline_free(struct baseline *baseline) {
  if (!baseline) return;
  g_ptr_array_unref(baseline->places);
  g_free(baseline->folder);
  g_free(baseline);
}

const char *baseline_folder(const struct baseline *baseline) { return baseline->folder; }

static struct place *place_of(const struct baseline *baseline, const struct scenario *scenario) {
  g_autofree char *folder = folder_of(scenario);
  return place_held_by(baseline, folder);
}

static char *stem_of(const struct scenario *scenario) {
  g_autofree char *name = g_path_get_basename(scenario->path);
  return without_suffix(name, SCENARIO_SUFFIX);
}

char *baseline_path(const struct baseline *baseline, const struct scenario *scenario) {
  g_autofree char *stem = stem_of(scenario);
  return file_in(baseline, place_of(baseline, scenario), stem, OUTCOME_SUFFIX);
}

bool baseline_claim(struct baseline *baseline, const struct scenario *scenario, GError **error) {
  struct place *place = place_of(baseline, scenario);
  if (is_folder(place->origin)) return true;
  g_autofree char *path = file_in(baseline, place, ORIGIN_FILE, "");
  g_autofree char *folder = g_path_get_dirname(path);
  if (!make_folder(folder, error)) return false;
  g_free(place->origin);
  place->origin = g_strdup(place->holder);
  g_autoptr(GString) text = g_string_append_c(way_between(baseline->folder, place->holder), '\n');
  return write_output_file(path, text->str, text->len, error);
}

static bool is_orphan(const struct place *place, const char *stem) {
  g_autofree char *owner = place->holder ? scenario_in(place->holder, stem) : NULL;
  return place->is_judged && !(owner && g_file_test(owner, G_FILE_TEST_EXISTS));
}

static void remove_if_empty(const struct baseline *baseline, const struct place *place) {
  if (place->holder || place->stems->len > 0) return;
  g_autofree char *origin = file_in(baseline, place, ORIGIN_FILE, "");
  g_autofree char *folder = g_path_get_dirname(origin);
  unlink(origin);
  rmdir(folder);
}

char *baseline_follow_move(struct baseline *baseline, const struct scenario *scenario,
                           const GString *text) {
  g_autofree char *stem = stem_of(scenario), *path = baseline_path(baseline, scenario);
  for (guint i = 0, at = 0; !is_stored(path) && i < baseline->places->len; i++) {
    struct place *place = baseline->places->pdata[i];
    if (!g_ptr_array_find_with_equal_func(place->stems, stem, g_str_equal, &at) ||
        !is_orphan(place, stem))
      continue;
    g_autofree char *old_path = file_in(baseline, place, stem, OUTCOME_SUFFIX);
    g_autoptr(GString) old_text = golden_read(old_path, NULL);
    if (!old_text || !g_string_equal(old_text, text) || rename(old_path, path) != 0) continue;
    g_ptr_array_remove_index(place->stems, at);
    remove_if_empty(baseline, place);
    return g_steal_pointer(&old_path);
  }
  return NULL;
}

void baseline_add_orphans(const struct baseline *baseline, struct selection *selection) {
  for (guint i = 0; i < baseline->places->len; i++) {
    const struct place *place = baseline->places->pdata[i];
    for (guint j = 0; j < place->stems->len; j++) {
      const char *stem = place->stems->pdata[j];
      if (!is_orphan(place, stem)) continue;
      g_autofree char *path = file_in(baseline, place, stem, OUTCOME_SUFFIX);
      g_ptr_array_add(
          selection->orphans,
          g_strdup_printf("%s: orphaned outcome: its folder has no %s" SCENARIO_SUFFIX
                          "; if that has moved%s, bless it, or else delete this",
                          path, stem,
                          place->origin || place->holder ? "" : " or is in another suite"));
    }
  }
}

#include "golden/selection.h"

#include "golden/golden.h"
#include "support/paths.h"

#include <errno.h>
#include <sys/stat.h>

struct folder_search {
  struct selection *selection;
  GHashTable *seen; /* of the results of identity_of: links may repeat a folder, or loop */
  bool failed;
};

/* The suffix of a golden or a pin, or NULL for another file. */
static const char *stored_suffix(const char *path) {
  for (enum beside kind = 0; kind < BESIDE_KINDS; kind++)
    if (g_str_has_suffix(path, beside_suffixes[kind])) return beside_suffixes[kind];
  return NULL;
}

static const char *noun_for(const char *stored) {
  return stored_suffix(stored) == beside_suffixes[GOLDEN] ? "golden" : "pin";
}

static void add_orphan(struct folder_search *search, const char *stored, const char *reason) {
  g_ptr_array_add(search->selection->orphans, g_strdup_printf("%s: orphaned %s: %s; delete it",
                                                              stored, noun_for(stored), reason));
}

static const char *why_unneeded(const struct scenario *scenario, enum beside kind) {
  if (kind != GOLDEN) return "its scenario has no xfail for that profile";
  if (scenario->is_hotspot_only) return "its scenario is hotspot-only";
  return scenario->prints ? "its scenario does not use that profile"
                          : "its scenario prints nothing";
}

static void check_own_files(struct folder_search *search, const struct scenario *scenario) {
  for (size_t i = 0; nmt_profile_at(i); i++) {
    for (enum beside kind = 0; kind < BESIDE_KINDS; kind++) {
      g_autofree char *path = own_path(scenario, kind, nmt_profile_at(i));
      if (!scenario_needs(scenario, kind, nmt_profile_at(i)) &&
          g_file_test(path, G_FILE_TEST_EXISTS))
        add_orphan(search, path, why_unneeded(scenario, kind));
    }
  }
}

static void add_scenario(struct folder_search *search, const char *path) {
  g_autoptr(GError) error = NULL;
  /* The commands that a failure suggests must not take the path for an option. */
  g_autofree char *safe_path = g_strconcat(*path == '-' ? "./" : "", path, NULL);
  struct scenario *scenario = scenario_load(safe_path, &error);
  if (!scenario) {
    search->failed = input_error(error);
    return;
  }
  g_ptr_array_add(search->selection->scenarios, scenario);
  check_own_files(search, scenario);
}

static void check_has_owner(struct folder_search *search, const char *stored) {
  g_autofree char *stem = without_suffix(stored, stored_suffix(stored));
  char *dot = strrchr(stem, '.');
  const nmt_profile *profile = dot ? nmt_profile_find(dot + 1) : NULL;
  if (!profile || !g_str_equal(dot + 1, nmt_profile_name(profile))) {
    add_orphan(search, stored, "its name has no known profile");
    return;
  }
  *dot = '\0';
  g_autofree char *owner = g_strconcat(stem, SCENARIO_SUFFIX, NULL);
  if (!g_file_test(owner, G_FILE_TEST_EXISTS))
    add_orphan(search, stored, "no scenario of that name is beside it");
}

/* In a folder that can be listed but not searched, every entry may be one. */
static bool may_be_a_folder(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 ? S_ISDIR(status.st_mode)
                                  : errno != ENOENT && errno != ELOOP && errno != ENOTDIR;
}

/* Pushes a folder's entries on `pending`, so that they come off it in order. */
static void open_folder(struct folder_search *search, const char *folder, GQueue *pending) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GPtrArray) names = names_in(folder, &error);
  if (error)
    search->failed = input_error(error);
  else
    g_hash_table_add(search->selection->searched, real_path(folder));
  for (guint i = names->len; i-- > 0;) {
    const char *name = g_ptr_array_index(names, i);
    if (name[0] == '.') continue; /* .git, and the lock files of editors */
    g_autofree char *path =
        g_str_equal(folder, ".") ? g_strdup(name) : g_build_filename(folder, name, NULL);
    if (g_str_has_suffix(name, SCENARIO_SUFFIX) || stored_suffix(name) || may_be_a_folder(path))
      g_queue_push_head(pending, g_steal_pointer(&path));
    else if (strrchr(name, '.') && g_ascii_strcasecmp(strrchr(name, '.'), SCENARIO_SUFFIX) == 0)
      search->failed = usage_error(
          "%s would not be run: end its name in " SCENARIO_SUFFIX ", in small letters", path);
  }
}

/* A folder is the same under any name. A file is not: a link to a scenario has goldens of its own.
 */
static char *identity_of(const char *path, const struct stat *status) {
  struct stat folder = *status;
  g_autofree char *parent = g_path_get_dirname(path), *name = g_path_get_basename(path);
  bool is_named = !S_ISDIR(status->st_mode) && stat(parent, &folder) == 0;
  return g_strdup_printf("%ju:%ju/%s", (uintmax_t)folder.st_dev, (uintmax_t)folder.st_ino,
                         is_named ? name : "");
}

static void add_path(struct folder_search *search, const char *operand) {
  g_auto(GQueue) pending = G_QUEUE_INIT;
  g_queue_push_head(&pending, g_strdup(operand));
  for (bool is_operand = true; pending.length > 0; is_operand = false) {
    g_autofree char *path = g_queue_pop_head(&pending);
    struct stat status;
    if (stat(path, &status) != 0) {
      search->failed = usage_error("%s: %s", path, g_strerror(errno));
    } else if (!g_hash_table_add(search->seen, identity_of(path, &status))) {
      continue;
    } else if (S_ISDIR(status.st_mode)) {
      open_folder(search, path, &pending);
    } else if (!is_operand && !S_ISREG(status.st_mode)) {
      search->failed = usage_error("%s is not a plain file", path);
    } else if (!stored_suffix(path)) {
      add_scenario(search, path);
    } else if (is_operand) {
      search->failed = usage_error("%s is a %s file; name its scenario", path, noun_for(path));
    } else {
      check_has_owner(search, path);
    }
  }
}

struct selection *selection_load(char **paths) {
  g_autoptr(selection_t) selection = g_new(struct selection, 1);
  selection->scenarios = g_ptr_array_new_with_free_func((GDestroyNotify)scenario_free);
  selection->orphans = g_ptr_array_new_with_free_func(g_free);
  selection->searched = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  struct folder_search search = {selection, seen, false};

  if (!paths[0]) add_path(&search, ".");
  for (char **path = paths; *path; path++) add_path(&search, *path);
  if (!search.failed && selection->scenarios->len == 0) {
    selection_print_orphans(selection);
    search.failed = usage_error("no " SCENARIO_SUFFIX " files in %s%s",
                                paths[0] ? paths[0] : "the current folder",
                                paths[0] && paths[1] ? " or the other paths" : "");
  }
  return search.failed ? NULL : g_steal_pointer(&selection);
}

void selection_free(struct selection *selection) {
  if (!selection) return;
  g_ptr_array_unref(selection->scenarios);
  g_ptr_array_unref(selection->orphans);
  g_hash_table_unref(selection->searched);
  g_free(selection);
}

size_t selection_print_orphans(const struct selection *selection) {
  for (size_t i = 0; i < selection->orphans->len; i++)
    printf("%sFAIL%s  %s\n", colour(COLOUR_RED), colour(COLOUR_PLAIN),
           (char *)g_ptr_array_index(selection->orphans, i));
  return selection->orphans->len;
}

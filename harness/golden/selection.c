#include "golden/selection.h"

#include "golden/golden.h"

#include <errno.h>
#include <sys/stat.h>

struct search {
  struct selection *selection;
  GHashTable *seen;   /* files and folders, by device and inode: links may repeat them or loop */
  GHashTable *listed; /* folders, to the names in them */
  bool failed;
};

static int compare_names(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

static const GPtrArray *names_in(struct search *search, const char *folder) {
  GPtrArray *names = g_hash_table_lookup(search->listed, folder);
  if (names) return names;
  names = g_ptr_array_new_with_free_func(g_free);
  g_hash_table_insert(search->listed, g_strdup(folder), names);
  g_autoptr(GError) error = NULL;
  g_autoptr(GDir) directory = g_dir_open(folder, 0, &error);
  if (!directory) search->failed = input_error(error);
  for (const char *name = NULL; directory && (name = g_dir_read_name(directory));)
    g_ptr_array_add(names, g_strdup(name));
  g_ptr_array_sort(names, compare_names);
  return names;
}

static void add_orphan(struct search *search, const char *golden, const char *reason) {
  g_ptr_array_add(search->selection->orphans,
                  g_strdup_printf("%s: orphaned golden: %s", golden, reason));
}

static void check_own_goldens(struct search *search, const struct scenario *scenario) {
  const nmt_profile *profile = NULL;
  for (size_t i = 0; (profile = nmt_profile_at(i)); i++) {
    if (scenario->prints && scenario_uses_profile(scenario, profile)) continue;
    g_autofree char *golden = golden_path(scenario, profile);
    if (g_file_test(golden, G_FILE_TEST_EXISTS))
      add_orphan(search, golden,
                 scenario->prints ? "its scenario does not use that profile"
                                  : "its scenario prints nothing");
  }
}

static void add_scenario(struct search *search, const char *path) {
  g_autoptr(GError) error = NULL;
  /* The commands that a failure suggests must not take the path for an option. */
  g_autofree char *safe_path = g_strconcat(*path == '-' ? "./" : "", path, NULL);
  struct scenario *scenario = scenario_load(safe_path, &error);
  if (!scenario) {
    search->failed = input_error(error);
    return;
  }
  g_ptr_array_add(search->selection->scenarios, scenario);
  check_own_goldens(search, scenario);
}

static void check_golden_has_owner(struct search *search, const char *golden) {
  g_autofree char *stem = g_strndup(golden, strlen(golden) - strlen(GOLDEN_SUFFIX));
  char *dot = strrchr(stem, '.');
  const nmt_profile *profile = dot ? nmt_profile_find(dot + 1) : NULL;
  if (!profile || !g_str_equal(dot + 1, nmt_profile_name(profile))) {
    add_orphan(search, golden, "its name has no known profile");
    return;
  }
  *dot = '\0';
  g_autofree char *owner = g_strconcat(stem, SCENARIO_SUFFIX, NULL);
  if (!g_file_test(owner, G_FILE_TEST_EXISTS))
    add_orphan(search, golden, "no scenario of that name is beside it");
}

/* Pushes a folder's entries on `pending`, so that they come off it in order. */
static void open_folder(struct search *search, const char *folder, GQueue *pending) {
  const GPtrArray *names = names_in(search, folder);
  for (guint i = names->len; i-- > 0;) {
    const char *name = g_ptr_array_index(names, i);
    if (name[0] == '.') continue; /* .git, and the lock files of editors */
    g_autofree char *path =
        g_str_equal(folder, ".") ? g_strdup(name) : g_build_filename(folder, name, NULL);
    if (g_str_has_suffix(name, SCENARIO_SUFFIX) || g_str_has_suffix(name, GOLDEN_SUFFIX) ||
        g_file_test(path, G_FILE_TEST_IS_DIR))
      g_queue_push_head(pending, g_steal_pointer(&path));
  }
}

static void add_path(struct search *search, const char *operand) {
  g_auto(GQueue) pending = G_QUEUE_INIT;
  g_queue_push_head(&pending, g_strdup(operand));
  for (bool is_operand = true; pending.length > 0; is_operand = false) {
    g_autofree char *path = g_queue_pop_head(&pending);
    struct stat status;
    if (stat(path, &status) != 0) {
      search->failed = usage_error("%s: %s", path, g_strerror(errno));
    } else if (!g_hash_table_add(search->seen, g_strdup_printf("%ju:%ju", (uintmax_t)status.st_dev,
                                                               (uintmax_t)status.st_ino))) {
      continue;
    } else if (S_ISDIR(status.st_mode)) {
      open_folder(search, path, &pending);
    } else if (!g_str_has_suffix(path, GOLDEN_SUFFIX)) {
      add_scenario(search, path);
    } else if (is_operand) {
      search->failed = usage_error("%s is a golden file; name its scenario", path);
    } else {
      check_golden_has_owner(search, path);
    }
  }
}

struct selection *selection_load(char **paths) {
  g_autoptr(selection_t) selection = g_new(struct selection, 1);
  selection->scenarios = g_ptr_array_new_with_free_func((GDestroyNotify)scenario_free);
  selection->orphans = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GHashTable) listed =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
  struct search search = {selection, seen, listed, false};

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
  g_free(selection);
}

size_t selection_print_orphans(const struct selection *selection) {
  for (size_t i = 0; i < selection->orphans->len; i++)
    printf("%sFAIL%s  %s; delete it\n", colour(COLOUR_RED), colour(COLOUR_PLAIN),
           (char *)g_ptr_array_index(selection->orphans, i));
  return selection->orphans->len;
}

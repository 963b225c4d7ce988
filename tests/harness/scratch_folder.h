/* Runs each test of a program in an empty folder of its own. */
#ifndef SCN_TESTS_SCRATCH_FOLDER_H
#define SCN_TESTS_SCRATCH_FOLDER_H

#include "test.h"

#include <ftw.h>
#include <glib.h>
#include <stdio.h>
#include <unistd.h>

static char *scratch_folder;

static inline int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                               G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *position) {
  return remove(path);
}

static inline void remove_tree(const char *path) {
  assert_int_equal(nftw(path, remove_entry, FOPEN_MAX, FTW_DEPTH | FTW_PHYS), 0);
}

/* Makes the folders above it too. */
static inline void write_file(const char *path, const char *text) {
  g_autofree char *folder = g_path_get_dirname(path);
  assert_int_equal(g_mkdir_with_parents(folder, 0777), 0);
  FILE *file = fopen(path, "w");
  assert_true(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

BEFORE_EACH_TEST {
  scratch_folder = g_dir_make_tmp("scn-test-XXXXXX", NULL);
  assert_int_equal(chdir(scratch_folder), 0);
}

AFTER_EACH_TEST {
  assert_int_equal(chdir("/"), 0);
  remove_tree(scratch_folder);
  g_free(scratch_folder);
}

#endif

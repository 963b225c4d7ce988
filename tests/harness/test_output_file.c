#include "scratch_folder.h"
#include "support/output_file.h"

#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static void write_text(const char *path, const char *text) {
  assert_true(write_output_file(path, text, strlen(text), NULL));
}

static void assert_holds(const char *path, const char *expected) {
  g_autofree char *text = NULL;
  assert_true(g_file_get_contents(path, &text, NULL, NULL));
  assert_string_equal(text, expected);
}

static void assert_refused(const char *path, const char *message) {
  g_autoptr(GError) error = NULL;
  assert_false(write_output_file(path, "text", 4, &error));
  assert_string_equal(error->message, message);
}

TEST(a_plain_file_keeps_its_permissions) {
  write_text("file", "the old text");
  assert_int_equal(chmod("file", 0660), 0);
  write_text("file", "new");
  assert_holds("file", "new");
  struct stat status;
  assert_int_equal(stat("file", &status), 0);
  assert_int_equal(status.st_mode & ACCESSPERMS, 0660);
}

TEST(links_stay_and_their_target_is_written) {
  assert_int_equal(symlink("second", "first") | symlink("target", "second"), 0);
  write_text("first", "created");
  assert_holds("target", "created");
  write_text("first", "replaced");
  assert_holds("target", "replaced");
  assert_true(g_file_test("first", G_FILE_TEST_IS_SYMLINK));
  assert_true(g_file_test("second", G_FILE_TEST_IS_SYMLINK));
}

TEST(a_fifo_is_written_through) {
  assert_int_equal(mkfifo("fifo", 0600), 0);
  int reader = open("fifo", O_RDONLY | O_NONBLOCK);
  write_text("fifo", "text");
  char text[8] = "";
  assert_int_equal(read(reader, text, sizeof text - 1), 4);
  assert_string_equal(text, "text");
  close(reader);
}

TEST(an_error_names_the_path_and_the_cause) {
  assert_refused("absent/file", "cannot write absent/file: No such file or directory");
  assert_refused(".", "cannot write .: Is a directory");
  assert_int_equal(symlink("loop", "loop"), 0);
  assert_refused("loop", "cannot write loop: Too many levels of symbolic links");
}

/* The limit on a file's size sends a fatal signal in the middle of the write. */
TEST(a_signal_leaves_the_old_file_and_no_other) {
  write_text("file", "old");
  pid_t child = fork();
  if (child == 0) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){4, 4});
    signal(SIGXFSZ, SIG_DFL);
    _exit(write_output_file("file", "too long", 8, NULL));
  }
  int status = 0;
  assert_int_equal(waitpid(child, &status, 0), child);
  assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGXFSZ);
  assert_holds("file", "old");
  g_autoptr(GDir) entries = g_dir_open(".", 0, NULL);
  assert_string_equal(g_dir_read_name(entries), "file");
  assert_null(g_dir_read_name(entries));
}

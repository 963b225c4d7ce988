#include "support/text_file.h"
#include "test.h"

static void assert_normalises(const char *saved, const char *expected) {
  g_autoptr(GString) text = g_string_new(saved);
  normalise_line_ends(text);
  assert_string_equal(text->str, expected);
  assert_int_equal(text->len, strlen(expected));
}

TEST(every_line_end_becomes_a_newline) {
  assert_normalises("a\r\nb\rc\n\r", "a\nb\nc\n\n");
  assert_normalises("\xef\xbb\xbf#\n", "#\n");
  assert_normalises("\xef\xbb\xbf", "");
  assert_normalises("", "");
}

TEST(a_bad_byte_is_placed_in_characters) {
  g_autoptr(GString) text = g_string_new("one\n\xc3\xa9\xc3\xa9");
  g_autoptr(GError) error = NULL;
  assert_true(require_utf8("a", text, &error));
  g_string_truncate(text, text->len - 1);
  assert_false(require_utf8("a", text, &error));
  assert_string_equal(error->message,
                      "a:2:2: the file is not UTF-8 text (byte 0xc3); save it as UTF-8");
}

TEST(a_stream_without_end_stops_at_the_limit) {
  g_autoptr(GError) error = NULL;
  assert_null(read_text_file("/dev/zero", 1, &error));
  assert_string_equal(error->message, "/dev/zero: the file is larger than the limit of 1 MB");
}

#include "support/text_file.h"

#include "support/cli.h"

#include <errno.h>
#include <sys/stat.h>

void normalise_line_ends(GString *text) {
  if (g_str_has_prefix(text->str, "\xef\xbb\xbf")) g_string_erase(text, 0, 3);
  char *to = memchr(text->str, '\r', text->len);
  if (!to) return;
  for (const char *from = to, *end = text->str + text->len; from < end; from++) {
    if (*from != '\r')
      *to++ = *from;
    else if (from[1] != '\n')
      *to++ = '\n';
  }
  g_string_truncate(text, (gsize)(to - text->str));
}

/* Returns an errno value. A pipe has no size to ask for, so the limit is also checked on the way.
 */
static int read_stream(FILE *stream, size_t most_bytes, GString *text) {
  struct stat status;
  if (fstat(fileno(stream), &status) == 0 && (size_t)status.st_size > most_bytes) return EFBIG;
  char piece[65536];
  for (size_t length = 0; (length = fread(piece, 1, sizeof piece, stream)) > 0;) {
    if (text->len + length > most_bytes) return EFBIG;
    g_string_append_len(text, piece, (gssize)length);
  }
  return ferror(stream) ? errno : 0;
}

GString *read_text_file(const char *path, size_t most_megabytes, GError **error) {
  g_autoptr(GString) text = g_string_new(NULL);
  FILE *stream = g_str_equal(path, "-") ? stdin : fopen(path, "rbe");
  int failure = stream ? read_stream(stream, most_megabytes * MEGABYTE, text) : errno;
  if (stream && stream != stdin) fclose(stream);
  if (failure == EFBIG)
    set_error(error, "%s: the file is larger than the limit of %zu MB", path, most_megabytes);
  else if (failure)
    set_error(error, "%s: %s", path, g_strerror(failure));
  if (failure) return NULL;
  normalise_line_ends(text);
  return g_steal_pointer(&text);
}

gboolean fail_at_byte(const char *path, const GString *text, const char *bad, const char *problem,
                      GError **error) {
  size_t line = 1;
  const char *line_start = text->str;
  for (const char *at = text->str; at < bad; at++) {
    if (*at != '\n') continue;
    line++;
    line_start = at + 1;
  }
  return set_error(error, "%s:%zu:%ld: %s", path, line,
                   g_utf8_strlen(line_start, bad - line_start) + 1, problem);
}

gboolean require_utf8(const char *path, const GString *text, GError **error) {
  const char *bad = NULL;
  if (g_utf8_validate_len(text->str, text->len, &bad)) return TRUE;
  g_autofree char *problem = g_strdup_printf(
      "the file is not UTF-8 text (byte 0x%02x); save it as UTF-8", (unsigned char)*bad);
  return fail_at_byte(path, text, bad, problem, error);
}

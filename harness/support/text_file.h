/* The one way in for text that people saved. */
#ifndef SCN_SUPPORT_TEXT_FILE_H
#define SCN_SUPPORT_TEXT_FILE_H

#include <glib.h>

enum { MEGABYTE = 1024 * 1024 };

/* The bytes of a file ("-" is standard input), without a BOM and with every line end as "\n".
 * Refuses more than `most_megabytes`. Free the result with g_string_free. */
GString *read_text_file(const char *path, size_t most_megabytes, GError **error);

/* Drops a BOM, and turns "\r\n" and "\r" into "\n". */
void normalise_line_ends(GString *text);

/* Fails with the line and column of the first byte that is not UTF-8 text. */
gboolean require_utf8(const char *path, const GString *text, GError **error);
/* Sets "path:line:column: problem" for a byte that must not be echoed, and returns FALSE. */
gboolean fail_at_byte(const char *path, const GString *text, const char *bad, const char *problem,
                      GError **error);

#endif

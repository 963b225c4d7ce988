/* A sink of libnmt's that appends to a string. */
#ifndef SCN_SUPPORT_STRING_SINK_H
#define SCN_SUPPORT_STRING_SINK_H

#include <glib.h>
#include <nmt/base.h>

static inline void append_to_string(void *string, const char *text, size_t length) {
  g_string_append_len(string, text, (gssize)length);
}

static inline nmt_sink string_sink(GString *string) { return (nmt_sink){append_to_string, string}; }

#endif

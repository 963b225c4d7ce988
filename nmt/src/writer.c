#include "writer.h"

#include "util.h"

#include <stdarg.h>
#include <string.h>

void nmti_writer_flush(struct writer *out) {
  if (out->length > 0) out->sink.write(out->sink.context, out->buffer, out->length);
  out->length = 0;
}

void nmti_write(struct writer *out, const char *text) {
  for (size_t left = strlen(text); left > 0;) {
    if (out->length == sizeof out->buffer) nmti_writer_flush(out);
    size_t part = smaller(left, sizeof out->buffer - out->length);
    memcpy(out->buffer + out->length, text, part);
    out->length += part;
    text += part;
    left -= part;
  }
}

void nmti_writef(struct writer *out, const char *format, ...) {
  char text[256];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  nmti_write(out, text);
}

static void write_to_stream(void *stream, const char *text, size_t length) {
  fwrite(text, 1, length, stream);
}

nmt_sink nmt_stream_sink(FILE *stream) { return (nmt_sink){write_to_stream, stream}; }

/* Buffered text on its way to a sink. It allocates nothing. */
#ifndef NMT_SRC_WRITER_H
#define NMT_SRC_WRITER_H

#include <nmt/base.h>

struct writer {
  nmt_sink sink;
  size_t length;
  char buffer[2048];
};

void nmti_write(struct writer *out, const char *text);
/* For numbers and our own words, up to 255 bytes. Text of any length goes through nmti_write. */
__attribute__((format(printf, 2, 3))) void nmti_writef(struct writer *out, const char *format, ...);
void nmti_writer_flush(struct writer *out);

#endif

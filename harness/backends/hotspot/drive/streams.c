/* What the library writes: HotSpot's streams on buffers of ours, and its messages. Those are its
 * log's warnings, such as a malloc limit's, and the fatal errors that a scenario asked for. */
#include "backends/hotspot/drive/drive.h"

#include <errno.h>
#include <sys/mman.h>

/* Untouched pages cost nothing, so the buffer can be as large as a transcript may get. It is not
 * from malloc, where a sanitizer would touch an eighth as many in each child. */
word stream_open(struct stream *stream, size_t capacity) {
  if (!stream->text)
    stream->text = mmap(NULL, capacity, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (stream->text == MAP_FAILED) g_error("cannot map a report's buffer: %s", g_strerror(errno));
  stream->text[0] = '\0';
  memset(stream->object, 0, sizeof stream->object);
  CALL(BIND_NEW_STREAM, (word)stream->object, (word)stream->text, capacity);
  return (word)stream->object;
}

static GMutex lock;
static GString *messages;

void add_message(const char *text) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
  if (!messages) messages = g_string_new(NULL);
  g_string_append_printf(messages, "%s%s", text, g_str_has_suffix(text, "\n") ? "" : "\n");
}

void take_messages(GString *text) {
  g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
  if (!messages) return;
  g_string_append(text, messages->str);
  g_string_truncate(messages, 0);
}

/* The real one goes on to decorate the line with the time and the thread. */
static G_GNUC_PRINTF(3, 0) void write_log(word tag_set, int level, const char *format,
                                          va_list arguments) {
  (void)tag_set, (void)level;
  g_autofree char *line = g_strdup_vprintf(format, arguments);
  add_message(line);
}

const struct redirection streams_redirections[] = {
    REPLACE(BIND_WRITE_LOG, write_log),
    NO_MORE_REDIRECTIONS,
};

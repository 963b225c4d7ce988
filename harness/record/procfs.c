#include "record/procfs.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PAGES_AT_ONCE = 512, PAGE_IS_PRESENT_BIT = 63, BLOCK_BYTES = 512, MOST_COMMAND_BYTES = 300 };

static int open_part(pid_t pid, const char *part) {
  g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, part);
  return open(path, O_RDONLY | O_CLOEXEC);
}

/* Empty if it cannot be read. `length` may be NULL. */
static char *read_part(pid_t pid, const char *part, size_t *length) {
  g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, part);
  char *text = NULL;
  return g_file_get_contents(path, &text, length, NULL) ? text : g_strdup("");
}

static char *read_part_of_thread(pid_t pid, pid_t thread, const char *part) {
  g_autofree char *path = g_strdup_printf("task/%d/%s", thread, part);
  return read_part(pid, path, NULL);
}

/* A line starts as "7f00-7f10 r--p". */
bool procfs_map(pid_t pid, spans_t *mapped, spans_t *accessible) {
  g_autofree char *text = read_part(pid, "maps", NULL);
  for (char *at = text, *end = NULL; (end = strchr(at, '\n')); at = end + 1) {
    struct span span = {.start = g_ascii_strtoull(at, &at, 16)};
    span.end = g_ascii_strtoull(at + 1, &at, 16);
    spans_add(mapped, span);
    if (at[1] == 'r') spans_add(accessible, span);
  }
  return *text;
}

bool procfs_has_loaded(pid_t pid, const char *library) {
  g_autofree char *text = read_part(pid, "maps", NULL);
  g_autofree char *ending = g_strdup_printf("/%s\n", library);
  return strstr(text, ending);
}

static bool read_all(int descriptor, void *buffer, size_t bytes, uint64_t offset) {
  ssize_t count = pread(descriptor, buffer, bytes, (off_t)offset);
  if (count >= 0 && (size_t)count < bytes) errno = ESRCH;
  return count >= 0 && (size_t)count == bytes;
}

static bool add_resident(int page_map, struct span span, spans_t *resident) {
  uint64_t page_bytes = (uint64_t)getpagesize(), entries[PAGES_AT_ONCE];
  uint64_t page = (span.start + page_bytes - 1) / page_bytes, end = span.end / page_bytes;
  while (page < end) {
    size_t count = MIN(end - page, PAGES_AT_ONCE);
    if (!read_all(page_map, entries, count * sizeof *entries, page * sizeof *entries)) return false;
    for (size_t i = 0; i < count; i++, page++)
      if (entries[i] >> PAGE_IS_PRESENT_BIT)
        spans_add(resident, span_of(page * page_bytes, page_bytes));
  }
  return true;
}

bool procfs_resident_pages(pid_t pid, const spans_t *within, spans_t *resident) {
  int page_map = open_part(pid, "pagemap");
  if (page_map < 0) return false;
  bool is_known = true;
  for (size_t i = 0; is_known && i < within->len; i++)
    is_known = add_resident(page_map, spans_at(within, i), resident);
  close(page_map);
  return is_known;
}

bool procfs_read(pid_t pid, uintptr_t address, void *buffer, size_t bytes) {
  int memory = open_part(pid, "mem");
  if (memory < 0) return false;
  bool is_read = read_all(memory, buffer, bytes, address);
  close(memory);
  return is_read;
}

uint64_t procfs_file_bytes(pid_t pid, int descriptor) {
  g_autofree char *path = g_strdup_printf("/proc/%d/fd/%d", pid, descriptor);
  struct stat file;
  return stat(path, &file) == 0 ? (uint64_t)file.st_blocks * BLOCK_BYTES : 0;
}

uint64_t procfs_status_number(pid_t pid, const char *field, unsigned base) {
  g_autofree char *text = read_part(pid, "status", NULL);
  g_autofree char *label = g_strdup_printf("\n%s:", field);
  const char *line = strstr(text, label);
  return line ? g_ascii_strtoull(line + strlen(label), NULL, base) : 0;
}

char *procfs_command(pid_t pid) {
  size_t length = 0;
  g_autofree char *words = read_part(pid, "cmdline", &length);
  g_autoptr(GString) command = g_string_new(NULL);
  for (size_t at = 0; at < length; at += strlen(words + at) + 1)
    append_shell_word(command, words + at);
  g_autofree char *line = g_strchug(g_strescape(command->str, "\"\\"));
  if (strlen(line) <= MOST_COMMAND_BYTES) return g_steal_pointer(&line);
  const int half = MOST_COMMAND_BYTES / 2; /* the main class is near the end */
  return g_strdup_printf("%.*s ... %s", half, line, line + strlen(line) - half);
}

GArray *procfs_threads(pid_t pid) {
  GArray *threads = g_array_new(FALSE, FALSE, sizeof(pid_t));
  g_autofree char *path = g_strdup_printf("/proc/%d/task", pid);
  g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
  for (const char *name = NULL; folder && (name = g_dir_read_name(folder));)
    g_array_append_vals(threads, &(pid_t){(pid_t)strtol(name, NULL, 10)}, 1);
  return threads;
}

GArray *procfs_children(pid_t pid) {
  GArray *children = g_array_new(FALSE, FALSE, sizeof(pid_t));
  g_autoptr(GArray) threads = procfs_threads(pid);
  for (size_t i = 0; i < threads->len; i++) {
    g_autofree char *text = read_part_of_thread(pid, g_array_index(threads, pid_t, i), "children");
    char *at = text;
    for (pid_t child = 0; (child = (pid_t)strtol(at, &at, 10));)
      g_array_append_val(children, child);
  }
  return children;
}

bool procfs_has_thread(pid_t pid, pid_t thread) {
  g_autofree char *path = g_strdup_printf("/proc/%d/task/%d", pid, thread);
  return access(path, F_OK) == 0;
}

/* After the name come the state, ten other fields, and the user and the system time. */
bool procfs_thread_is_busy(pid_t pid, pid_t thread, uint64_t *ticks) {
  enum { USER_TIME = 11, SYSTEM_TIME, FIELDS };
  g_autofree char *text = read_part_of_thread(pid, thread, "stat");
  const char *name_end = strrchr(text, ')');
  if (!name_end || !strchr("RDTt", name_end[2])) return false;
  g_auto(GStrv) fields = g_strsplit(name_end + 2, " ", FIELDS + 1);
  if (g_strv_length(fields) < FIELDS) return false;
  *ticks = g_ascii_strtoull(fields[USER_TIME], NULL, 10) +
           g_ascii_strtoull(fields[SYSTEM_TIME], NULL, 10);
  return true;
}

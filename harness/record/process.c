#include "record/process.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum { PAGES_AT_ONCE = 512, PAGE_IS_PRESENT_BIT = 63 };
enum { RANGE_FIELD, ACCESS_FIELD, OFFSET_FIELD, DEVICE_FIELD, INODE_FIELD, PATH_FIELD, FIELDS };

static int open_part(pid_t pid, const char *part) {
  g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, part);
  return open(path, O_RDONLY | O_CLOEXEC);
}

static void clear_mapping(void *mapping) { g_free(((struct mapping *)mapping)->path); }

static void add_mapping(GArray *mappings, const char *line) {
  g_auto(GStrv) fields = g_strsplit(line, " ", FIELDS);
  if (g_strv_length(fields) < FIELDS) return;
  char *dash = NULL;
  struct mapping mapping = {
      .span.start = g_ascii_strtoull(fields[RANGE_FIELD], &dash, 16),
      .is_readable = strchr(fields[ACCESS_FIELD], 'r'),
      .path = g_strdup(g_strstrip(fields[PATH_FIELD])),
  };
  mapping.span.end = g_ascii_strtoull(dash + 1, NULL, 16);
  g_array_append_val(mappings, mapping);
}

GArray *process_mappings(pid_t pid) {
  GArray *mappings = g_array_new(FALSE, FALSE, sizeof(struct mapping));
  g_array_set_clear_func(mappings, clear_mapping);
  g_autofree char *path = g_strdup_printf("/proc/%d/maps", pid);
  FILE *file = fopen(path, "re");
  if (!file) return mappings;
  g_autofree char *line = NULL;
  for (size_t capacity = 0; getline(&line, &capacity, file) > 0;) add_mapping(mappings, line);
  fclose(file);
  return mappings;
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

bool process_resident_pages(pid_t pid, const spans_t *within, spans_t *resident) {
  int page_map = open_part(pid, "pagemap");
  if (page_map < 0) return false;
  bool is_known = true;
  for (size_t i = 0; is_known && i < within->len; i++)
    is_known = add_resident(page_map, spans_at(within, i), resident);
  close(page_map);
  return is_known;
}

bool process_read(pid_t pid, uintptr_t address, void *buffer, size_t bytes) {
  int memory = open_part(pid, "mem");
  if (memory < 0) return false;
  bool is_read = read_all(memory, buffer, bytes, address);
  close(memory);
  return is_read;
}

/* Stand-ins for what the rest of a JVM gives its tracker: call stacks and their names, probes for
 * readable memory, and the figures of classes, metaspace and the archive. */
#include "backends/hotspot/drive/drive.h"

#include <errno.h>
#include <sys/syscall.h>
#include <unistd.h>

static _Thread_local nmt_stack current_site;

/* A lookup asks about every 8 bytes of a page or two. */
static _Thread_local struct {
  word page;
  bool is_readable;
} probed;

void rest_of_jvm_step(const nmt_stack *site) {
  current_site = site && driver.scenario->level == NMT_LEVEL_DETAIL ? *site : (nmt_stack){{0}};
  memset(&probed, 0, sizeof probed); /* the last step may have mapped or unmapped that page */
}

word native_stack(void) {
  static _Thread_local word stack[STACK_OBJECT_WORDS];
  CALL(BIND_NEW_STACK, (word)stack, (word)current_site.frames, NMT_STACK_DEPTH);
  return (word)stack;
}

static int walk_stack(word *frames, int capacity) {
  for (int i = 0; i < capacity; i++) frames[i] = i < NMT_STACK_DEPTH ? current_site.frames[i] : 0;
  return MIN(capacity, NMT_STACK_DEPTH);
}

static bool give_name(const char *name, char *buffer, int capacity, int *offset) {
  g_strlcpy(buffer, name ? name : "", (gsize)capacity);
  if (offset) *offset = name ? 0 : -1;
  return name != NULL;
}

static bool name_function(word address, char *buffer, int capacity, int *offset) {
  const struct named_frame *frame =
      driver.scenario ? scenario_frame(driver.scenario, address) : NULL;
  bool is_named = give_name(frame ? frame->function : NULL, buffer, capacity, offset);
  if (frame && offset) *offset = frame->offset;
  return is_named;
}

static bool name_library(word address, char *buffer, int capacity, int *offset) {
  const struct named_frame *frame =
      driver.scenario ? scenario_frame(driver.scenario, address) : NULL;
  return give_name(frame ? frame->library : NULL, buffer, capacity, offset);
}

/* HotSpot's probes need its signal handlers. A sandbox may deny process_vm_readv, and qemu-user has
 * none. A sanitizer would check the argument of write(). */
static bool kernel_can_read(word address) {
  int ends[2];
  if (pipe(ends) != 0) g_error("cannot probe memory: %s", g_strerror(errno));
  bool could = syscall(SYS_write, ends[1], address, 1) == 1;
  close(ends[0]);
  close(ends[1]);
  return could;
}

static bool is_readable(const char *address) {
  word page = (word)address - (word)address % PAGE_BYTES;
  if (page != probed.page) {
    probed.page = page;
    probed.is_readable = kernel_can_read(page);
  }
  return probed.is_readable;
}

static bool is_range_readable(const char *from, const char *to) {
  return is_readable(from) && is_readable(to - 1);
}

static struct metaspace_figures spaces[2]; /* by SPACE_METADATA and SPACE_CLASS */
static word archive_readonly_bytes;

#define WORDS_OF(name, space, figure)                                                              \
  static word name(void) { return spaces[space].figure / sizeof(word); }
WORDS_OF(metadata_reserved, SPACE_METADATA, reserved)
WORDS_OF(metadata_committed, SPACE_METADATA, committed)
WORDS_OF(metadata_used, SPACE_METADATA, used)
WORDS_OF(class_reserved, SPACE_CLASS, reserved)
WORDS_OF(class_committed, SPACE_CLASS, committed)
WORDS_OF(class_used, SPACE_CLASS, used)

static const struct metaspace_figures *space_of_type(int type) {
  return &spaces[type == CLASS_TYPE ? SPACE_CLASS : SPACE_METADATA];
}

static word reserved_bytes(int type) { return space_of_type(type)->reserved; }
static word committed_bytes(int type) { return space_of_type(type)->committed; }
static word free_bytes(int type) { return space_of_type(type)->free; }
static word readonly_bytes(void) { return archive_readonly_bytes; }
static word nothing(void) { return 0; }
static bool yes(void) { return true; }

const struct redirection rest_of_jvm_redirections[] = {
    REPLACE(BIND_WALK_STACK, walk_stack),
    REPLACE(BIND_NAME_FUNCTION, name_function),
    REPLACE(BIND_NAME_LIBRARY, name_library),
    REPLACE(BIND_NAME_SOURCE, nothing),
    REPLACE(BIND_IS_READABLE, is_readable),
    REPLACE(BIND_IS_RANGE_READABLE, is_range_readable),
    REPLACE(BIND_METASPACE_IS_READY, yes),
    REPLACE(BIND_METASPACE_REPORT, nothing),
    REPLACE(BIND_METADATA_RESERVED_WORDS, metadata_reserved),
    REPLACE(BIND_METADATA_COMMITTED_WORDS, metadata_committed),
    REPLACE(BIND_METADATA_USED_WORDS, metadata_used),
    REPLACE(BIND_CLASS_RESERVED_WORDS, class_reserved),
    REPLACE(BIND_CLASS_COMMITTED_WORDS, class_committed),
    REPLACE(BIND_CLASS_USED_WORDS, class_used),
    REPLACE(BIND_SPACE_RESERVED_BYTES, reserved_bytes),
    REPLACE(BIND_SPACE_COMMITTED_BYTES, committed_bytes),
    REPLACE(BIND_SPACE_FREE_BYTES, free_bytes),
    REPLACE(BIND_SPACE_UNCARVED_BYTES, nothing),
    REPLACE(BIND_READONLY_BYTES, readonly_bytes),
    NO_MORE_REDIRECTIONS,
};

void set_classes(word instances, word arrays) {
  CALL(BIND_SET_INSTANCE_CLASSES, instances);
  if (is_bound(BIND_ARRAY_CLASSES)) VARIABLE(word, BIND_ARRAY_CLASSES) = arrays;
}

void set_metaspace(size_t space, const struct metaspace_figures *figures) {
  spaces[space] = *figures;
  if (!is_bound(BIND_SPACE_USED_WORDS)) return;
  size_t type = space == SPACE_CLASS ? CLASS_TYPE : METADATA_TYPE;
  (&VARIABLE(word, BIND_SPACE_USED_WORDS))[type] = figures->used / sizeof(word);
  (&VARIABLE(word, BIND_SPACE_CAPACITY_WORDS))[type] = figures->used / sizeof(word);
}

void set_readonly_bytes(word bytes) { archive_readonly_bytes = bytes; }

/* What a JVM told its tracker, decoded from the recorder's messages and written as scenario lines.
 */
#ifndef SCN_RECORD_CALLS_H
#define SCN_RECORD_CALLS_H

#include "record/hooks.h"
#include "record/sites.h"
#include "support/spans.h"

enum call_kind {
  CALL_RESERVE,
  CALL_COMMIT,
  CALL_UNCOMMIT,
  CALL_RELEASE,
  CALL_RETAG,
  CALL_SPLIT,
  CALL_THREAD_START,
  CALL_THREAD_END,
  CALL_FILE,
  CALL_FILE_ALLOC,
  CALL_FILE_FREE,
  CALL_MALLOC,
  CALL_FREE,
  CALL_ARENA_CHANGE,
  CALL_PROTECT,
  CALL_UNPROTECT,
};

struct call {
  enum call_kind kind;
  bool is_of_probe;        /* a commit of resident stack pages, by a report */
  uint64_t object;         /* the address of a block or a file */
  uint64_t address, bytes; /* in a file, the address is an offset */
  uint64_t split_offset;
  int64_t added_bytes, added_arenas;
  const struct build_tag *tag, *high_tag;
  const struct site *site; /* or NULL */
  const char *title;       /* of a file; it lasts as long as its message */
};

static inline struct span call_span(const struct call *call) {
  return span_of(call->address, call->bytes);
}

/* Whether the tracker hears of it. Only then does it have a line. */
static inline bool call_is_told(const struct call *call) {
  return call->kind != CALL_PROTECT && call->kind != CALL_UNPROTECT;
}

static inline bool call_reserves(const struct call *call) {
  return call->kind == CALL_RESERVE || call->kind == CALL_THREAD_START;
}

struct decoder {
  const struct build *jvm;
  struct sites *sites;
  enum role roles[MOST_HOOKS];
  uint64_t moving_block;                 /* of the latest realloc */
  const struct build_tag *split_tags[2]; /* of the latest two reservations inside a split */
};

/* False if the message is no operation of its own, such as a step of another one. */
bool decode_call(struct decoder *decoder, const struct message *message, uint64_t *following,
                 struct call *call);

struct naming {
  const char *name;   /* of the call's block or file, or of the region or stack that it makes */
  const char *anchor; /* if there is one, addresses are offsets from this region */
  uint64_t anchor_address;
};

/* Appends the call's line, but not that of its site. */
void append_call(GString *text, const struct call *call, struct naming naming);
void append_expectation(GString *text, const char *tag, nmt_figure figure, uint64_t value);

enum { NUMBERED_NAME_BYTES = 16 };
/* Such as "b12", somewhere in `buffer`. */
const char *numbered_name(char buffer[NUMBERED_NAME_BYTES], char letter, unsigned number);

#endif

/* What a JVM told its tracker, decoded from the recorder's messages and written as scenario lines.
 */
#ifndef SCN_RECORD_CALLS_H
#define SCN_RECORD_CALLS_H

#include "language/op.h"
#include "record/hooks.h"
#include "record/sites.h"
#include "support/spans.h"

/* An operation, with the JVM's own things where a scenario has numbers. */
struct tracker_call {
  struct op op;     /* its address is a real one, or an offset in a file */
  bool is_of_probe; /* a commit of resident stack pages, by a report */
  uint64_t object;  /* the address of a block or a file */
  const struct build_tag *tag, *high_tag;
  const struct site *site; /* or NULL */
  const char *text;        /* a file's title; it lasts as long as its message */
};

static inline struct span call_span(const struct tracker_call *call) {
  return span_of(call->op.address, call->op.bytes);
}

static inline bool call_reserves(const struct tracker_call *call) {
  return call->op.verb == VERB_RESERVE || call->op.verb == VERB_THREAD_START;
}

/* Something that the JVM did, and that the tracker does not hear of. */
struct notice {
  enum notice_kind { NOTICE_PROTECT, NOTICE_UNPROTECT } kind;
  struct span span;
};

struct decoder {
  const struct build *jvm;
  struct sites *sites;
  enum role roles[MOST_HOOKS];
  uint64_t moving_block;                 /* of the latest realloc */
  const struct build_tag *split_tags[2]; /* of the latest two reservations inside a split */
};

/* False if the message is no operation of its own, such as a step of another one. */
bool decode_call(struct decoder *decoder, const struct message *message, uint64_t *following,
                 struct tracker_call *call);
bool decode_notice(struct decoder *decoder, const struct message *message, struct notice *notice);

struct naming {
  const char *name;   /* of the call's block or file, or of the region or stack that it makes */
  const char *anchor; /* if there is one, addresses are offsets from this region */
  uint64_t anchor_address;
};

/* Appends the call's line, but not that of its site. */
void append_call(GString *text, const struct tracker_call *call, struct naming naming);
void append_expectation(GString *text, const char *tag, nmt_figure figure, uint64_t value);

enum { NUMBERED_NAME_BYTES = 16 };
/* Such as "b12", somewhere in `buffer`. */
const char *numbered_name(char buffer[NUMBERED_NAME_BYTES], char letter, unsigned number);

#endif

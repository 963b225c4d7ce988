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
  /* Its address is a real one, or an offset in a file. `has_site` is set for an empty stack too. */
  struct op op;
  bool is_of_probe; /* a commit of resident stack pages, by a report */
  uint64_t object;  /* the address of a block or a file */
  const struct build_tag *tag, *high_tag;
  const struct site *site; /* or NULL */
  const char *text;        /* a scale, or a file's title, which lasts as long as its message */
  pid_t thread;
  bool lacks_map_lock; /* known only in an audit, from JDK 25 on */
};

static inline struct span call_span(const struct tracker_call *call) {
  return span_of(call->op.address, call->op.bytes);
}

static inline bool call_reserves(const struct tracker_call *call) {
  return call->op.verb == VERB_RESERVE || call->op.verb == VERB_THREAD_START;
}

static inline bool call_is_on_file(const struct tracker_call *call) {
  return call->op.verb == VERB_FILE || call->op.verb == VERB_FILE_ALLOC ||
         call->op.verb == VERB_FILE_FREE;
}

/* Something else that the JVM did. Each kind's comment names the fields that it sets. */
enum notice_kind {
  NOTICE_MAP,       /* span, site: libjvm.so has mapped a new range */
  NOTICE_REMAP,     /* span, is_accessible, shared_file: it has mapped over a range */
  NOTICE_UNMAP,     /* span */
  NOTICE_PROTECT,   /* span: it is made inaccessible on purpose */
  NOTICE_UNPROTECT, /* span */
  NOTICE_NEW_SITE,  /* tag, site: a block from a stack that was not seen lately, or an empty one */
  NOTICE_THREAD_ENTERS,   /* thread, span: which is a byte of its stack */
  NOTICE_THREAD_LEAVES,   /* thread */
  NOTICE_THREAD_DETACHES, /* thread: it leaves through JNI */
  NOTICE_START_UP_ENDS,
  NOTICE_ARENAS_OUT_OF_ORDER, /* the recorder gave up waiting for an arena's function */
  /* For an audit, the JVM takes a summary now and then. Its thread waits at these two. */
  NOTICE_BEFORE_PROBE,
  NOTICE_AFTER_PROBE, /* report, is_last: the last is taken as the JVM starts to shut down */
};

struct notice {
  enum notice_kind kind;
  struct span span;
  const struct build_tag *tag;
  const struct site *site; /* or NULL */
  pid_t thread;
  int shared_file;    /* a descriptor, or -1 */
  const char *report; /* it lasts as long as its message */
  bool is_accessible, is_last;
};

struct decoder {
  const struct build *jvm;
  struct sites *sites;
  enum role roles[MOST_HOOKS];
  uint64_t moving_block;                 /* of the latest realloc */
  const struct build_tag *split_tags[2]; /* of the latest two reservations inside a split */
  bool is_detail;                        /* of the latest baseline that a report took */
  bool awaits_scale;
  enum report_choice report; /* that is being printed */
};

/* False if the message is no operation of its own, such as a step of another one. */
bool decode_call(struct decoder *decoder, const struct message *message, uint64_t *following,
                 struct tracker_call *call);
bool decode_notice(struct decoder *decoder, const struct message *message,
                   const uint64_t *following, struct notice *notice);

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

/* A JVM's regions as its tracker has them, kept by giving the reference the same calls. */
#ifndef SCN_RECORD_LEDGER_H
#define SCN_RECORD_LEDGER_H

#include "record/calls.h"

struct ledger;

struct ledger *ledger_new(const nmt_profile *profile);
/* Accepts NULL. */
void ledger_free(struct ledger *ledger);
typedef struct ledger ledger_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ledger_t, ledger_free)

/* A call that is not about regions or files changes nothing. */
nmt_status ledger_apply(struct ledger *ledger, const struct tracker_call *call);
uint64_t ledger_figure(struct ledger *ledger, nmt_tag tag, nmt_figure figure);
/* To the end of the address's region, or 0. Unlike the two below, it does not walk the map. */
uint64_t ledger_bytes_from(struct ledger *ledger, uint64_t address);

enum claim { CLAIM_RESERVED, CLAIM_COMMITTED };

/* A new set of all the addresses that the tracker says are so, under a tag or NMT_TAG_TOTAL. */
spans_t *ledger_claims(struct ledger *ledger, enum claim claim, nmt_tag tag);

struct entry {
  struct span span; /* empty if there is no such entry */
  nmt_tag tag;
  const struct site *site;
};

/* The region, or the committed range, that has the address. */
struct entry ledger_entry(struct ledger *ledger, enum claim claim, uint64_t address);

/* call_log.c */
struct call_log {
  const nmt_profile *profile;
  FILE *file;
  uint64_t length;
};

/* `is_fresh` says that the tracker had nothing at the call's address. */
void call_log_add(struct call_log *log, const struct tracker_call *call, bool is_fresh);

/* Of struct tracker_call, oldest first: those among the first `length` that made `focus` what it
 * is. */
GArray *call_log_excerpt(const struct call_log *log, struct span focus, uint64_t length);

#endif

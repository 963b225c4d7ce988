/* What the audit's two checks share: that of the map, and that of the stacks. */
#ifndef SCN_RECORD_AUDIT_PARTS_H
#define SCN_RECORD_AUDIT_PARTS_H

#include "record/findings.h"

struct evidence {
  pid_t pid;
  struct ledger *ledger;
  struct call_log log;
  GPtrArray *findings;
};

/* Adds a call to the ledger and the log, and returns what the reference says to it. */
nmt_status evidence_take_call(struct evidence *evidence, const struct tracker_call *call);

/* Ranges that the tracker claims and the kernel does not back. */
struct map_check;
struct map_check *map_check_new(struct evidence *evidence);
void map_check_free(struct map_check *check);
/* Each call, once it is in the ledger. */
void map_check_follow(struct map_check *check, const struct tracker_call *call);
void map_check_notice(struct map_check *check, const struct notice *notice);
/* Reads the kernel's map. False if the process has ended. */
bool map_check_look(struct map_check *check);
/* Whether a difference has been seen that is too young to judge. */
bool map_check_is_in_doubt(const struct map_check *check);

/* Pages of stacks that were resident before a probe, and are not committed after it. */
struct stack_check;
struct stack_check *stack_check_new(struct evidence *evidence);
void stack_check_free(struct stack_check *check);
void stack_check_follow(struct stack_check *check, const struct tracker_call *call);
/* False, with errno, if the kernel does not say which pages are resident. */
bool stack_check_before_probe(struct stack_check *check);
bool stack_check_after_probe(struct stack_check *check);

#endif

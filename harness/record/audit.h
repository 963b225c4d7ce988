/* Compares what a running JVM's tracker holds with what the kernel says of the process. */
#ifndef SCN_RECORD_AUDIT_H
#define SCN_RECORD_AUDIT_H

#include "record/findings.h"
#include "record/session.h"

struct audit_result {
  GPtrArray *findings;
  uint64_t calls, looks, probes; /* a look is at the kernel's map, and a probe at the stacks */
};

struct audit;

/* Of the session's present JVM. */
struct audit *audit_new(struct session *session);
/* Accepts NULL. */
void audit_free(struct audit *audit);
typedef struct audit audit_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(audit_t, audit_free)

void audit_take_event(struct audit *audit, const struct live_event *event);
/* Checks the laws now, though no look is due. */
void audit_look(struct audit *audit);
/* Whether a difference has been seen that is too young to judge. */
bool audit_is_in_doubt(const struct audit *audit);

const struct audit_result *audit_result(const struct audit *audit);
/* False, with an error, if something kept it from checking. */
bool audit_is_complete(const struct audit *audit, GError **error);

#endif

/* Checks the laws on a running JVM, and decides when to look at it. */
#ifndef SCN_RECORD_AUDIT_H
#define SCN_RECORD_AUDIT_H

#include "record/findings.h"
#include "record/session.h"

struct audit_result {
  GPtrArray *findings;
  uint64_t calls, looks, probes; /* a look is at the kernel's map, and a probe at the stacks */
  bool has_started;
  bool has_shut_down; /* the JVM was seen to, so it neither crashed nor was killed */
  uint64_t resident_bytes, counted_bytes; /* as it shut down: in all, and those that NMT counts */
};

struct audit;

/* Of the session's present JVM. */
struct audit *audit_new(struct session *session, GError **error);
/* Before the session's next JVM. Accepts NULL. */
void audit_free(struct audit *audit);
typedef struct audit audit_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(audit_t, audit_free)

void audit_take_event(struct audit *audit, const struct live_event *event);
/* Any text that may hold a report. */
void audit_take_report(struct audit *audit, const char *report);

/* Checks the laws now, though no look is due. */
void audit_look(struct audit *audit);
/* Whether that look saw a difference that is still too young to judge. */
bool audit_is_in_doubt(const struct audit *audit);

/* After the last event. False, with an error, if something kept it from checking. */
bool audit_conclude(struct audit *audit, GError **error);
const struct audit_result *audit_result(const struct audit *audit);

#endif

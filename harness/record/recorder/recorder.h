/* The recorder: what scn loads into a JVM. It uses nothing but libc, and allocates nothing. */
#ifndef SCN_RECORD_RECORDER_RECORDER_H
#define SCN_RECORD_RECORDER_RECORDER_H

#include "record/channel.h"

/* NULL unless this process is being recorded. A forked child keeps the hooks, and so the plan. */
extern struct channel *channel;
extern struct plan plan;

static inline bool channel_is_open(void) { return channel && channel->is_open; }

/* Sleeps for a moment. False if scn has gone, which closes the channel. */
bool wait_for_scn(void);

/* A recursive lock, which puts messages in order. */
extern pthread_mutex_t order;
void send_message(struct message message, const void *following);
/* Returns once scn has dealt with all that is sent, and does not hold the JVM. */
void wait_until_read(void);
/* The caller of these two holds `order`. */
void send_arena_changes(void);
void send_figures(void);

/* libjvm.so calls these in place of libc's. */
void *noted_mmap(void *address, size_t bytes, int access, int flags, int descriptor, off_t offset);
int noted_munmap(void *address, size_t bytes);

void end_recording(void);

#endif

/* The recorder: what scn loads into a JVM. It uses nothing but libc, and allocates nothing. */
#ifndef SCN_RECORD_RECORDER_RECORDER_H
#define SCN_RECORD_RECORDER_RECORDER_H

#include "record/channel.h"

/* NULL unless this process is being recorded. */
extern struct channel *channel;

static inline bool channel_is_open(void) { return channel->state == CHANNEL_OPEN; }

/* Sleeps for a moment, and closes the channel if scn has gone. */
void wait_for_scn(void);
void wait_until_read(void);

/* The caller of these three holds the lock that orders messages. */
void send_message(struct message message, const void *following);
void send_arena_changes(void);
void send_figures(void);

void end_recording(void);

#endif

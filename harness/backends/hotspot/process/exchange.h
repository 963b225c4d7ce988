/* What scn, a server and the server's child share. Only one of them is at work at a time. */
#ifndef SCN_HOTSPOT_PROCESS_EXCHANGE_H
#define SCN_HOTSPOT_PROCESS_EXCHANGE_H

#include "hotspot/library.h"

struct shared_page {
  double time_limit_seconds; /* set by scn for each scenario; the server sets the rest */
  bool loaded, has_asserts;
  uint32_t op; /* the one that the child is running */
  bool started, finished, timed_out;
  int wait_status;
  int fork_error;        /* the errno, if there was no child */
  char last_words[1024]; /* of a child that did not finish */
};

struct exchange {
  int socket; /* a byte each way says "your turn" */
  /* At first, what the server says of the library. Then a scenario's text on the way in, and a
   * packed result on the way out. */
  int file;
  int page_file; /* behind `shared` */
  struct shared_page *shared;
};

/* Makes the two ends, which differ only in their socket. False, with errno set, if it cannot. */
bool exchange_open(struct exchange *ours, struct exchange *servers);
/* For a process that has inherited the descriptors alone. */
bool exchange_map_page(struct exchange *exchange);
void exchange_close(struct exchange *exchange);

bool pass_turn(int socket);
/* False if the other side is gone, or after `seconds` (0: no limit). */
bool await_turn(int socket, double seconds);
/* Whether either descriptor had input, or ended, within `seconds` (0: no limit). */
bool await_either(int first, int second, double seconds);

void replace_contents(int file, const void *data, size_t bytes);
GBytes *read_contents(int file);

/* Makes a process that was just forked a server, which loads the library and forks a child for each
 * scenario. `runtime` is a C runtime's folder, or NULL. Its first turn leaves lines in the file:
 * the JDK's version and then the tags that no profile has, or else why it cannot serve. */
G_NORETURN void serve(struct library *library, const char *runtime,
                      const struct exchange *exchange);

#endif

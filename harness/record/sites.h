/* The call stacks of a running JVM, with their frames named from its libraries' symbol tables. */
#ifndef SCN_RECORD_SITES_H
#define SCN_RECORD_SITES_H

#include "record/channel.h"
#include "support/cli.h"

struct site {
  uint64_t addresses[STACK_WORDS];
  unsigned number;        /* from 1, in the order of first use */
  const char *top_symbol; /* the first frame's, mangled; "" if it has none */
  GStrv frames;           /* each as a `site` line writes it */
};

struct sites;

struct sites *sites_new(pid_t pid);
/* Accepts NULL. */
void sites_free(struct sites *sites);

/* NULL for an empty stack. A frame that cannot be named, as after the JVM's end, is an address. */
const struct site *sites_find(struct sites *sites, const uint64_t addresses[STACK_WORDS]);

/* Appends the line that defines the site. */
void append_site_line(GString *text, const struct site *site);

/* Puts "?" for each byte that a word in quotes could not hold, and returns `text`. */
char *make_quotable(char *text);

#endif

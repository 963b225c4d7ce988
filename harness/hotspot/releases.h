/* The releases at which HotSpot changes in a way that no profile and no symbol shows. */
#ifndef SCN_HOTSPOT_RELEASES_H
#define SCN_HOTSPOT_RELEASES_H

#include <stdbool.h>

enum {
  FIRST_RELEASE_TO_FOLLOW = 17,     /* as a running JVM, with the recorder */
  FIRST_RELEASE_WITH_WHITEBOX = 17, /* in the package jdk.test.whitebox */
  FIRST_RELEASE_OF_ONE_LAYOUT = 21, /* at every debug level */
  /* Before it, a report reads its total apart from its categories (JDK-8298992). */
  FIRST_RELEASE_WITH_EXACT_TOTALS = 23,
  LAST_RELEASE_WITH_ARCHIVE_HOLES = 24,
  LAST_RELEASE_THAT_KEEPS_DETACHED_STACKS = 24,
  FIRST_RELEASE_TO_NAME_THE_SITE = 26, /* of a corrupt block */
};

static inline bool lacks_backport_of_exact_totals(int release) {
  return release == 17 || release == 21;
}

#endif

/* libnmt: a reference implementation of HotSpot's Native Memory Tracking.
 *
 * Every function may be called from any thread unless its comment says otherwise. A call that
 * returns anything but NMT_OK has changed nothing. Enumerations only ever grow at the end. */
#ifndef NMT_NMT_H
#define NMT_NMT_H

#include <nmt/arena.h>
#include <nmt/base.h>
#include <nmt/figure.h>
#include <nmt/heap.h>
#include <nmt/lookup.h>
#include <nmt/memory_file.h>
#include <nmt/os_memory.h>
#include <nmt/profile.h>
#include <nmt/region.h>
#include <nmt/report.h>
#include <nmt/tag.h>
#include <nmt/tracker.h>

#endif

/* Gives each test an empty script, which is freed even if the test is skipped. */
#ifndef TESTS_TRACKER_SCRIPT_FIXTURE_H
#define TESTS_TRACKER_SCRIPT_FIXTURE_H

#include "test.h"

#include <nmt/cmocka.h>

static scn_script *script;

BEFORE_EACH_TEST { script = scn_script_new(); }
AFTER_EACH_TEST { scn_script_free(script); }

#endif

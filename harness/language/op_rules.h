/* The rules that the rows of verbs.c name. */
#ifndef SCN_LANGUAGE_OP_RULES_H
#define SCN_LANGUAGE_OP_RULES_H

#include "language/verbs.h"

verb_rule byte_run_problem, expect_problem, explain_problem, fail_alloc_problem, line_check_problem,
    mapping_problem, metaspace_problem, pages_problem, realloc_problem, report_problem,
    start_problem, together_problem;

#endif

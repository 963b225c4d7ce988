/* How each of our cmocka programs declares its tests. test.c has the main() that runs them. */
#ifndef TESTS_TEST_H
#define TESTS_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Defines a test, and adds it to those that run. */
#define TEST(name)                                                                                 \
  static void name(void);                                                                          \
  static void run_##name(void **state) { (void)state, name(), tests_finished++; }                  \
  __attribute__((constructor)) static void add_##name(void) { add_test(#name, run_##name); }       \
  static void name(void)

/* Each defines a step that goes with every test of the program. Assertions work in both. */
#define BEFORE_EACH_TEST void before_each_test(void)
#define AFTER_EACH_TEST void after_each_test(void)

extern size_t tests_finished; /* those that neither failed nor were skipped */
void add_test(const char *name, CMUnitTestFunction function);
__attribute__((weak)) BEFORE_EACH_TEST;
__attribute__((weak)) AFTER_EACH_TEST;

#endif

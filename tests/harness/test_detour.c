/* Moved instructions are run, and must do what they did in their old place. */
#include "patch/detour.h"
#include "scenario_text.h"

#include <sys/mman.h>

#if defined(SCN_HAS_ZYDIS) || defined(__aarch64__)

enum { AREA_BYTES = 4096, STUBS_AT = 2048 };
typedef int function(int);

#define CODE(...) (const uint8_t *)(const unit[]){__VA_ARGS__}, sizeof((const unit[]){__VA_ARGS__})

/* The interceptor returns 1000 and the hook's number, in place of the function. */
#ifdef __aarch64__
typedef uint32_t unit;
static const unit interceptor[] = {0x110fa220, 0xd65f03c0}; /* add w0, w17, 1000; ret */
#else
typedef uint8_t unit;
static const unit interceptor[] = {0x58, 0x05, 0xe8, 0x03, 0, 0, 0xc3}; /* pop, add, ret */
#endif

/* The function has `bytes`, and `code` may have data or a callee behind it. */
static void assert_moves(size_t bytes, const uint8_t *code, size_t code_bytes, int for_zero,
                         int for_one) {
  uint8_t *area =
      mmap(NULL, AREA_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  uint8_t *interceptor_place = area + STUBS_AT - sizeof interceptor;
  memcpy(area, code, code_bytes);
  memcpy(interceptor_place, interceptor, sizeof interceptor);
  g_autoptr(GByteArray) stub_code = g_byte_array_new();
  struct stubs stubs = {stub_code, (uintptr_t)area + STUBS_AT, (uintptr_t)interceptor_place};
  struct hook hook = {.function = (uintptr_t)area};
  assert_null(add_detour(&stubs, &hook, 7, code, bytes));
  memcpy(area + STUBS_AT, stub_code->data, stub_code->len);
  memcpy(area, hook.jump, hook.jump_bytes);
  __builtin___clear_cache((char *)area, (char *)area + AREA_BYTES);
  assert_int_equal(mprotect(area, AREA_BYTES, PROT_READ | PROT_EXEC), 0);

  assert_int_equal(((function *)hook.function)(0), 1007);
  assert_int_equal(((function *)hook.moved_function)(0), for_zero);
  assert_int_equal(((function *)hook.moved_function)(1), for_one);
  munmap(area, AREA_BYTES);
}

static void assert_refused(const char *reason, uintptr_t stubs_at, const uint8_t *code,
                           size_t bytes) {
  g_autoptr(GByteArray) stub_code = g_byte_array_new();
  struct stubs stubs = {stub_code, stubs_at, 0};
  struct hook hook = {.function = 0x10000};
  const char *problem = add_detour(&stubs, &hook, 0, code, bytes);
  assert_non_null(problem);
  assert_non_null(strstr(problem, reason));
}

#ifdef __aarch64__
#define RET 0xd65f03c0
#define ONE_OR_TWO 0x52800020, RET, 0x52800040, RET /* mov w0, 1; ret; mov w0, 2; ret */

TEST(each_kind_of_first_instruction_moves) {
  assert_moves(8, CODE(0x1100a000, RET), 40, 41);                  /* add w0, w0, 40 */
  assert_moves(20, CODE(0x34000060, ONE_OR_TWO), 2, 1);            /* cbz w0, +12 */
  assert_moves(20, CODE(0x37000060, ONE_OR_TWO), 1, 2);            /* tbnz w0, 0, +12 */
  assert_moves(20, CODE(0x5400006e, ONE_OR_TWO), 2, 2);            /* b.al +12 */
  assert_moves(4, CODE(0x14000003, ONE_OR_TWO), 2, 2);             /* b +12 */
  assert_moves(12, CODE(0x10000061, 0xb9400020, RET, 40), 40, 40); /* adr x1, +12; ldr w0, [x1] */
  assert_moves(12, CODE(0x90000001, 0xb9400c20, RET, 40), 40, 40); /* adrp x1; ldr w0, [x1, 12] */
}

TEST(what_cannot_move_is_refused) {
  assert_refused("128M", 0x8010000, CODE(RET));
  assert_refused("a call", 0x20000, CODE(0x94000001, RET));
  assert_refused("a literal", 0x20000, CODE(0x18000040, RET, 40));
}

TEST(a_returned_constant_is_found) {
  /* adrp x0, +0x2000; add x0, x0, 0x18. And nop; adr x0, +12. */
  assert_int_equal(constant_of_function(0x1234, CODE(0xd0000000, 0x91006000, RET)), 0x3018);
  assert_int_equal(constant_of_function(0x1000, CODE(0xd503201f, 0x10000060, RET)), 0x1010);
  assert_int_equal(constant_of_function(0x1000, CODE(0x52800020, RET)), 0);
}

#else

TEST(each_kind_of_first_instruction_moves) {
  /* mov 3(%rip),%eax; add %edi,%eax; ret; and the number 40 */
  assert_moves(9, CODE(0x8b, 0x05, 3, 0, 0, 0, 0x01, 0xf8, 0xc3, 40, 0, 0, 0), 40, 41);
  /* test %edi,%edi; je +6; mov $1,%eax; ret; mov $2,%eax; ret */
  assert_moves(16, CODE(0x85, 0xff, 0x74, 6, 0xb8, 1, 0, 0, 0, 0xc3, 0xb8, 2, 0, 0, 0, 0xc3), 2, 1);
  /* The same with the long form of jne. */
  assert_moves(
      20, CODE(0x85, 0xff, 0x0f, 0x85, 6, 0, 0, 0, 0xb8, 1, 0, 0, 0, 0xc3, 0xb8, 2, 0, 0, 0, 0xc3),
      1, 2);
  /* call +3; inc %eax; ret; and a callee: mov %edi,%eax; ret */
  assert_moves(8, CODE(0xe8, 3, 0, 0, 0, 0xff, 0xc0, 0xc3, 0x89, 0xf8, 0xc3), 1, 2);
  /* jmp +0; and the same callee */
  assert_moves(5, CODE(0xe9, 0, 0, 0, 0, 0x89, 0xf8, 0xc3), 0, 1);
}

TEST(what_cannot_move_is_refused) {
  assert_refused("shorter", 0x20000, CODE(0x31, 0xc0, 0xc3));
  assert_refused("2G", 0x100000000, CODE(0xb8, 1, 0, 0, 0, 0xc3));
  /* xor %eax,%eax; inc %eax; dec %edi; jne to the inc; ret */
  assert_refused("into its first", 0x20000,
                 CODE(0x31, 0xc0, 0xff, 0xc0, 0xff, 0xcf, 0x75, 0xfa, 0xc3));
  /* jrcxz +5; mov $1,%eax; ret */
  assert_refused("no long form", 0x20000, CODE(0xe3, 5, 0xb8, 1, 0, 0, 0, 0xc3));
  assert_refused("cannot decode", 0x20000, CODE(0xb8, 1, 0, 0, 0, 0x06));
}

TEST(a_returned_constant_is_found) {
  /* push %rbp; lea 0x100(%rip),%rax; pop %rbp; ret */
  assert_int_equal(
      constant_of_function(0x1000, CODE(0x55, 0x48, 0x8d, 0x05, 0, 1, 0, 0, 0x5d, 0xc3)), 0x1108);
  assert_int_equal(constant_of_function(0x1000, CODE(0x31, 0xc0, 0xc3)), 0);
}

#endif
#else

TEST(the_error_says_what_is_needed) {
  g_autoptr(GError) error = NULL;
  assert_false(detours_are_possible(&error));
  assert_true(strstr(error->message, "libzydis-dev") || strstr(error->message, "and aarch64"));
}

#endif

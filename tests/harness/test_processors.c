/* Each processor's branches, against what an assembler makes of them. ci/cross runs the relays. */
#include "patch/processor.h"
#include "test.h"

#define CODE(...) (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__})

static void describe_branch(void *text, size_t place, size_t target) {
  g_string_append_printf(text, "%zu>%td ", place, (ptrdiff_t)target);
}

static void assert_branches(const struct processor *processor, const char *expected,
                            const uint8_t *code, size_t bytes) {
  g_autoptr(GString) found = g_string_new(NULL);
  g_autofree uint8_t *aligned = g_memdup2(code, bytes);
  processor->visit_branches(aligned, bytes, describe_branch, found);
  assert_string_equal(found->str, expected);
}

TEST(calls_and_jumps_are_found_and_nothing_else) {
  /* call +16; jmp -5; jne +1; imul; and a call that the end cuts off */
  assert_branches(&processor_x86_64, "0>21 5>5 11>17 ",
                  CODE(0xe8, 16, 0, 0, 0, 0xe9, 0xfb, 0xff, 0xff, 0xff, 0x0f, 0x85, 1, 0, 0, 0,
                       0x0f, 0xaf, 0xc0, 0x90, 0xe8, 0, 0));
  /* bl +16; ret; b -12 */
  assert_branches(&processor_aarch64, "0>16 8>-4 ",
                  CODE(4, 0, 0, 0x94, 0xc0, 3, 0x5f, 0xd6, 0xfd, 0xff, 0xff, 0x17));
  /* bl +16; ba 16; b -12 */
  assert_branches(&processor_ppc64le, "0>16 8>-4 ",
                  CODE(0x11, 0, 0, 0x48, 0x12, 0, 0, 0x48, 0xf4, 0xff, 0xff, 0x4b));
  /* brasl %r14, +16; larl %r1, +16; jgne -16 */
  assert_branches(
      &processor_s390x, "0>16 12>-4 ",
      CODE(0xc0, 0xe5, 0, 0, 0, 8, 0xc0, 0x10, 0, 0, 0, 8, 0xc0, 0x74, 0xff, 0xff, 0xff, 0xf8));
}

static void assert_jumps(const struct processor *processor, uintptr_t reach, const uint8_t *back_8,
                         size_t bytes) {
  _Alignas(8) uint8_t place[8] = {0};
  assert_true(processor->write_jump(place, (uintptr_t)place - 8));
  assert_int_equal(processor->jump_bytes, bytes);
  assert_memory_equal(place, back_8, bytes);
  assert_true(processor->aim_branch(place, (uintptr_t)place + reach - 8));
  assert_false(processor->aim_branch(place, (uintptr_t)place + reach + 8));
  assert_false(processor->aim_branch(place, (uintptr_t)place - reach - 8));
}

TEST(a_jump_is_written_as_far_as_it_reaches) {
  assert_jumps(&processor_x86_64, UINT64_C(2) << 30, CODE(0xe9, 0xf3, 0xff, 0xff, 0xff));
  assert_jumps(&processor_aarch64, 128 << 20, CODE(0xfe, 0xff, 0xff, 0x17));
  assert_jumps(&processor_ppc64le, 32 << 20, CODE(0xf8, 0xff, 0xff, 0x4b));
  assert_jumps(&processor_s390x, UINT64_C(4) << 30, CODE(0xc0, 0xf4, 0xff, 0xff, 0xff, 0xfc));
}

static const char *problem_with(unsigned char class, unsigned char byte_order, unsigned machine) {
  const unsigned char identity[EI_NIDENT] = {[EI_CLASS] = class, [EI_DATA] = byte_order};
  const char *problem = processor_problem(identity, machine);
  return problem ? problem : "none";
}

TEST(a_library_for_another_processor_is_refused_by_name) {
  const struct processor *own = this_processor();
  const struct processor *other = own == &processor_s390x ? &processor_ppc64le : &processor_s390x;
  assert_string_equal(problem_with(ELFCLASS64, (uint8_t)own->byte_order, own->machine), "none");
  assert_non_null(
      strstr(problem_with(ELFCLASS64, (uint8_t)other->byte_order, other->machine), other->name));
  assert_non_null(strstr(problem_with(ELFCLASS32, ELFDATA2LSB, EM_386), "for 32 bits"));
  assert_non_null(strstr(problem_with(ELFCLASS32, ELFDATA2LSB, EM_X86_64), "for 32 bits"));
  assert_non_null(strstr(problem_with(ELFCLASS64, ELFDATA2LSB, EM_RISCV), "for riscv64"));
  assert_non_null(strstr(problem_with(ELFCLASS64, ELFDATA2MSB, EM_PPC64), "unknown processor"));
}

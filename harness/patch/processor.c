#include "patch/processor.h"

#include <link.h>

static const struct processor *find_processor(const unsigned char identity[EI_NIDENT],
                                              unsigned machine) {
  static const struct processor *const all[] = {&processor_x86_64, &processor_aarch64,
                                                &processor_ppc64le, &processor_s390x};
  for (size_t i = 0; i < G_N_ELEMENTS(all) && identity[EI_CLASS] == ELFCLASS64; i++)
    if (all[i]->machine == machine && all[i]->byte_order == identity[EI_DATA]) return all[i];
  return NULL;
}

const struct processor *this_processor(void) {
  extern const ElfW(Ehdr) __ehdr_start; /* the linker's name for this program's header */
  return find_processor(__ehdr_start.e_ident, __ehdr_start.e_machine);
}

#define SUPPORTED "; scn drives those for x86-64, aarch64, ppc64le and s390x"

const char *processor_problem(const unsigned char identity[EI_NIDENT], unsigned machine) {
  const struct processor *wanted = find_processor(identity, machine);
  if (identity[EI_CLASS] != ELFCLASS64)
    return "this library is for 32 bits, and a scenario's addresses have 64" SUPPORTED;
  if (machine == EM_RISCV)
    return "this library is for riscv64, whose calls are too short to be redirected" SUPPORTED;
  if (!wanted) return "this library is for an unknown processor" SUPPORTED;
  if (wanted == this_processor()) return NULL;
  g_autofree char *problem = g_strdup_printf(
      "this library is for %s, and needs an scn that was built for that processor", wanted->name);
  return g_intern_string(problem);
}

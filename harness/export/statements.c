/* The calls of WhiteBox. */
#include "export/statements.h"

#include "export/java_text.h"
#include "export/whitebox.h"

void java_writer_init(struct java_writer *writer, const struct scenario *scenario, GArray *places) {
  *writer = (struct java_writer){
      .scenario = scenario,
      .java = g_string_new(NULL),
      .places = places,
      .stacks = g_array_new(FALSE, FALSE, sizeof(nmt_stack)),
      .variables = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
  };
  for (guint i = 0; i < scenario->object_names->len; i++)
    g_ptr_array_add(writer->variables, g_ptr_array_new_with_free_func(g_free));
}

void java_writer_clear(struct java_writer *writer) {
  g_string_free(writer->java, TRUE);
  g_array_unref(writer->stacks);
  g_ptr_array_unref(writer->variables);
}

GString *start_statement(struct java_writer *writer) {
  writer->item_count++;
  return g_string_append(writer->java, STATEMENT_INDENT);
}

/* Up to the size, which is the first argument. The caller owns the variable's name. */
static char *declare(struct java_writer *writer, const char *name, const char *call,
                     uint64_t bytes) {
  char *variable = java_variable_name(name, ++writer->variable_count);
  g_string_append_printf(start_statement(writer), "long %s = %s(", variable, call);
  append_java_size(writer->java, bytes);
  return variable;
}

static void end_call(struct java_writer *writer) { g_string_append(writer->java, ");\n"); }

static void call_on_range(struct java_writer *writer, const char *call, const struct step *step) {
  g_string_append_printf(start_statement(writer), "%s(", call);
  append_address(writer->java, writer->places, step->address);
  g_string_append(writer->java, ", ");
  append_java_size(writer->java, step->bytes);
  end_call(writer);
}

static void write_reserve(struct java_writer *writer, const struct step *step) {
  struct place *place = place_at(writer->places, step->address);
  bool is_alone = place->reservations == 1;
  if (!place->variable) {
    place->variable = declare(writer, is_alone ? op_text(writer->scenario, step->op) : "space",
                              is_alone ? "wb.NMTReserveMemory" : "freeSpace",
                              place->span.end - place->span.start);
    end_call(writer);
  }
  if (is_alone) return;
  writer->needs[HELPER_PLACES] = true;
  call_on_range(writer, "reserveAt", step);
}

static void write_commit(struct java_writer *writer, const struct step *step) {
  call_on_range(writer, "wb.NMTCommitMemory", step);
}

static void write_uncommit(struct java_writer *writer, const struct step *step) {
  call_on_range(writer, "wb.NMTUncommitMemory", step);
}

static void write_release(struct java_writer *writer, const struct step *step) {
  call_on_range(writer, "wb.NMTReleaseMemory", step);
}

static void declare_object(struct java_writer *writer, const struct op *op, const char *call,
                           uint64_t bytes) {
  const char *name = writer->scenario->object_names->pdata[op->object];
  g_ptr_array_add(writer->variables->pdata[op->object], declare(writer, name, call, bytes));
}

static const char *variable_of(const struct java_writer *writer, const struct op *op) {
  const GPtrArray *live = writer->variables->pdata[op->object];
  return live->pdata[live->len - 1];
}

static void end_object(struct java_writer *writer, const struct op *op, const char *call) {
  GPtrArray *live = writer->variables->pdata[op->object];
  g_string_append_printf(start_statement(writer), "%s(%s);\n", call, variable_of(writer, op));
  g_ptr_array_remove_index(live, live->len - 1);
}

unsigned pseudo_stack_of(const struct java_writer *writer, const nmt_stack *stack) {
  for (guint i = 0; i < writer->stacks->len; i++)
    if (memcmp(&g_array_index(writer->stacks, nmt_stack, i), stack, sizeof *stack) == 0)
      return i + 1;
  return 0;
}

static void write_malloc(struct java_writer *writer, const struct step *step) {
  if (!pseudo_stack_of(writer, step->site)) g_array_append_val(writer->stacks, *step->site);
  bool is_test = step->tag == NMT_TAG_TEST;
  declare_object(writer, step->op,
                 is_test ? "wb.NMTMallocWithPseudoStack" : "wb.NMTMallocWithPseudoStackAndType",
                 step->bytes);
  g_string_append_printf(writer->java, ", %u", pseudo_stack_of(writer, step->site));
  if (!is_test)
    g_string_append_printf(writer->java, ", %d /* %s */", fixed_tag_number(step->tag),
                           nmt_tag_name(step->tag));
  end_call(writer);
}

static void write_free(struct java_writer *writer, const struct step *step) {
  end_object(writer, step->op, "wb.NMTFree");
}

static void write_arena(struct java_writer *writer, const struct step *step) {
  size_t usual_bytes = nmt_profile_first_chunk_bytes(nmt_profile_default());
  declare_object(writer, step->op, "wb.NMTNewArena",
                 step->op->has_bytes ? step->bytes : usual_bytes);
  end_call(writer);
}

static void write_arena_alloc(struct java_writer *writer, const struct step *step) {
  g_string_append_printf(start_statement(writer), "wb.NMTArenaMalloc(%s, ",
                         variable_of(writer, step->op));
  append_java_size(writer->java, step->bytes);
  end_call(writer);
}

static void write_arena_destroy(struct java_writer *writer, const struct step *step) {
  end_object(writer, step->op, "wb.NMTFreeArena");
}

static void write_baseline(struct java_writer *writer, G_GNUC_UNUSED const struct step *step) {
  g_string_append(start_statement(writer), "nmt(\"baseline\");\n");
}

static void (*const calls[VERB_COUNT])(struct java_writer *writer, const struct step *step) = {
    [VERB_RESERVE] = write_reserve,
    [VERB_COMMIT] = write_commit,
    [VERB_UNCOMMIT] = write_uncommit,
    [VERB_RELEASE] = write_release,
    [VERB_OS_RESERVE] = write_reserve,
    [VERB_OS_COMMIT] = write_commit,
    [VERB_OS_UNCOMMIT] = write_uncommit,
    [VERB_OS_RELEASE] = write_release,
    [VERB_MALLOC] = write_malloc,
    [VERB_FREE] = write_free,
    [VERB_ARENA] = write_arena,
    [VERB_ARENA_ALLOC] = write_arena_alloc,
    [VERB_ARENA_DESTROY] = write_arena_destroy,
    [VERB_BASELINE] = write_baseline,
};
REQUIRE_ROWS(calls,
             whitebox_has_verb(op) && op_family(op) != FAMILY_LOOP && op->verb != VERB_REPORT &&
                 op->verb != VERB_EXPECT,
             calls[op->verb])

void write_statements(struct java_writer *writer, nmt_tracker *tracker, const struct step *step) {
  if (step->op->verb == VERB_REPORT)
    write_report(writer, tracker, step->op);
  else if (step->op->verb == VERB_EXPECT)
    write_expect(writer, step->op);
  else
    calls[step->op->verb](writer, step);
}

/* The calls of WhiteBox. */
#include "export/statements.h"

void java_writer_init(struct java_writer *writer, const struct scenario *scenario,
                      struct places *places) {
  *writer = (struct java_writer){
      .scenario = scenario,
      .java = g_string_new(NULL),
      .places = places,
      .place_variables = g_hash_table_new_full(NULL, NULL, NULL, g_free),
      .reserved = spans_new(),
      .stacks = g_array_new(FALSE, FALSE, sizeof(nmt_stack)),
      .variables = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
  };
  for (guint i = 0; i < scenario->object_names->len; i++)
    g_ptr_array_add(writer->variables, g_ptr_array_new_with_free_func(g_free));
}

void java_writer_clear(struct java_writer *writer) {
  g_string_free(writer->java, TRUE);
  g_hash_table_unref(writer->place_variables);
  g_array_unref(writer->reserved);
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

/* The place that holds the address, or ends at it. There must be one. */
static struct span place_at(const struct places *places, uint64_t address) {
  size_t index = 0;
  while (spans_at(places->all, index).end < address) index++;
  return spans_at(places->all, index);
}

void append_address(struct java_writer *writer, uint64_t address) {
  uint64_t start = place_at(writer->places, address).start;
  const char *variable = g_hash_table_lookup(writer->place_variables, GSIZE_TO_POINTER(start));
  if (variable) g_string_append(writer->java, variable);
  if (address > start) append_java_size(g_string_append(writer->java, " + "), address - start);
  writer->needs.range_bits |= address - start;
}

static void write_range(struct java_writer *writer, const char *call, const struct step *step) {
  g_string_append_printf(start_statement(writer), "%s(", call);
  append_address(writer, step->address);
  append_java_size(g_string_append(writer->java, ", "), step->bytes);
  end_call(writer);
}

static void write_reserve(struct java_writer *writer, const char *call, const struct step *step) {
  struct places *places = writer->places;
  struct span span = span_of(step->address, step->bytes);
  if (!places->are_known &&
      spans_bytes_within(places->all, (struct span){MAX(span.start, 1) - 1, span.end + 1}) > 0)
    spans_add(places->shared, span);
  spans_add(places->all, span);
  struct span place = place_at(places, span.start);
  bool is_alone = spans_bytes_within(places->shared, place) == 0;
  if (!g_hash_table_contains(writer->place_variables, GSIZE_TO_POINTER(place.start))) {
    g_hash_table_insert(writer->place_variables, GSIZE_TO_POINTER(place.start),
                        declare(writer, is_alone ? op_text(writer->scenario, step->op) : "space",
                                is_alone ? call : "freeSpace", span_bytes(place)));
    end_call(writer);
  }
  if (is_alone) return;
  writer->needs.helpers[HELPER_PLACES] = true;
  write_range(writer, "reserveAt", step);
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

static void write_end(struct java_writer *writer, const char *call, const struct step *step) {
  GPtrArray *live = writer->variables->pdata[step->op->object];
  g_string_append_printf(start_statement(writer), "%s(%s);\n", call, variable_of(writer, step->op));
  g_ptr_array_remove_index(live, live->len - 1);
}

unsigned pseudo_stack_of(const struct java_writer *writer, const nmt_stack *stack) {
  for (guint i = 0; i < writer->stacks->len; i++)
    if (memcmp(&g_array_index(writer->stacks, nmt_stack, i), stack, sizeof *stack) == 0)
      return i + 1;
  return 0;
}

static void write_malloc(struct java_writer *writer, const char *call, const struct step *step) {
  if (!pseudo_stack_of(writer, step->site)) g_array_append_val(writer->stacks, *step->site);
  bool is_test = step->tag == NMT_TAG_TEST;
  declare_object(writer, step->op, is_test ? call : "wb.NMTMallocWithPseudoStackAndType",
                 step->bytes);
  g_string_append_printf(writer->java, ", %u", pseudo_stack_of(writer, step->site));
  if (!is_test)
    g_string_append_printf(writer->java, ", %d /* %s */", fixed_tag_number(step->tag),
                           nmt_tag_name(step->tag));
  end_call(writer);
}

static void write_arena(struct java_writer *writer, const char *call, const struct step *step) {
  size_t usual_bytes = nmt_profile_first_chunk_bytes(nmt_profile_default());
  declare_object(writer, step->op, call, step->op->has_bytes ? step->bytes : usual_bytes);
  end_call(writer);
}

static void write_arena_alloc(struct java_writer *writer, const char *call,
                              const struct step *step) {
  g_string_append_printf(start_statement(writer), "%s(%s, ", call, variable_of(writer, step->op));
  append_java_size(writer->java, step->bytes);
  end_call(writer);
}

/* Export refuses a verb that changes the tracker's memory and has no row. */
static const struct {
  void (*write)(struct java_writer *writer, const char *call, const struct step *step);
  const char *name;
} calls[VERB_COUNT] = {
    [VERB_RESERVE] = {write_reserve, "wb.NMTReserveMemory"},
    [VERB_COMMIT] = {write_range, "wb.NMTCommitMemory"},
    [VERB_UNCOMMIT] = {write_range, "wb.NMTUncommitMemory"},
    [VERB_RELEASE] = {write_range, "wb.NMTReleaseMemory"},
    [VERB_OS_RESERVE] = {write_reserve, "wb.NMTReserveMemory"},
    [VERB_OS_COMMIT] = {write_range, "wb.NMTCommitMemory"},
    [VERB_OS_UNCOMMIT] = {write_range, "wb.NMTUncommitMemory"},
    [VERB_OS_RELEASE] = {write_range, "wb.NMTReleaseMemory"},
    [VERB_MALLOC] = {write_malloc, "wb.NMTMallocWithPseudoStack"},
    [VERB_FREE] = {write_end, "wb.NMTFree"},
    [VERB_ARENA] = {write_arena, "wb.NMTNewArena"},
    [VERB_ARENA_ALLOC] = {write_arena_alloc, "wb.NMTArenaMalloc"},
    [VERB_ARENA_DESTROY] = {write_end, "wb.NMTFreeArena"},
};

bool whitebox_has_verb(const struct op *op) {
  return calls[op->verb].write || op->verb == VERB_BASELINE || op->verb == VERB_REPORT ||
         op->verb == VERB_EXPECT || op->verb == VERB_REPEAT || op->verb == VERB_END;
}

/* WhiteBox really maps memory, where a scenario only tells the tracker of it. */
static const char *map_range(struct java_writer *writer, const struct step *step) {
  struct span span = span_of(step->address, step->bytes);
  if (step->bytes == 0 || (step->address | step->bytes) % PAGE_BYTES != 0)
    return "WhiteBox maps real memory, so a range must be one or more whole pages of 4K";
  uint64_t reserved_bytes = spans_bytes_within(writer->reserved, span);
  writer->needs.range_bits |= step->bytes;
  if (op_makes_name(step->op)) {
    spans_add(writer->reserved, span);
    return reserved_bytes == 0 ? NULL : "WhiteBox cannot reserve over another region";
  }
  if (op_has_flag(step->op, RUNS_TO_REGION_END)) spans_remove(writer->reserved, span);
  return reserved_bytes == step->bytes
             ? NULL
             : "WhiteBox maps real memory, so all of this range must be reserved";
}

const char *write_statements(struct java_writer *writer, nmt_tracker *tracker,
                             const struct step *step) {
  const struct op *op = step->op;
  const char *problem =
      op_family(op) == FAMILY_REGION || op_family(op) == FAMILY_OS ? map_range(writer, step) : NULL;
  if (problem) return problem;
  if (op->verb == VERB_REPORT && !write_report(writer, tracker, op))
    return "a JVM would print no report here, so there is nothing to check";
  if (op->verb == VERB_EXPECT) write_expect(writer, op);
  if (op->verb == VERB_BASELINE) g_string_append(start_statement(writer), "nmt(\"baseline\");\n");
  if (calls[op->verb].write) calls[op->verb].write(writer, calls[op->verb].name, step);
  return NULL;
}

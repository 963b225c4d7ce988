/* The names of regions, blocks, arenas, marks and files. */
#include "language/parser.h"

/* Regions without at= start on such a boundary, with at least this much free between them. */
static const uint64_t REGION_SPACING = UINT64_C(1) << 32;

static const char *const kind_words[] = {"a region", "a block", "an arena", "a mark",
                                         "a memory file"};

bool parse_used_name(struct parser *parser, const char *what, unsigned kinds, struct name **name) {
  struct scanner *scanner = &parser->scanner;
  if (!scan_name(scanner, what)) return false;
  *name = g_hash_table_lookup(parser->names, scanner->word);
  if (!*name) {
    if (is_doubtful(parser, scanner->word)) return false;
    struct suggestion suggestion = {.typed = scanner->word};
    GHashTableIter known;
    g_hash_table_iter_init(&known, parser->names);
    for (gpointer key = NULL; g_hash_table_iter_next(&known, &key, NULL);)
      suggestion_consider(&suggestion, key);
    return scan_fail_unknown(scanner, "name", &suggestion, "no earlier line introduces it");
  }
  enum name_kind kind = (*name)->kind;
  if (!(kinds >> kind & 1))
    return scan_fail(scanner, scanner->word_start, "'%s' is %s (line %u), and %s is needed here",
                     scanner->word, kind_words[kind], (*name)->line,
                     kind_words[__builtin_ctz(kinds)]);
  if (kind == NAME_ARENA && (*name)->live_count <= 0)
    return scan_fail(scanner, scanner->word_start, "the arena '%s' is already destroyed",
                     scanner->word);
  return true;
}

/* A region keeps its place when it is reserved again, as long as it fits there. */
static bool place_region(struct parser *parser, struct op *op, struct name *name) {
  uint64_t extent = 0, end = 0;
  bool overflows =
      __builtin_add_overflow(op->bytes, parser->repeats[parser->depth].span, &extent) ||
      __builtin_add_overflow(extent, op->alignment, &extent);
  if (op->has_address) {
    name->address = op->address;
    name->room = UINT64_MAX;
  } else if (overflows || name->room == 0 || extent > name->room) {
    if (overflows ||
        __builtin_add_overflow(parser->next_region_address + 2 * REGION_SPACING - 1, extent,
                               &end) ||
        end > UINT64_MAX - 2 * REGION_SPACING)
      return scan_fail(&parser->scanner, parser->new_name_start,
                       "there is no room for this region in 64 bits; place it with at=");
    name->address = parser->next_region_address;
    parser->next_region_address = end - end % REGION_SPACING;
    name->room = parser->next_region_address - name->address;
  }
  op->address = name->address;
  return true;
}

static bool align_region(struct parser *parser, struct op *op, struct name *name) {
  if (op->alignment == 0) return true;
  /* The system seldom offers an aligned address, and the caller's trimming is what is tested. */
  uint64_t offered = op->address + (op->verb == VERB_OS_RESERVE ? PAGE_BYTES : 0);
  op->rounding = (op->alignment - offered % op->alignment) % op->alignment;
  if (__builtin_add_overflow(offered, op->rounding, &op->address))
    return scan_fail(&parser->scanner, parser->new_name_start,
                     "no address from there on has this alignment");
  name->room -= op->address - name->address;
  name->address = op->address;
  return true;
}

static bool bind_region(struct parser *parser, struct op *op, struct name *name) {
  uint64_t next_address = parser->next_region_address;
  if (!place_region(parser, op, name) || !align_region(parser, op, name)) return false;
  /* One that is too large to map would leave no address that the system has for the next. */
  if (op->verb == VERB_OS_RESERVE && op->fails) parser->next_region_address = next_address;
  name->stack_bytes = op->verb == VERB_THREAD_START ? op->bytes : 0;
  GArray *addresses = parser->scenario->region_addresses;
  op->text = name->text = add_text(parser->scenario, parser->new_name->str);
  g_array_set_size(addresses, op->text + 1);
  g_array_index(addresses, uint64_t, op->text) = op->address;
  return true;
}

static uint32_t add_object(struct scenario *scenario, const char *name) {
  g_ptr_array_add(scenario->object_names, g_strdup(name));
  return scenario->object_names->len - 1;
}

static bool bind_new_name(struct parser *parser, struct op *op) {
  enum name_kind kind = op->verb == VERB_ARENA_MARK ? NAME_MARK : verbs[op->verb].names;
  const char *text = parser->new_name->str;
  struct name *known = g_hash_table_lookup(parser->names, text);
  bool is_taken =
      known && (known->kind != kind || (known->live_count > 0 && parser->depth == 0 && !op->fails));
  if (is_taken && is_doubtful(parser, text)) return false;
  if (is_taken)
    return scan_fail(&parser->scanner, parser->new_name_start, "'%s' already names %s (line %u)",
                     text, kind_words[known->kind], known->line);

  struct name name = known ? *known : (struct name){.kind = kind};
  name.line = parser->scanner.line;
  if (kind == NAME_REGION) {
    if (!bind_region(parser, op, &name)) return false;
  } else {
    if (!known) name.object = add_object(parser->scenario, text);
    bool is_place = kind == NAME_MARK || op->verb == VERB_REALLOC;
    *(is_place ? &op->mark : &op->object) = name.object;
    if (!is_place) name.live_count += (int64_t)parser->repeats[parser->depth].times;
  }
  if (kind == NAME_FILE && !op->text) op->text = add_text(parser->scenario, text);

  if (op->fails) return true; /* what is refused names nothing */
  if (known)
    *known = name;
  else
    g_hash_table_insert(parser->names, g_strdup(text), g_memdup2(&name, sizeof name));
  return true;
}

bool bind_names(struct parser *parser, struct op *op) {
  bool ends_one = op_has_flag(op, ENDS_OBJECT) && !op->fails && op->object;
  /* The tracker cannot tell: it may have rounded the stack, ignored it or merged it with the next.
   */
  if (op->verb == VERB_THREAD_END && !op->has_bytes && op->region &&
      op->address == parser->used_name->address)
    op->bytes = parser->used_name->stack_bytes;
  if (ends_one) parser->used_name->live_count -= (int64_t)parser->repeats[parser->depth].times;
  return !parser->new_name_start || bind_new_name(parser, op);
}

/* The names of regions, blocks, arenas, marks, files and sites. */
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

static void cut_library(struct named_frame *frame) {
  char *joint = g_strrstr(frame->function, " in ");
  const char *library = joint ? joint + strlen(" in ") : "";
  if (joint == frame->function || !*library || strchr(library, ' ')) return;
  *joint = '\0';
  if (strcmp(library, "libjvm.so") != 0) frame->library = library;
}

/* Whether it cut an offset of 0, which release 1.1 printed after another one. */
static bool cut_offset(struct named_frame *frame) {
  char *joint = g_strrstr(frame->function, "+0x");
  guint64 offset = 0;
  if (!joint || joint == frame->function ||
      !g_ascii_string_to_unsigned(joint + strlen("+0x"), 16, 0, INT_MAX, &offset, NULL))
    return false;
  *joint = '\0';
  frame->offset = (int)offset;
  return offset == 0;
}

/* "FUNCTION+0xOFFSET in LIBRARY", as reports put it. Only the function is needed. */
static struct named_frame *new_named_frame(const char *word) {
  struct named_frame *frame = g_malloc0(sizeof *frame + strlen(word) + 1);
  memcpy(frame->function, word, strlen(word) + 1);
  cut_library(frame);
  while (cut_offset(frame)) continue;
  return frame;
}

/* The scanner's word, as a frame: an address, or else a name. */
static bool frame_of_word(struct parser *parser, uintptr_t *address) {
  struct scanner *scanner = &parser->scanner;
  const char *word = scanner->word;
  if (!scanned_in_quotes(scanner) && g_ascii_strncasecmp(word, "0x", 2) == 0) {
    guint64 value = 0;
    if (!g_ascii_string_to_unsigned(word + 2, 16, 1, UINTPTR_MAX, &value, NULL))
      return scan_fail(scanner, scanner->word_start,
                       "a frame's address is a hex number above 0 that fits in 64 bits");
    *address = value;
    return true;
  }
  *address = GPOINTER_TO_SIZE(g_hash_table_lookup(parser->frames, word));
  if (*address) return true;
  struct named_frame *frame = new_named_frame(word);
  *address = named_frame_address(parser->scenario->named_frames->len);
  g_ptr_array_add(parser->scenario->named_frames, frame);
  g_hash_table_insert(parser->frames, g_strdup(word), GSIZE_TO_POINTER(*address));
  return !frame->library || (strlen(frame->library) <= NAME_MAX && !strchr(frame->library, '/')) ||
         scan_fail(scanner, scanner->word_start,
                   "a frame's library is a file name of at most %d bytes, with no folder",
                   NAME_MAX);
}

static uint32_t add_site(struct parser *parser, const char *name, const nmt_stack *stack) {
  uint32_t index = parser->scenario->sites->len;
  g_array_append_val(parser->scenario->sites, *stack);
  g_ptr_array_add(parser->scenario->site_names, g_strdup(name));
  g_hash_table_insert(parser->sites, g_strdup(name), GUINT_TO_POINTER(index));
  return index;
}

bool parse_site_definition(struct parser *parser) {
  struct scanner *scanner = &parser->scanner;
  if (!scan_word(scanner, "the site's NAME", "")) return false;
  if (g_hash_table_contains(parser->sites, scanner->word))
    return scan_fail(scanner, scanner->word_start,
                     "the site '%s' is already in use; define it once, before its first use",
                     scanner->word);
  g_autofree char *name = g_strdup(scanner->word);
  nmt_stack stack = {{0}};
  for (size_t depth = 0; depth == 0 || !scan_at_end(scanner); depth++) {
    if (depth == NMT_STACK_DEPTH)
      return scan_fail(scanner, scanner->at, "a site has %d frames at most", NMT_STACK_DEPTH);
    if (!scan_word(scanner, "FRAME", "") || !frame_of_word(parser, &stack.frames[depth]))
      return false;
  }
  add_site(parser, name, &stack);
  return true;
}

bool parse_site_use(struct parser *parser, struct op *op) {
  struct scanner *scanner = &parser->scanner;
  if (!scan_word(scanner, "a site", "=")) return false;
  op->site = GPOINTER_TO_UINT(g_hash_table_lookup(parser->sites, scanner->word));
  bool is_new = !op->site;
  if (is_new) {
    nmt_stack stack = {{0}};
    if (!frame_of_word(parser, &stack.frames[0])) return false;
    op->site = add_site(parser, scanner->word, &stack);
  }
  if (op->verb != VERB_EXPECT)
    g_hash_table_remove(parser->unmade_sites, GUINT_TO_POINTER(op->site));
  else if (is_new && !g_ascii_isdigit(*scanner->word_start))
    g_hash_table_insert(parser->unmade_sites, GUINT_TO_POINTER(op->site),
                        g_memdup2(scanner, sizeof *scanner));
  return true;
}

static void check_expected_site(struct parser *parser, struct scanner *use) {
  use->at = use->word_start;
  scan_word(use, "a site", "=");
  if (is_doubtful(parser, use->word)) return;
  struct suggestion suggestion = {.typed = use->word};
  GHashTableIter known;
  g_hash_table_iter_init(&known, parser->sites);
  for (gpointer name = NULL, site = NULL; g_hash_table_iter_next(&known, &name, &site);)
    if (!g_hash_table_contains(parser->unmade_sites, site)) suggestion_consider(&suggestion, name);
  scan_fail_unknown(use, "site", &suggestion,
                    "no operation uses it, and no 'site' line defines it");
  keep_mistake(parser);
}

void check_expected_sites(struct parser *parser) {
  for (guint site = 1; site < parser->scenario->sites->len && !parser->gives_up; site++) {
    struct scanner *use = g_hash_table_lookup(parser->unmade_sites, GUINT_TO_POINTER(site));
    if (use) check_expected_site(parser, use);
  }
}

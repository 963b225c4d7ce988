#include "record/calls.h"

#include "language/printer.h"

/* A tag is an enumeration of one byte, or of four in old builds, in a register of eight. */
static const struct build_tag *tag_of(const struct decoder *decoder, uint64_t argument) {
  return &decoder->jvm->tags[MIN(argument & UINT8_MAX, decoder->jvm->tag_count - 1)];
}

static struct call on_range(enum call_kind kind, const uint64_t *arguments) {
  return (struct call){kind, .address = arguments[0], .bytes = arguments[1]};
}

static bool decode_reserve(struct decoder *decoder, enum role outer, const uint64_t *arguments,
                           struct call *call) {
  *call = on_range(outer == ROLE_THREAD_START ? CALL_THREAD_START : CALL_RESERVE, arguments);
  call->tag = tag_of(decoder, arguments[3]);
  if (outer == ROLE_SPLIT_UNTAGGED) {
    decoder->split_tags[0] = decoder->split_tags[1];
    decoder->split_tags[1] = call->tag;
  }
  return outer == ROLE_NONE || outer == ROLE_THREAD_START;
}

static bool decode_split(const struct build_tag *low, const struct build_tag *high,
                         const uint64_t *arguments, struct call *call) {
  *call = on_range(CALL_SPLIT, arguments);
  call->split_offset = arguments[2];
  call->tag = low;
  call->high_tag = high;
  return low && high;
}

static bool decode_role(struct decoder *decoder, enum role role, enum role outer,
                        const struct message *message, struct call *call) {
  const uint64_t *arguments = message->arguments;
  switch (role) {
  case ROLE_RESERVE: return decode_reserve(decoder, outer, arguments, call);
  case ROLE_COMMIT: *call = on_range(CALL_COMMIT, arguments); break;
  case ROLE_COMMIT_IN_REGION:
    *call = on_range(CALL_COMMIT, arguments + 1);
    call->is_of_probe = true;
    break;
  case ROLE_UNCOMMIT: *call = on_range(CALL_UNCOMMIT, arguments); break;
  case ROLE_RELEASE:
    *call = on_range(outer == ROLE_THREAD_END ? CALL_THREAD_END : CALL_RELEASE, arguments);
    return outer == ROLE_NONE || outer == ROLE_THREAD_END;
  case ROLE_RETAG:
    *call = on_range(CALL_RETAG, arguments);
    call->tag = tag_of(decoder, arguments[2]);
    break;
  case ROLE_RETAG_AT:
    *call = (struct call){CALL_RETAG, .address = arguments[0], .bytes = 1,
                          .tag = tag_of(decoder, arguments[1])};
    break;
  case ROLE_SPLIT:
    return decode_split(tag_of(decoder, arguments[3]), tag_of(decoder, arguments[4]), arguments,
                        call);
  case ROLE_SPLIT_UNTAGGED:
    return decode_split(decoder->split_tags[0], decoder->split_tags[1], arguments, call);
  case ROLE_FILE: *call = (struct call){CALL_FILE, .object = message->result}; break;
  case ROLE_FILE_ALLOC:
    *call = (struct call){CALL_FILE_ALLOC, .object = arguments[0], .address = arguments[1],
                          .bytes = arguments[2], .tag = tag_of(decoder, arguments[4])};
    break;
  case ROLE_FILE_FREE:
    *call = on_range(CALL_FILE_FREE, arguments + 1);
    call->object = arguments[0];
    break;
  case ROLE_MALLOC:
    *call = (struct call){CALL_MALLOC, .object = message->result, .bytes = arguments[1],
                          .tag = tag_of(decoder, arguments[2])};
    return message->result != 0;
  case ROLE_FREE:
    *call = (struct call){CALL_FREE, .object = arguments[0]};
    return arguments[0] != 0;
  case ROLE_REALLOC: decoder->moving_block = arguments[0]; return false;
  case ROLE_DEACCOUNT:
    *call = (struct call){CALL_FREE, .object = outer == ROLE_REALLOC ? decoder->moving_block : 0};
    return outer != ROLE_FREE;
  case ROLE_PROTECT:
    *call = on_range((uint32_t)arguments[2] ? CALL_UNPROTECT : CALL_PROTECT, arguments);
    break;
  case ROLE_GUARD: *call = on_range(CALL_PROTECT, arguments); break;
  case ROLE_UNGUARD: *call = on_range(CALL_UNPROTECT, arguments); break;
  case ROLE_THREAD_START:
  case ROLE_THREAD_END:
  case ROLE_NONE: return false;
  }
  return outer == ROLE_NONE;
}

bool decode_call(struct decoder *decoder, const struct message *message, uint64_t *following,
                 struct call *call) {
  if (message->kind == MESSAGE_ARENA_CHANGE) {
    *call = (struct call){CALL_ARENA_CHANGE, .tag = tag_of(decoder, message->arguments[0]),
                          .added_bytes = (int64_t)message->arguments[1],
                          .added_arenas = (int64_t)message->arguments[2]};
    return true;
  }
  enum role role = message->hook < MOST_HOOKS ? decoder->roles[message->hook] : ROLE_NONE;
  enum role outer =
      message->outer_hook < MOST_HOOKS ? decoder->roles[message->outer_hook] : ROLE_NONE;
  if (!decode_role(decoder, role, outer, message, call)) return false;
  if (call->kind == CALL_FILE)
    call->title = make_quotable((char *)following);
  else if (message->following_words == STACK_WORDS)
    call->site = sites_find(decoder->sites, following);
  return true;
}

static struct op op_of(const struct call *call) {
  static const enum verb verbs[] = {
      [CALL_RESERVE] = VERB_RESERVE,
      [CALL_COMMIT] = VERB_COMMIT,
      [CALL_UNCOMMIT] = VERB_UNCOMMIT,
      [CALL_RELEASE] = VERB_RELEASE,
      [CALL_RETAG] = VERB_RETAG,
      [CALL_SPLIT] = VERB_SPLIT,
      [CALL_THREAD_START] = VERB_THREAD_START,
      [CALL_THREAD_END] = VERB_THREAD_END,
      [CALL_FILE] = VERB_FILE,
      [CALL_FILE_ALLOC] = VERB_FILE_ALLOC,
      [CALL_FILE_FREE] = VERB_FILE_FREE,
      [CALL_MALLOC] = VERB_MALLOC,
      [CALL_FREE] = VERB_FREE,
      [CALL_ARENA_CHANGE] = VERB_ARENA_ADJUST,
  };
  g_assert(call_is_told(call));
  struct op op = {.verb = (uint8_t)verbs[call->kind],
                  .object = call->kind == CALL_FREE,
                  .has_address = true,
                  .has_bytes = true,
                  .has_tag = true};
  if (call->kind == CALL_ARENA_CHANGE) {
    op.arena_change.bytes = call->added_bytes;
    op.arena_change.count = call->added_arenas;
  } else {
    op.address = call->address;
    op.bytes = call->bytes;
    if (call->kind == CALL_SPLIT) op.split_offset = call->split_offset;
  }
  return op;
}

void append_call(GString *text, const struct call *call, struct naming naming) {
  char site[NUMBERED_NAME_BYTES];
  struct op op = op_of(call);
  struct op_words words = {
      .name = naming.name,
      .site = call->site ? numbered_name(site, 's', call->site->number) : NULL,
      .text = call->title,
      .region = naming.anchor,
      .region_address = naming.anchor_address,
      .tag = call->tag ? call->tag->name : NULL,
      .high_tag = call->high_tag ? call->high_tag->name : NULL,
  };
  append_op(text, &op, &words);
  g_string_append(text, call->is_of_probe ? " # found resident\n" : "\n");
}

void append_expectation(GString *text, const char *tag, nmt_figure figure, uint64_t value) {
  struct op op = {.verb = VERB_EXPECT, .figure = (uint8_t)figure, .expected = value};
  append_op(text, &op, &(struct op_words){.tag = tag});
  g_string_append_c(text, '\n');
}

/* Millions of lines need one, so it does without printf. */
const char *numbered_name(char buffer[NUMBERED_NAME_BYTES], char letter, unsigned number) {
  char *start = buffer + NUMBERED_NAME_BYTES;
  *--start = '\0';
  do *--start = (char)('0' + number % 10);
  while (number /= 10);
  *--start = letter;
  return start;
}

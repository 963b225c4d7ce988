/* What a `together` block may not do, as it would fail by chance. */
#include "language/parser.h"
#include "language/verbs.h"

static const struct op *opening_at(const struct parser *parser, size_t depth) {
  return scenario_op(parser->scenario, parser->repeats[depth].op);
}

/* Whether rounds of the repeats in the block bring two ranges, `distance` apart, to overlap. */
static bool rounds_overlap(const struct parser *parser, uint64_t distance, uint64_t bytes) {
  for (size_t depth = 2; depth <= parser->depth && distance >= bytes; depth++) {
    const struct op *repeat = opening_at(parser, depth);
    uint64_t step = repeat->loop.step, most = repeat->loop.rounds - 1;
    if (step == 0) continue;
    uint64_t rounds = MIN(distance / step, most);
    distance -= rounds * step;
    if (rounds < most) distance = MIN(distance, step - distance);
  }
  return distance < bytes;
}

bool threads_share_range(const struct parser *parser, const struct op *op) {
  const struct op *together = opening_at(parser, 1);
  for (uint64_t thread = 1; thread < together->loop.rounds; thread++)
    if (rounds_overlap(parser, thread * together->loop.step, op->bytes)) return true;
  return false;
}

/* The system gives each thread's os-reserve a place of its own, unless it names one. */
static bool must_have_range_alone(const struct parser *parser, const struct op *op) {
  if (op_makes_name(op)) return op->has_address;
  return op_has_flag(op, RUNS_TO_REGION_END) &&
         (!op->region ||
          parser->used_name->line < op_line(parser->scenario, opening_at(parser, 1)));
}

const char *problem_in_together(const struct parser *parser, const struct op *op) {
  if (!op_has_flag(op, RUNS_TOGETHER))
    return "this cannot stand in a 'together' block; put it before or after";
  if (op->fails || (op->verb == VERB_REALLOC && op->mark))
    return "in a 'together' block there is no fails= and no old=";
  if (op->verb == VERB_REPORT && op->choice > REPORT_DETAIL_DIFF)
    return "in a 'together' block a report is a summary, a detail or a diff";
  if (!op->has_bytes && op_has_flag(op, RUNS_TO_REGION_END))
    return "in a 'together' block this needs its SIZE, as another thread's region may adjoin";
  if (op_family(op) == FAMILY_OS && must_have_range_alone(parser, op) &&
      threads_share_range(parser, op))
    return SHARED_RANGE;
  return op_has_flag(op, CHANGES_OBJECT) && op->object <= parser->objects_before_together
             ? "each thread has blocks and arenas of its own; use a name that is new in this block"
             : NULL;
}

const char *together_problem(const struct parser *parser, const struct op *op) {
  if (parser->depth > 0) return "'together' cannot stand in a repeat";
  return op->loop.rounds < 2 || op->loop.rounds > MOST_THREADS
             ? "'together' takes from 2 to 64 threads"
             : NULL;
}

/* The most that a scenario can hold against a limit. Doubles do not wrap. */

enum { BLOCK_OVERHEAD_BYTES = 18, FIRST_CHUNK_BYTES = 1024, LATER_CHUNK_BYTES = 32 * 1024 };

struct share {
  double bytes; /* of one block or arena of this name */
  double times; /* that the line which made it runs */
  bool grows;   /* it is an arena that something is allocated in */
};

/* Of one round of a loop. */
struct usage {
  const struct op *opening;
  double times, held, peak;
};

/* What the op adds. An arena counts generously: its chunks have spare room, and HotSpot's total
 * has them twice. */
static double bytes_added(const struct op *op, nmt_tag limited, struct share *share, double times) {
  bool is_arena = op_family(op) == FAMILY_ARENA, is_total = limited == NMT_TAG_TOTAL;
  double bytes = is_arena ? (is_total ? 4 : 2) * (double)op->bytes
                          : (double)MAX(op->bytes, 1) + (is_total ? BLOCK_OVERHEAD_BYTES : 0);
  if (op_makes_name(op)) {
    bool counts = is_total || op->tag == limited || (is_arena && limited == NMT_TAG_CHUNK);
    if (is_arena)
      bytes += (is_total ? 2 : 1) * (FIRST_CHUNK_BYTES + (share->grows ? LATER_CHUNK_BYTES : 0));
    *share = (struct share){counts ? bytes : 0, times, share->grows};
    return share->bytes;
  }
  if (op_has_flag(op, ENDS_OBJECT) || share->bytes == 0) return -share->bytes;
  double growth = is_arena ? bytes : MAX(bytes - share->bytes, 0);
  share->bytes += is_arena ? growth * MAX(times / share->times, 1) : growth;
  return growth;
}

static double most_held_in(const struct scenario *scenario, const struct op *together,
                           nmt_tag limited) {
  g_autofree struct share *shares = g_new0(struct share, scenario->object_names->len);
  struct usage loops[DEEPEST_REPEAT + 1] = {{.times = 1}}, *inner = loops;
  for (const struct op *op = scenario_op(scenario, 0), *end = block_end(together); op < end; op++)
    if (op->verb == VERB_ARENA_ALLOC) shares[op->object].grows = true;
  for (const struct op *op = scenario_op(scenario, 0);; op++) {
    if (op->verb == VERB_END) {
      g_assert(inner->opening);
      const struct usage *round = inner--;
      double rounds = (double)round->opening->loop.rounds;
      double others = round->opening->verb == VERB_TOGETHER ? round->peak : MAX(round->held, 0);
      double peak = inner->held + round->peak + (rounds - 1) * others;
      if (round->opening == together) return peak;
      inner->peak = MAX(inner->peak, peak);
      inner->held += rounds * round->held;
    } else if (op_family(op) == FAMILY_LOOP) {
      inner[1] = (struct usage){op, .times = inner->times * (double)op->loop.rounds};
      inner++;
    } else if (op_has_flag(op, CHANGES_OBJECT) && op->object && !op->fails) {
      inner->held += bytes_added(op, limited, &shares[op->object], inner->times);
      inner->peak = MAX(inner->peak, inner->held);
    }
  }
}

static bool allocates_under(const struct op *together, nmt_tag limited) {
  for (const struct op *op = together, *end = block_end(together); op < end; op++) {
    if (op_has_flag(op, CHANGES_OBJECT) && op_makes_name(op) &&
        (limited == NMT_TAG_TOTAL || limited == op->tag ||
         (limited == NMT_TAG_CHUNK && op_family(op) == FAMILY_ARENA)))
      return true;
  }
  return false;
}

const char *limit_problem(const struct scenario *scenario, const struct op *together) {
  bool is_replaced[UINT8_MAX + 1] = {false};
  for (const struct op *after = together; after > scenario_op(scenario, 0); after--) {
    const struct op *op = after - 1;
    if (op->verb != VERB_LIMIT || op->fails || is_replaced[(uint8_t)op->tag]) continue;
    is_replaced[(uint8_t)op->tag] = true;
    if (op->bytes > 0 && scenario->level != NMT_LEVEL_OFF && allocates_under(together, op->tag) &&
        most_held_in(scenario, together, op->tag) > (double)op->bytes)
      return "these threads can pass a limit, and timing would decide which is refused; raise the "
             "limit, or lift it with size 0";
  }
  return NULL;
}

/* The state of one replay, shared by its parts. */
#ifndef SCN_REPLAY_PLAYER_H
#define SCN_REPLAY_PLAYER_H

#include "replay/replay.h"
#include "support/spans.h"

/* A block, an arena or a file. */
struct instance {
  void *pointer;
  size_t bytes;
  nmt_tag tag;
  bool is_early; /* a block from before NMT started */
};

/* What a name holds. In a repeat it can collect several things, and then means the newest. */
struct holding {
  struct instance newest;
  GArray *older;    /* of struct instance, or NULL */
  bool is_live;     /* if not, `newest` is the last block that was freed, or nothing */
  void *kept;       /* that block's memory */
  bool is_borrowed; /* by a thread, which only looks at it */
  union mark mark;
};

/* What the loops around an op add to its addresses. */
struct shift {
  uint64_t address, site;
};

/* The os- verbs whose work has not yet been compared with the system's mappings. */
struct batch {
  uint64_t verbs, most_verbs;
  uint32_t last_op;
  uint64_t balance;   /* the committed bytes less the accessible ones, which they must keep */
  bool knows_balance; /* not if other threads recorded commits meanwhile */
};

/* Each thread of a `together` block has one of its own. */
struct player {
  struct backend *backend;
  const struct scenario *scenario;
  const struct observer *observer;
  struct outcome *outcome;

  struct holding *holdings; /* by object number */
  uint64_t *displacements;  /* by op.region: how far from its planned place a region was mapped */
  spans_t *mapped_places;   /* all that an os-reserve has had */
  struct batch batch;
  GString *printed;   /* by the last report or pp */
  bool lacks_printed; /* that one was not available */
  struct damage damage;

  bool *has_failed; /* by op */
  size_t transcript_bytes;
  bool is_known_broken; /* the last `validate` expected a broken invariant */
  uint64_t steps, steps_at_validation;
  bool is_concurrent;
  bool fails_each_record; /* in the next op */
  uint32_t fail_alloc_op; /* the last one */

  uint32_t op; /* the one that is running */
  struct shift shift;
  nmt_stack shifted_site;
};

/* player.c */
void player_init(struct player *player, struct backend *backend, const struct observer *observer);
/* Returns the outcome, and frees the rest. */
struct outcome *player_finish(struct player *player);
/* Each is about the running op. An op fails once at most. */
void player_note(struct player *player, enum event_kind kind, const char *text);
void player_note_figure(struct player *player, uint64_t value);
G_GNUC_PRINTF(3, 4)
void player_fail(struct player *player, const char *kind, const char *format, ...);
/* A failure that is also an event. */
G_GNUC_PRINTF(4, 5)
void player_fault(struct player *player, enum event_kind event, const char *kind,
                  const char *format, ...);
/* Stops the replay for a mistake in the scenario, and returns false. */
bool player_reject(struct player *player, const char *problem);
/* Whether the backend did as it was asked. If not, notes why, and frees the detail. */
bool player_got(struct player *player, struct step_result *result);
void player_validate(struct player *player);

/* replay.c */
/* Plays the ops from `first` up to the `end` that closes their block. */
void play_block(struct player *player, uint32_t first);

/* together.c */
/* Plays the block that the running op opens. */
void play_together(struct player *player);

/* soundness.c: of what was printed last. */
void check_report_is_sound(struct player *player);

/* operations.c */
/* Has the backend run the step, and checks how that ends. */
void apply_step(struct player *player, struct step *step);

/* holdings.c */
/* Fills in the step from the op's names. False, with the replay stopped, if it cannot run. */
bool resolve_step(struct player *player, struct step *step);
/* Records what a step that succeeded made or ended. Takes `kept`, the memory that it gave up. */
void update_holdings(struct player *player, const struct step *step, void *made, void *kept);
/* Gives a thread the names of the player that starts it, and later takes back what it made. */
void lend_holdings(const struct player *player, struct player *thread);
void collect_holdings(struct player *player, struct player *thread);

/* address_space.c */
/* Around each step of a backend, but not on the threads of a `together`. */
void address_space_before(struct player *player, const struct step *step);
void address_space_after(struct player *player, const struct step *step);
/* The whole block is one batch. */
void address_space_before_threads(struct player *player, const struct op *together);
/* Ends the batch, if one is open. */
void check_address_space(struct player *player);
void check_region(struct player *player, const struct step *step);

/* expectations.c */
void check_figure(struct player *player, const struct step *step);
void check_bytes(struct player *player, const struct step *step);
void check_damage(struct player *player, const struct step *step);
void check_line(struct player *player, const struct step *step);

#endif

/* The state of one replay, shared by its parts. */
#ifndef SCN_REPLAY_PLAYER_H
#define SCN_REPLAY_PLAYER_H

#include "replay/replay.h"

/* A block, an arena or a file. */
struct instance {
  void *pointer;
  size_t bytes;
  nmt_tag tag;
};

/* What a name holds. In a repeat it can collect several things, and then means the newest. */
struct holding {
  struct instance newest;
  GArray *older; /* of struct instance, or NULL */
  bool is_live;  /* if not, `newest` is the last block that was freed, or nothing */
  void *kept;    /* that block's memory */
  union mark mark;
};

struct player {
  struct backend *backend;
  const struct scenario *scenario;
  const struct observer *observer;
  struct result *result;
  struct holding *holdings; /* by object number */
  bool *has_failed;         /* by op */
  bool is_known_broken;     /* the last `validate` expected a broken invariant */
  uint32_t op;              /* the one that is running */
  uint64_t shift;           /* what the repeats around it add to an address */
};

/* Notes a failure of the running op, once. */
G_GNUC_PRINTF(3, 4)
void player_fail(struct player *player, const char *kind, const char *format, ...);
/* Whether the backend's last call ended in `lacks` or `broke`; notes and resets that. */
bool player_was_interrupted(struct player *player);

/* holdings.c */
/* Fills in the step from the op's names. False, with the replay stopped, if it cannot run. */
bool resolve_step(struct player *player, struct step *step);
/* Records what a step that succeeded made or ended. */
void update_holdings(struct player *player, const struct step *step);
void free_holdings(struct player *player);

/* expectations.c */
void check_figure(struct player *player, const struct step *step);
void check_bytes(struct player *player, const struct step *step);
void check_damage(struct player *player, const struct step *step);

struct all_figures {
  uint64_t of[NMT_TAG_COUNT][NMT_FIGURE_COUNT];
};
/* What a backend lacks is 0. */
void read_all_figures(struct backend *backend, struct all_figures *figures);
void check_unchanged(struct player *player, const struct all_figures *before);

#endif

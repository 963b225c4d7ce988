/* Where transcripts show blocks, whose real addresses differ from run to run. */
#ifndef SCN_REPLAY_STAND_INS_H
#define SCN_REPLAY_STAND_INS_H

#include "replay/backend.h"

/* Of the block that the step points into. */
uintptr_t stand_in_address(const struct step *step);
/* Rewrites each address in or near that block. */
void show_stand_ins(GString *text, const struct step *step);

#endif

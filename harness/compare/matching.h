/* Ways to pair the items of two lists. An item is a struct whose first member points to its
 * partner; those that have one already are left alone. */
#ifndef SCN_COMPARE_MATCHING_H
#define SCN_COMPARE_MATCHING_H

#include <glib.h>
#include <stdbool.h>

/* A new string, or NULL for an item that is to sit this round out. */
typedef char *key_function(const void *item);
/* 0 for two that cannot be partners. */
typedef unsigned score_function(const void *old, const void *new);

void make_partners(void *old, void *new);

/* The first of a key with the first, the second with the second, and so on. */
void pair_by_key(const GPtrArray *old, const GPtrArray *new, key_function *key);
/* Only where a key occurs once on each side. */
void pair_by_unique_key(const GPtrArray *old, const GPtrArray *new, key_function *key);
/* Each with its best match anywhere, the best matches first. */
void pair_best_first(const GPtrArray *old, const GPtrArray *new, score_function *score);
/* Without crossing, for the highest sum of scores. */
void pair_in_order(const GPtrArray *old, const GPtrArray *new, score_function *score);

/* As pair_in_order, but it takes all items and changes none. For each old one it returns the index
 * of its match, or -1. The caller frees it. */
int *align(const GPtrArray *old, const GPtrArray *new, score_function *score);

/* For each old item, its partner's index; or -1 if it has none, or is among the fewest that must
 * have moved. The caller frees it. */
int *places_kept(const GPtrArray *old, const GPtrArray *new);

#endif

/* A profile is one HotSpot release's tags, rules and report format. Profiles are static data. */
#ifndef NMT_PROFILE_H
#define NMT_PROFILE_H

#include <nmt/tag.h>

typedef struct nmt_profile nmt_profile;

/* Oldest first; NULL past the end. */
NMT_API const nmt_profile *nmt_profile_at(size_t index);
/* By a name such as "jdk21", in any letter case; NULL if there is none. */
NMT_API const nmt_profile *nmt_profile_find(const char *name);
NMT_API const nmt_profile *nmt_profile_default(void);

NMT_API const char *nmt_profile_name(const nmt_profile *profile);
/* The build that the profile was checked against, such as "21.0.10". */
NMT_API const char *nmt_profile_build(const nmt_profile *profile);
NMT_API bool nmt_profile_has_tag(const nmt_profile *profile, nmt_tag tag);
/* The tag's title in this release's reports, or NULL for a value that is no tag. */
NMT_API const char *nmt_profile_tag_title(const nmt_profile *profile, nmt_tag tag);
/* The bytes in one unit of a scale as typed to jcmd ("MB"), or 0 if this release rejects it. */
NMT_API size_t nmt_profile_scale_bytes(const nmt_profile *profile, const char *scale);
/* The payload of an arena's first chunk where HotSpot names no size. */
NMT_API size_t nmt_profile_first_chunk_bytes(const nmt_profile *profile);
/* Whether this release's reports show the peak of committed memory. */
NMT_API bool nmt_profile_has_mmap_peak(const nmt_profile *profile);

#endif

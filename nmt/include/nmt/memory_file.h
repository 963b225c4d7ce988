/* Memory files: memory known by its offset in a file, as ZGC's heap is. It counts as committed,
 * and never as reserved. */
#ifndef NMT_MEMORY_FILE_H
#define NMT_MEMORY_FILE_H

#include <nmt/tag.h>

/* Lives as long as its tracker. */
typedef struct nmt_memory_file nmt_memory_file;

NMT_API nmt_status nmt_memory_file_create(nmt_tracker *tracker, const char *title,
                                          nmt_memory_file **file);
/* Replaces whatever the range held. */
NMT_API nmt_status nmt_memory_file_allocate(nmt_memory_file *file, size_t offset, size_t bytes,
                                            nmt_tag tag);
/* Parts of the range that hold nothing are passed over. */
NMT_API nmt_status nmt_memory_file_free(nmt_memory_file *file, size_t offset, size_t bytes);

#endif

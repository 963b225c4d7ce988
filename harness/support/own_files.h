/* The files that come with scn, such as the recorder. */
#ifndef SCN_SUPPORT_OWN_FILES_H
#define SCN_SUPPORT_OWN_FILES_H

/* Beside the program, where a build puts it, or else where it is installed. The caller frees it. */
char *own_file_path(const char *name);

#endif

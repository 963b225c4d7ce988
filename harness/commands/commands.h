/* The commands of scn. `arguments` ends in NULL and starts with the command's own name. */
#ifndef SCN_COMMANDS_COMMANDS_H
#define SCN_COMMANDS_COMMANDS_H

#include "support/cli.h"
#include "support/suggest.h"

enum exit_status command_run(char **arguments);
enum exit_status command_show(char **arguments);
enum exit_status command_trace(char **arguments);
enum exit_status command_bless(char **arguments);
enum exit_status command_check(char **arguments);
enum exit_status command_compare(char **arguments);
enum exit_status command_read(char **arguments);
enum exit_status command_fuzz(char **arguments);
enum exit_status command_shrink(char **arguments);
/* Returns the status of the command that it ran, which may be any number. */
enum exit_status command_record(char **arguments);
enum exit_status command_audit(char **arguments);
enum exit_status command_export(char **arguments);

/* java_command.c */
/* Parses the options before "--", and returns the words after it, untouched and in place. NULL
 * after printing an error. */
char **parse_java_command(char **arguments, const char *summary, const GOptionEntry *entries);

#endif

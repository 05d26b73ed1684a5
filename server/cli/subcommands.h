/* The entry points of the subcommands, each defined in the file of its name. */
#pragma once

/* `arguments` holds the subcommand's name, then its options and operands. Returns the process's exit status. */
typedef int Subcommand(int argument_count, char **arguments);

Subcommand cli_run_account;
Subcommand cli_run_backup;
Subcommand cli_run_check;
Subcommand cli_run_export;
Subcommand cli_run_import;
Subcommand cli_run_init;
Subcommand cli_run_replay;
Subcommand cli_run_serve;
Subcommand cli_run_settings;
Subcommand cli_run_signals;
Subcommand cli_run_test;

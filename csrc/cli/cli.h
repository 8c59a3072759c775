/* The sortid command, for programs that embed it. Compile cli.c beside the core. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

/* Runs the command on the process's standard streams and returns its exit status. */
int sortid_cli_main(int argc, char **argv);

#ifdef __cplusplus
}
#endif

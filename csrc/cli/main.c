#include "cli.h"

#ifdef _WIN32
#include <windows.h>

#include <shellapi.h>
#include <stdio.h>
#include <stdlib.h>

/* NULL if `wide` is not valid UTF-16, or memory is short. */
static char *to_utf8(const wchar_t *wide) {
    int size = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, wide, -1, NULL, 0, NULL, NULL);
    char *text = size > 0 ? malloc((size_t)size) : NULL;
    if (text)
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

/* main's own arguments are in the user's code page, in which a name would hash to another id. */
int main(void) {
    int argc = 0, converted = 0;
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), &argc);
    char **argv = wide ? calloc((size_t)argc + 1, sizeof *argv) : NULL;
    while (argv && converted < argc && (argv[converted] = to_utf8(wide[converted])))
        converted++;
    if (argv && converted == argc)
        return sortid_cli_main(argc, argv);
    fprintf(stderr, "sortid: argument %d cannot be read as Unicode text\n", converted);
    return 2;
}
#else
int main(int argc, char **argv) {
    return sortid_cli_main(argc, argv);
}
#endif

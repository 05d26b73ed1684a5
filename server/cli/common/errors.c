#include "cli/common/errors.h"

#include <stdio.h>

#include "core/text/terminal.h"

void cli_print_error(Slice message) {
    g_auto(Buffer) plain_text = {};
    terminal_format_text(&plain_text, slice_trim(message), (Terminal){});
    for (Slice rest = buffer_get_slice(&plain_text); rest.length;) {
        Slice line = slice_pop_token(&rest, '\r');
        fwrite(line.data, 1, line.length, stderr);
    }
    fputc('\n', stderr);
}

int cli_fail(int exit_status, Slice message) {
    cli_print_error(message);
    return exit_status;
}

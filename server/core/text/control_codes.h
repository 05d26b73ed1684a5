/* In-band control bytes in a session's output, which each transport translates to its own protocol. */
#pragma once

#include <stdint.h>

/* No byte of 0xf5 or more occurs in valid UTF-8, so a control code cannot be confused with text. */
typedef enum : uint8_t {
    CONTROL_CODE_PROMPT = 0xf5,  /* ends a prompt; the lowest control code */
    CONTROL_CODE_HIDE_INPUT,     /* the client stops echoing, for a password */
    CONTROL_CODE_SHOW_INPUT,     /* the client resumes echoing */
    CONTROL_CODE_KEY_MODE_ON,    /* the client echoes nothing, and sends each key at once as EVENT_KEY */
    CONTROL_CODE_KEY_MODE_OFF,   /* the client returns to sending lines */
    CONTROL_CODE_GMCP_DELIMITER, /* precedes and follows a GMCP message */
} ControlCode;

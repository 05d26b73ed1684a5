#include "core/text/colour.h"

#include <stdlib.h>

typedef struct {
    int red, green, blue;
} RgbComponents;

static int get_colour_distance(RgbComponents a, RgbComponents b) {
    return abs(a.red - b.red) + abs(a.green - b.green) + abs(a.blue - b.blue);
}

/* The 256-colour palette has a 6x6x6 cube at index 16, whose levels are 0 and then 95 to 255 in steps of 40, and 24
 * greys at index 232. */
static int get_cube_index(int level) { return level < 48 ? 0 : level < 115 ? 1 : (level - 35) / 40; }
static int round_to_cube_level(int level) { return level < 48 ? 0 : 55 + 40 * get_cube_index(level); }

static int find_nearest_palette_index(RgbComponents colour) {
    int grey_index = CLAMP(((colour.red + colour.green + colour.blue) / 3 - 3) / 10, 0, 23);
    int grey = 8 + 10 * grey_index;
    RgbComponents cube_colour = {.red = round_to_cube_level(colour.red),
                                 .green = round_to_cube_level(colour.green),
                                 .blue = round_to_cube_level(colour.blue)};
    if (get_colour_distance(colour, (RgbComponents){.red = grey, .green = grey, .blue = grey}) <
        get_colour_distance(colour, cube_colour))
        return 232 + grey_index;
    return 16 + 36 * get_cube_index(colour.red) + 6 * get_cube_index(colour.green) + get_cube_index(colour.blue);
}

/* Returns the SGR code of one of the 16 basic colours. The choice is by hue, because their exact values differ
 * between terminals. The result is never black, which is the usual background. */
static int find_nearest_basic_code(RgbComponents colour) {
    constexpr int NORMAL = 30;
    constexpr int BRIGHT = 90;
    constexpr int BLACK = 0;
    constexpr int WHITE = 7;
    int max_level = MAX(colour.red, MAX(colour.green, colour.blue));
    int min_level = MIN(colour.red, MIN(colour.green, colour.blue));
    if (max_level - min_level < 32)
        return max_level < 144 ? BRIGHT + BLACK : max_level < 224 ? NORMAL + WHITE : BRIGHT + WHITE;
    int middle_level = (max_level + min_level) / 2;
    return (max_level < 224 ? NORMAL : BRIGHT) + (colour.red > middle_level) + 2 * (colour.green > middle_level) +
           4 * (colour.blue > middle_level);
}

void colour_append_ansi(Buffer *out, uint32_t rgb, ColourDepth depth) {
    RgbComponents colour = {.red = (int)(rgb >> 16 & 0xff), .green = (int)(rgb >> 8 & 0xff), .blue = (int)(rgb & 0xff)};
    if (depth == COLOUR_TRUE) buffer_printf(out, "\33[38;2;%d;%d;%dm", colour.red, colour.green, colour.blue);
    if (depth == COLOUR_256) buffer_printf(out, "\33[38;5;%dm", find_nearest_palette_index(colour));
    if (depth == COLOUR_16) buffer_printf(out, "\33[%dm", find_nearest_basic_code(colour));
}

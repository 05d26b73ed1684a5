#include "core/text/diff.h"

#include "base/array.h"

constexpr uint32_t CONTEXT_LINE_COUNT = 2;

/* If the comparison table would be larger, all between the common prefix and suffix is shown as replaced. */
constexpr size_t MAX_TABLE_CELL_COUNT = 1 << 20;

typedef struct {
    char sign; /* '-', '+' or ' ' */
    Slice text;
} DiffLine;

typedef Array(DiffLine) DiffLines;

static DiffLines split_lines(Slice text, char sign) {
    DiffLines lines = {};
    while (text.length) array_push(&lines, (DiffLine){sign, slice_pop_token(&text, '\n')});
    return lines;
}

/* Appends the lines of both texts to `out`, aligned by their longest common subsequence. */
static void merge_lines(DiffLines *out, const DiffLine *old_lines, size_t old_count, const DiffLine *new_lines,
                        size_t new_count) {
    size_t width = new_count + 1, i = 0, j = 0;
    g_autofree uint16_t *lcs_lengths =
        old_count * new_count <= MAX_TABLE_CELL_COUNT ? g_new0(uint16_t, (old_count + 1) * width) : nullptr;
    for (size_t row = old_count; lcs_lengths && row--;)
        for (size_t column = new_count; column--;)
            lcs_lengths[row * width + column] =
                slice_equals(old_lines[row].text, new_lines[column].text)
                    ? lcs_lengths[(row + 1) * width + column + 1] + 1
                    : MAX(lcs_lengths[(row + 1) * width + column], lcs_lengths[row * width + column + 1]);
    while (lcs_lengths && i < old_count && j < new_count) {
        if (slice_equals(old_lines[i].text, new_lines[j].text)) {
            array_push(out, (DiffLine){' ', old_lines[i++].text});
            j++;
        } else {
            bool is_removal = lcs_lengths[(i + 1) * width + j] >= lcs_lengths[i * width + j + 1];
            array_push(out, is_removal ? old_lines[i++] : new_lines[j++]);
        }
    }
    while (i < old_count) array_push(out, old_lines[i++]);
    while (j < new_count) array_push(out, new_lines[j++]);
}

static bool is_near_change(const DiffLines *lines, uint32_t index) {
    for (uint32_t i = index - MIN(index, CONTEXT_LINE_COUNT); i <= index + CONTEXT_LINE_COUNT && i < lines->count; i++)
        if (lines->items[i].sign != ' ') return true;
    return false;
}

void diff_append(Buffer *out, Slice before, Slice after) {
    DiffLines old_lines = split_lines(before, '-'), new_lines = split_lines(after, '+'), merged_lines = {};
    uint32_t prefix_count = 0, suffix_count = 0, min_count = MIN(old_lines.count, new_lines.count);
    for (; prefix_count < min_count &&
           slice_equals(old_lines.items[prefix_count].text, new_lines.items[prefix_count].text);
         prefix_count++)
        array_push(&merged_lines, (DiffLine){' ', old_lines.items[prefix_count].text});
    while (prefix_count + suffix_count < min_count &&
           slice_equals(old_lines.items[old_lines.count - suffix_count - 1].text,
                        new_lines.items[new_lines.count - suffix_count - 1].text))
        suffix_count++;
    merge_lines(&merged_lines, old_lines.count ? old_lines.items + prefix_count : nullptr,
                old_lines.count - prefix_count - suffix_count,
                new_lines.count ? new_lines.items + prefix_count : nullptr,
                new_lines.count - prefix_count - suffix_count);
    for (; suffix_count; suffix_count--)
        array_push(&merged_lines, (DiffLine){' ', old_lines.items[old_lines.count - suffix_count].text});
    for (uint32_t i = 0; i < merged_lines.count; i++) {
        if (is_near_change(&merged_lines, i))
            buffer_printf(out, "%c %.*s\n", merged_lines.items[i].sign, SLICE_ARGS(merged_lines.items[i].text));
        else if (!i || is_near_change(&merged_lines, i - 1))
            buffer_append_string(out, "...\n");
    }
    array_free(&old_lines);
    array_free(&new_lines);
    array_free(&merged_lines);
}

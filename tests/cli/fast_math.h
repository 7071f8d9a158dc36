// Takes two liberties with a kernel that Metal's compiler may take:
//   - No arithmetic gives an infinity or a NaN. Each result is clamped to the finite numbers.
//   - Sums change their order: (a - b) + c becomes (a + c) - b.

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// SPIR-V's operations, and one of GLSL.std.450.
enum {
    IMPORT = 11, EXTENDED = 12, FLOAT_TYPE = 22, VECTOR_TYPE = 23, CONSTANT = 43, COMPOSITE = 44,
    ADD = 129, SUBTRACT = 131, MULTIPLY = 133, DIVIDE = 136, SCALE = 142, DOT = 148, CLAMP_NUMBER = 81,
};

// What is known of an id: the bounds of a type, or the operands of a difference.
typedef struct { uint32_t bounds[2], operands[2]; } Known;

#define EMIT(operation, ...) do { \
    uint32_t rest[] = { __VA_ARGS__ }; \
    *end++ = (1 + sizeof rest / 4) << 16 | operation; \
    end = (uint32_t *)memcpy(end, rest, sizeof rest) + sizeof rest / 4; \
} while (0)

// Writes the changed module to `out`, and returns its length.
static size_t loosen_math(const uint32_t *words, size_t count, uint32_t *out) {
    uint32_t *end = (uint32_t *)memcpy(out, words, 20) + 5, next_id = words[3], library = 0;
    Known *known = calloc(next_id, sizeof *known);
    for (const uint32_t *at = words + 5; at < words + count; at += *at >> 16) {
        uint32_t operation = *at & 0xffff, length = *at >> 16, *copy = memcpy(end, at, 4 * length);
        end += length;
        if (operation == IMPORT) library = at[1];
        for (int side = 0; side < 2; side++) {
            if (operation == FLOAT_TYPE && at[2] == 32) {
                EMIT(CONSTANT, at[1], known[at[1]].bounds[side] = next_id++, side ? 0x7f7fffff : 0xff7fffff);
            } else if (operation == VECTOR_TYPE && known[at[2]].bounds[0]) {
                *end++ = (3 + at[3]) << 16 | COMPOSITE, *end++ = at[1], *end++ = known[at[1]].bounds[side] = next_id++;
                for (uint32_t lane = 0; lane < at[3]; lane++) *end++ = known[at[2]].bounds[side];
            }
        }
        int computes = operation == ADD || operation == SUBTRACT || operation == MULTIPLY || operation == DIVIDE
            || operation == SCALE || operation == DOT || operation == EXTENDED;
        if (!computes || !known[at[1]].bounds[0]) continue;

        uint32_t type = at[1], result = copy[2] = next_id++;
        if (operation == SUBTRACT) memcpy(known[at[2]].operands, at + 3, 8);
        if (operation == ADD && known[at[3]].operands[0]) {
            copy[3] = known[at[3]].operands[0];
            EMIT(SUBTRACT, type, next_id, result, known[at[3]].operands[1]);
            result = next_id++;
        }
        EMIT(EXTENDED, type, at[2], library, CLAMP_NUMBER, result, known[type].bounds[0], known[type].bounds[1]);
    }
    free(known);
    out[3] = next_id;
    return end - out;
}

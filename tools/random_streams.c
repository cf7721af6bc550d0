/* Writes random words to standard output until it closes: one from each of 36,864 neighbouring streams in
 * turn (16 repeats of 16 points, for 9 purposes and 16 seeds), then the next from each. With an argument, it
 * adds those numbers into one counter instead, which is the fault that a test battery should find. */
#include <shoal/random.h>
#include <stdio.h>

enum { SIDE = 16, PURPOSES = SHOAL_FOR_GAME + 1, STREAMS = SIDE * SIDE * PURPOSES * SIDE };

static uint32_t words[4][STREAMS];

static inline void fill(uint64_t draw, int additive)
{
    for (uint32_t i = 0; i < STREAMS; i++) {
        const uint32_t purpose = i / (SIDE * SIDE) % PURPOSES;
        const shoal_stream stream = {i / (SIDE * SIDE * PURPOSES), i / SIDE % SIDE, i % SIDE};
        const shoal_stream summed = {stream.seed + i + draw, 0, 0};
        const shoal_block block = additive ? shoal_draw(summed, SHOAL_FOR_SAMPLE, 0, 0)
                                           : shoal_draw(stream, (shoal_purpose)purpose, 0, draw);
        for (int word = 0; word < 4; word++)
            words[word][i] = block.word[word];
    }
}

int main(int argc, __attribute__((unused)) char **argv)
{
    for (uint64_t draw = 0;; draw++) {
        if (argc > 1)
            fill(draw, 1);
        else
            fill(draw, 0);
        if (fwrite(words, sizeof words, 1, stdout) != 1)
            return 0;
    }
}

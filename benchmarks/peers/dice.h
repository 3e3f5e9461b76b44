/* The same generator as Dicewright's (SplitMix64, one draw a die), so that only the loops differ. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static uint64_t state = 1;

static inline int below(int n) {
    uint64_t bits = state += 0x9E3779B97F4A7C15ull;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9ull;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBull;
    return (int)(((unsigned __int128)(bits ^ (bits >> 31)) * (uint64_t)n) >> 64);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec * 1e-9;
}

/* Plays one game, adds its turns to *turns and returns the winner. */
static int play(int players, long *turns);

/* Usage: PROGRAM GAMES PLAYERS. Prints seconds, mean turns and the first seat's share of wins. */
int main(int argc, char **argv) {
    if (argc != 3) return 2;
    long games = atol(argv[1]), turns = 0, wins[20] = {0};
    int players = atoi(argv[2]);
    double started = now();
    for (long game = 0; game < games; game++) wins[play(players, &turns)]++;
    printf("%f %f %f\n", now() - started, (double)turns / games, (double)wins[0] / games);
    return 0;
}

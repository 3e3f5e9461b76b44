/* Classic Liar's Dice with the cautious bot: a table of chances, and each face's least raise. */
#include "dice.h"

enum { DICE = 5, SIDES = 6, MOST = 6 * DICE };
static const double TIE = 1e-12;

/* at_least[n][k]: the chance that k or more of n hidden dice show a face or a wild one. */
static double at_least[MOST + 1][MOST + 2];

__attribute__((constructor)) static void fill_table(void) {
    double hit = 2.0 / SIDES;
    for (int n = 0; n <= MOST; n++) {
        at_least[n][0] = 1;
        for (int k = 1; k <= n; k++)
            at_least[n][k] = hit * at_least[n - 1][k - 1] + (1 - hit) * at_least[n - 1][k];
    }
}

static inline double chance(const int *hand, int hidden, int quantity, int face) {
    int needed = quantity - hand[face] - hand[1];
    return needed <= 0 ? 1 : at_least[hidden][needed];
}

static inline int next_in(const int *held, int players, int seat) {
    do seat = (seat + 1) % players;
    while (held[seat] == 0);
    return seat;
}

static int play(int players, long *turns) {
    int held[6], in_play = players * DICE, me = 0;
    for (int seat = 0; seat < players; seat++) held[seat] = DICE;
    for (;;) {
        int hand[6][SIDES + 1] = {{0}};
        for (int seat = 0; seat < players; seat++)
            for (int die = 0; die < held[seat]; die++) hand[seat][1 + below(SIDES)]++;

        int quantity = 0, face = 0, bidder = 0;
        for (;; me = next_in(held, players, me)) {
            ++*turns;
            int hidden = in_play - held[me], best_quantity = 0, best_face = 0;
            double best = -1;
            for (int f = 2; f <= SIDES; f++) {
                int q = quantity == 0 ? 1 : f > face ? quantity : quantity + 1;
                if (q > in_play) continue;
                double p = chance(hand[me], hidden, q, f);
                if (p > best + TIE || (p >= best - TIE && q < best_quantity))
                    best = p, best_quantity = q, best_face = f;
            }
            if (quantity && 1 - chance(hand[me], hidden, quantity, face) > best + TIE) break;
            quantity = best_quantity, face = best_face, bidder = me;
        }

        int shown = 0;
        for (int seat = 0; seat < players; seat++) shown += hand[seat][face] + hand[seat][1];
        int loser = shown >= quantity ? me : bidder, winner = me + bidder - loser;
        held[loser]--, in_play--;
        if (held[winner] == in_play) return winner;
        me = held[loser] ? loser : next_in(held, players, loser);
    }
}

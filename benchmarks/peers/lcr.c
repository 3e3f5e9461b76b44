/* Left Center Right with three chips each, as one would write it in C. */
#include "dice.h"

static int play(int players, long *turns) {
    int held[20];
    for (int seat = 0; seat < players; seat++) held[seat] = 3;
    for (int me = 0;; me = (me + 1) % players) {
        if (held[me] == 0) continue;
        ++*turns;
        int dice = held[me] < 3 ? held[me] : 3;
        for (int die = 0; die < dice; die++) {
            switch (below(6)) {
            case 3: held[me]--; held[(me + 1) % players]++; break;
            case 4: held[me]--; break;
            case 5: held[me]--; held[(me + players - 1) % players]++; break;
            }
        }
        int holders = 0, holder = 0;
        for (int seat = 0; seat < players; seat++)
            if (held[seat] > 0) holders++, holder = seat;
        if (holders == 1) return holder;
    }
}

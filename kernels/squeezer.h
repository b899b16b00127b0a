// A `Squeezer` does what `squeeze` does, to many words that share one mask.
#pragma once
#include "machine.h"
#ifndef __CUDACC__

#if defined(__AVX512F__)

struct Squeezer {
    u64 mask;
    STEP explicit Squeezer(u64 chosen) : mask(chosen) {}
    STEP u64 operator()(u64 v) const { return squeeze(v, mask); }
};

#else

// ARM has no such instruction, and AMD's processors before Zen 3 have a very slow one. Six shifts serve instead, and
// a loop of them vectorises. A bit has to fall as far as there are gaps below it, and it moves in shift k if that
// distance has binary digit k.
struct Squeezer {
    u64 mask, movers[6];
    STEP explicit Squeezer(u64 chosen) : mask(chosen) {
        u64 gaps = ~chosen << 1;
        UNROLL for (int k = 0; k < 6; k++) {
            u64 odd_below = gaps;
            UNROLL for (int reach = 1; reach < 64; reach *= 2) odd_below ^= odd_below << reach;
            movers[k] = chosen & odd_below;
            chosen = shifted(chosen, k), gaps &= ~odd_below;  // every second gap is left for the next digit
        }
    }
    STEP u64 shifted(u64 v, int k) const { return (v & ~movers[k]) | (v & movers[k]) >> (1 << k); }
    STEP u64 operator()(u64 v) const {
        v &= mask;
        UNROLL for (int k = 0; k < 6; k++) v = shifted(v, k);
        return v;
    }
};

#endif
#endif

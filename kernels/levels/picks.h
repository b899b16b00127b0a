// How kernels/levels/sift.h ranks the items that a node may branch on.
#pragma once
#include "sieve.h"
#ifndef __CUDACC__

namespace sift {

// A pick is an item in the low bits of 16, and its score above that. A choice has a weight above a pick.
// The least is the best to branch on.
using Choice = u32;
constexpr Choice NO_CHOICE = ~0u;
STEP u32 weight_of(Choice choice) { return choice >> 16; }
STEP bool can_branch(Choice choice) { return weight_of(choice) - 1 < weight_of(NO_CHOICE) - 1; }

template <typename T>
STEP T lesser(T x, T y) { return x < y ? x : y; }

// Four of the least of a vector's shorts. Each of four columns gives its least, or the runner-up of another if that is less.
STEP u64 four_least(lanes::Shorts all) {
    typedef Item Eight __attribute__((vector_size(16)));
    typedef u64 Halves __attribute__((vector_size(16)));
    const auto greater = [](Eight x, Eight y) { return x < y ? y : x; };
    const auto upper = [](Eight x) { return Eight(Halves{Halves(x)[1], Halves(x)[0]}); };
    const auto turned = [](Eight x) { return Eight{x[1], x[2], x[3], x[0], x[4], x[5], x[6], x[7]}; };
    const Eight one = ((Eight*)&all)[0], other = lanes::COUNT == 2 ? ~Eight{} : ((Eight*)&all)[lanes::COUNT / 2 - 1];
    const Eight low = lesser(one, other), high = greater(one, other);
    Eight first = lesser(low, upper(low)), second = lesser(greater(low, upper(low)), lesser(high, upper(high)));
    UNROLL for (int turn = 0; turn < 2; turn++) {
        const Eight rival = turned(second);
        second = greater(first, rival), first = lesser(first, rival);
    }
    return Halves(first)[0];
}

// The guess for each weight that `Steps::gather` can give. Those near 64 stand for more.
struct Guesses {
    u8 of[65] = {};
    constexpr Guesses() {
        float log = 0.8f;
        for (int weight = 0; weight <= 64; weight++) {
            of[weight] = u8(LOG_UNIT * log);
            log += 1.0f / (weight + 1) + 0.5f / (65 - weight);
        }
    }
};
constexpr Guesses GUESSES;

}  // namespace sift
#endif

// Forgetting the secondary items and counters that a sweep has left behind, a thread per state.
// gpusolve/model/tensors.py describes the tensors, under Expiry.
#pragma once
#include "state.h"

struct ForgetArgs {
    u64* keys;
    i64 words;
    i64 cells;
    const u64* expired;
    const u64* spent;
    const u64* owed;
    const u64* leeway;
    const u64* dead;
};

STEP void forget(const ForgetArgs& a, i64 i) {
    u64* key = a.keys + i * a.words;
    const u64* expired = a.expired + first_empty(key, a.words, a.cells) * a.words;
    u64 lacking = 0;
    for (i64 w = a.cells >> 6; w < a.words; w++) {
        lacking |= ~(key[w] + a.leeway[w]) & a.owed[w] & expired[w];
        key[w] = (key[w] & ~expired[w]) | (a.spent[w] & expired[w]);
    }
    for (i64 w = 0; lacking && w < a.words; w++) key[w] = a.dead[w];
}

EACH(forget, ForgetArgs, forget)

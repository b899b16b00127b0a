// Forgetting the secondary items and counters that a sweep has left behind, a thread per state.
// gpusolve/model/tensors.py describes the tensors, under Expiry.
#pragma once
#include "../machine.h"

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
    i64 w = 0;
    while (w < a.words - 1 && !~key[w]) w++;
    const i64 cell = ~key[w] ? w * 64 + lowest(~key[w]) : a.cells;
    const u64* expired = a.expired + (cell < a.cells ? cell : a.cells) * a.words;
    u64 lacking = 0;
    for (w = a.cells >> 6; w < a.words; w++) {
        lacking |= ~(key[w] + a.leeway[w]) & a.owed[w] & expired[w];
        key[w] = (key[w] & ~expired[w]) | (a.spent[w] & expired[w]);
    }
    for (w = 0; lacking && w < a.words; w++) key[w] = a.dead[w];
}

EACH(forget, ForgetArgs, forget)

// Merging equal children and adding their ways, a thread per child.
//
// A hash table holds, for each different key, the least index of a child with that key. The survivors
// keep their order, so the frontier is the same whatever the backend and however threads interleave.
#pragma once
#include "../machine.h"

constexpr u32 VACANT = 0xffffffffu;

struct MergeArgs {
    const u64* children;
    i64 count;
    i64 words;
    i64 soft;   // bits of the last word that are no part of the key: they are ANDed over equal children
    i64 slots;  // a power of two
    u32* table;
    u32* leader;  // each child's slot, and after `elect` the first child equal to it
    i32* leads;   // whether a child is its own leader
    const i32* ranks;  // the running sum of leads
    u64* merged;
    i32* target;
};

STEP u32 hash_of(const u64* key, i64 words, u64 soft) {
    u64 hash = 0;
    for (i64 w = 0; w < words; w++) {
        hash = (hash ^ (w == words - 1 ? key[w] & ~soft : key[w])) * 0xa0761d6478bd642full;
        hash ^= hash >> 31;
    }
    return hash * 0xe7037ed1a0b428dbull >> 32;
}

STEP bool differ(const u64* key, const u64* other, i64 words, u64 soft) {
    u64 bits = (key[words - 1] ^ other[words - 1]) & ~soft;
    for (i64 w = 0; w < words - 1; w++) bits |= key[w] ^ other[w];
    return bits;
}

STEP void locate(const MergeArgs& a, i64 i) {
    a.leader[i] = hash_of(a.children + i * a.words, a.words, a.soft) & (a.slots - 1);
    a.target[i] = a.leader[i];  // a copy that `claim` does not change, for it to read ahead in
}

STEP void claim(const MergeArgs& a, i64 i) {
    if (i + 16 < a.count) prefetch(a.table + a.target[i + 16]);
    const u64* key = a.children + i * a.words;
    for (u32 slot = a.leader[i];; slot = (slot + 1) & (a.slots - 1)) {
        u32 holder = atomic_swap_if(a.table + slot, VACANT, i);
        if (holder != VACANT) {
            if (differ(key, a.children + holder * a.words, a.words, a.soft)) continue;
            atomic_min(a.table + slot, i);
        }
        a.leader[i] = slot;
        return;
    }
}

STEP void elect(const MergeArgs& a, i64 i) {
    a.leader[i] = a.table[a.leader[i]];
    a.leads[i] = a.leader[i] == i;
}

STEP void gather(const MergeArgs& a, i64 i) {
    const i64 to = a.ranks[a.leader[i]] - 1;
    a.target[i] = to;
    if (a.leads[i])
        for (i64 w = 0; w < a.words; w++) a.merged[to * a.words + w] = a.children[i * a.words + w];
}

STEP void soften(const MergeArgs& a, i64 i) {
    if (!a.leads[i]) atomic_and(a.merged + (a.target[i] + 1) * a.words - 1, a.children[(i + 1) * a.words - 1]);
}

// Ways are little-endian limbs of 32 bits, summed in 64 so that carries can wait for a second pass.
struct WaysArgs {
    const u32* ways;
    i64 limbs;
    const i32* source;
    const i32* target;
    const i32* placement;
    const u32* weights;
    u64* sums;  // [targets, limbs]
    i64 new_limbs;
    u32* new_ways;
    u32* overflow;  // set if new_limbs is too few
};

STEP void add_ways(const WaysArgs& a, i64 edge) {
    const u64 weight = a.weights[a.placement[edge]];
    for (i64 j = 0; j < a.limbs; j++)
        atomic_add(a.sums + a.target[edge] * a.limbs + j, a.ways[a.source[edge] * a.limbs + j] * weight);
}

// Returns whether the number fits.
STEP bool carry_limbs(const u64* sums, i64 limbs, u32* out, i64 new_limbs) {
    u64 carried = 0;
    for (i64 j = 0; j < new_limbs; j++) {
        if (j < limbs) carried += sums[j];
        out[j] = u32(carried);
        carried >>= 32;
    }
    return !carried;
}

STEP void carry(const WaysArgs& a, i64 i) {
    if (!carry_limbs(a.sums + i * a.limbs, a.limbs, a.new_ways + i * a.new_limbs, a.new_limbs))
        atomic_swap_if(a.overflow, 0, 1);
}

EACH(locate, MergeArgs, locate)
EACH(claim, MergeArgs, claim)
EACH(elect, MergeArgs, elect)
EACH(gather, MergeArgs, gather)
EACH(soften, MergeArgs, soften)
EACH(add_ways, WaysArgs, add_ways)
EACH(carry, WaysArgs, carry)

// The tables of kernels/levels/sift.h. A sieve is made of a whole problem, and a smaller one of what is left at a node.
#pragma once
#include "lanes.h"
#ifndef __CUDACC__

namespace sift {

using lanes::Vector;
typedef unsigned short Item;
constexpr int MOST_WORDS = 32, MOST_ITEMS = 64 * MOST_WORDS, VECTOR_BITS = 64 * lanes::COUNT;
constexpr Item DROPPED = 0xffff;

// These loops are short, so unrolling them only adds branches that are guessed wrong.
#define ROLLED _Pragma("GCC unroll 1")

// Take memory from an arena.
template <typename T>
STEP T* take(char*& free, i64 count) {
    T* const first = (T*)((u64(free) + alignof(T) - 1) & -u64(alignof(T)));
    free = (char*)(first + count);
    return first;
}

STEP i64 words_for(i64 items) { return (items + 63) / 64; }
STEP i64 width_for(i64 placements) { return (placements + VECTOR_BITS - 1) / VECTOR_BITS; }

// The first items are the counters that allow more than one use. No sieve drops those.
struct Sieve {
    i64 items, placements;
    i64 words;              // in a set of items
    i64 width;              // vectors in a set of placements
    const Vector* holders;  // [items, width], the placements that use each item
    const i32* neighbours;  // [items, degree], padded with `items`
    u64* around;            // [items, words], the same as sets
    u64* linked;            // [words], the needed items whose holders all use a needed neighbour too
    const u64* entries;     // [placements, stride]
    i64 stride;
};

// A placement's entry has the set of its items, and the set of their neighbours. Then comes a list of its items
// without the counters, which starts with its length. The kernel visits a list much faster than a set.
STEP const Item* list_of(const u64* entry, i64 words) { return (const Item*)(entry + 2 * words); }

// What all the sieves of a problem share.
struct Form {
    i64 counters, longest, degree;
};

// Fills a sieve. W is its number of words, or 0 for any.
template <int W>
struct Writer {
    const Form form;
    const Sieve sieve;
    u64 position = 0;

    // Add a placement. It uses some counters, and the items that `item_at` gives.
    template <typename Items>
    STEP void add(u64 counters, i64 length, Items item_at) {
        const i64 words = W ? W : sieve.words, row_words = sieve.width * lanes::COUNT;
        u64* const entry = (u64*)sieve.entries + position * sieve.stride;
        u64 *const column = (u64*)sieve.holders + position / 64, registers[2];
        u64* const sets = W == 1 ? registers : entry;
        const u64 bit = 1ull << position++ % 64;
        Item* const list = (Item*)list_of(entry, words);
        ROLLED for (i64 w = 0; w < 2 * words; w++) sets[w] = w ? 0 : counters;
        for (; counters; counters &= counters - 1) column[lowest(counters) * row_words] |= bit;
        list[0] = length;
        ROLLED for (i64 i = 0; i < length; i++) {
            const u64 item = list[i + 1] = item_at(i);
            column[item * row_words] |= bit, sets[W == 1 ? 0 : item / 64] |= 1ull << item % 64;
            for (i64 w = 0; w < words; w++) sets[words + w] |= sieve.around[item * words + w];
        }
        if (W == 1) entry[0] = sets[0], entry[1] = sets[1];
    }
};

// `write` is given a `Writer`, and adds the placements.
template <typename Write>
STEP const Sieve* make_sieve(char*& free, Form form, i64 items, i64 placements, const i32* neighbours, Write write) {
    const i64 words = words_for(items), width = width_for(placements), stride = 2 * words + form.longest / 4 + 1;
    Sieve* const sieve = take<Sieve>(free, 1);
    Vector* const holders = take<Vector>(free, items * width);
    u64 *const around = take<u64>(free, (items + 1) * words), *const linked = around + items * words;
    *sieve = {items, placements, words, width, holders, neighbours, around, linked, take<u64>(free, placements * stride), stride};
    __builtin_memset(holders, 0, items * width * sizeof(Vector));
    __builtin_memset(around, 0, (items + 1) * words * sizeof(u64));
    for (i64 item = 0; item < items; item++)
        for (i64 k = 0; k < form.degree; k++)
            if (const u64 other = neighbours[item * form.degree + k]; other < u64(items))
                around[item * words + other / 64] |= 1ull << other % 64;
    if (words == 1) write(Writer<1>{form, *sieve});
    else if (words == 2) write(Writer<2>{form, *sieve});
    else write(Writer<0>{form, *sieve});
    return sieve;
}

// `covers` has the items of each placement in ascending order, padded with `items`.
inline const Sieve* whole_sieve(char*& free, Form form, i64 items, i64 placements, const i32* covers, const i32* neighbours) {
    return make_sieve(free, form, items, placements, neighbours, [&](auto writer) {
        for (i64 p = 0; p < placements; p++) {
            const i32 *first = covers + p * form.longest, *end = first + form.longest;
            u64 counters = 0;
            while (end > first && end[-1] == items) end--;
            while (first < end && *first < form.counters) counters |= 1ull << *first++;
            writer.add(counters, end - first, [&](i64 i) { return first[i]; });
        }
    });
}

// Fill in `linked`. It is read from the placements, so the neighbours may be any items at all.
inline void find_linked(const Sieve& sieve, i64 counters, const u64* needed) {
    const auto plain = [&](i64 w) { return needed[w] & (w ? ~0ull : -(1ull << counters)); };
    for (i64 w = 0; w < sieve.words; w++) sieve.linked[w] = plain(w);
    for (i64 p = 0; p < sieve.placements; p++) {
        const u64* const entry = sieve.entries + p * sieve.stride;
        const Item* const list = list_of(entry, sieve.words);
        for (i64 i = 1; i <= list[0]; i++) {
            u64 shared = 0;
            for (i64 w = 0; w < sieve.words; w++) shared |= entry[w] & plain(w) & sieve.around[list[i] * sieve.words + w];
            if (!shared) sieve.linked[list[i] / 64] &= ~(1ull << list[i] % 64);
        }
    }
}

// Keep the `placements` that are `live`. `moved` has the new number of each item, or DROPPED, and `items` are left.
inline const Sieve* smaller_sieve(char*& free, Form form, const Sieve& from, const u64* live, i64 placements, const Item* moved, i64 items) {
    i32 *const neighbours = take<i32>(free, items * form.degree), *out = neighbours;
    for (i64 item = 0; item < from.items; item++) {
        for (i64 k = 0; k < form.degree && moved[item] != DROPPED; k++) {
            const i32 other = from.neighbours[item * form.degree + k];
            *out++ = other == from.items || moved[other] == DROPPED ? items : moved[other];
        }
    }
    return make_sieve(free, form, items, placements, neighbours, [&](auto writer) {
        for (i64 w = 0; w < from.width * lanes::COUNT; w++) {
            for (u64 some = live[w]; some; some &= some - 1) {
                const u64* const entry = from.entries + (64 * w + lowest(some)) * from.stride;
                const Item* const list = list_of(entry, from.words);
                writer.add(entry[0] & ((1ull << form.counters) - 1), list[0], [&](i64 i) { return moved[list[i + 1]]; });
            }
        }
    });
}

}  // namespace sift
#endif

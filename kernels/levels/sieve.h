// The tables of kernels/levels/sift.h. A sieve is made of a whole problem, and a smaller one of what is left at a node.
#pragma once
#include "lanes.h"
#ifndef __CUDACC__

namespace sift {

using lanes::Bytes;
using lanes::Vector;
typedef unsigned short Item;
constexpr int MOST_WORDS = 32, MOST_ITEMS = 64 * MOST_WORDS, MOST_DEGREE = 12, VECTOR_BITS = 64 * lanes::COUNT;
constexpr int MOST_EFFECTS = 4096;
constexpr Item DROPPED = 0xffff;

// A node has two bytes for each item. Its room counts its exits, which are its neighbours that are still needed. An item
// that cannot be branched on is CLOSED as well. Its guess estimates its weight, and rises by LOG_UNIT for each factor of e.
// Guesses only decide which items are weighed, so they change no count.
constexpr u8 EXIT = 4, CLOSED = 128, LOG_UNIT = 12;
constexpr int PER_WORD = 64 / sizeof(Vector);  // vectors, with a byte for each item of a word

// These loops are short, so unrolling them only adds branches that are guessed wrong.
#define ROLLED _Pragma("GCC unroll 1")
#define INLINED __attribute__((always_inline))

// Take memory from an arena.
template <typename T>
STEP T* take(char*& free, i64 count) {
    T* const first = (T*)((u64(free) + 63) & -64ull);
    free = (char*)(first + count);
    return first;
}

STEP i64 words_for(i64 items) { return (items + 63) / 64; }
STEP i64 width_for(i64 placements) { return (placements + VECTOR_BITS - 1) / VECTOR_BITS; }
STEP bool has(const u64* set, u64 member) { return set[member / 64] >> member % 64 & 1; }
STEP void add(u64* set, u64 member) { set[member / 64] |= 1ull << member % 64; }

template <typename Visit>
STEP void each_of(const u64* set, i64 words, Visit visit) {
    for (i64 w = 0; w < words; w++)
        for (u64 some = set[w]; some; some &= some - 1) visit(64 * w + lowest(some));
}

// What all the sieves of a problem share. The first items are the counters that allow more than one use.
struct Form {
    i64 counters, longest;
};

// How to find an item's wall. Its neighbours are the `mask` of the word that starts at this `byte` of a set of items.
struct Exits {
    u64 mask;
    u32 byte, first_wall;
};

// An item's row has the set of its holders, which are the placements that use it, and then what using it adds to each
// room, and then its shadow, which is what using it takes from each guess. The row after the last word's items stands
// for no item, and has every holder.
struct Sieve {
    i64 items, placements;
    i64 words;     // in a set of items
    i64 width;     // vectors in a set of placements
    i64 stride;    // words in an entry
    i64 spare;     // items that are not needed
    Vector* rows;  // [64 * words + 1, length()]
    u64* entries;  // [placements, stride]
    i32* origins;  // [placements], the number of each in the whole problem
    u64* around;   // [64 * words + 1, words], the neighbours of each item
    u64* linked;   // [words], the items whose holders all use a neighbour too
    // These are tabulated, to save work at each node. See `Steps`.
    Vector* effects;  // [placements, as a row], unless there are more than MOST_EFFECTS
    u8* known;        // [placements], whether the effect has been worked out
    Vector* walls;    // [any, width], in a narrow sieve
    Exits* exits;     // [64 * words + 1], likewise
    STEP i64 length() const { return width + 2 * PER_WORD * words; }
    STEP Vector* row(i64 item) const { return rows + item * length(); }
    STEP u8* shadow(i64 item) const { return (u8*)(row(item) + width + PER_WORD * words); }
};

// A placement's entry has the set of its counters. Then comes a list of its other items, which starts with its length.
STEP Item* list_of(const u64* entry) { return (Item*)(entry + 1); }

inline Sieve& empty_sieve(char*& free, Form form, i64 items, i64 placements) {
    const i64 words = words_for(items), width = width_for(placements), stride = 2 + form.longest / 4;
    Sieve& sieve = *take<Sieve>(free, 1) = {items, placements, words, width, stride, items};
    sieve.rows = take<Vector>(free, (64 * words + 1) * sieve.length());
    sieve.around = take<u64>(free, (64 * words + 2) * words), sieve.linked = sieve.around + (64 * words + 1) * words;
    __builtin_memset(sieve.rows, 0, free - (char*)sieve.rows);
    __builtin_memset(sieve.row(64 * words), 0xff, width * sizeof(Vector));
    sieve.entries = take<u64>(free, placements * stride), sieve.origins = take<i32>(free, placements);
    if (placements <= MOST_EFFECTS) {
        __builtin_memset(sieve.known = take<u8>(free, placements), 0, placements);
        sieve.effects = take<Vector>(free, placements * sieve.length());
    }
    return sieve;
}

// Put in a placement. It uses some counters, and the items that `item_at` gives.
template <typename Items>
STEP void write(const Sieve& sieve, u64 position, u64 counters, i64 length, Items item_at) {
    u64 *const entry = sieve.entries + position * sieve.stride, *const column = (u64*)sieve.rows + position / 64;
    const u64 bit = 1ull << position % 64, row_words = (u64*)sieve.row(1) - (u64*)sieve.rows;
    Item* const list = list_of(entry);
    entry[0] = counters, list[0] = length;
    each_of(&counters, 1, [&](u64 counter) { column[counter * row_words] |= bit; });
    ROLLED for (i64 i = 0; i < length; i++) column[(list[i + 1] = item_at(i)) * row_words] |= bit;
}

// Fill in what each needed item adds to the rooms.
inline void write_rooms(Sieve& sieve, const u64* needed) {
    const auto rooms = [&](i64 item) { return (u8*)(sieve.row(item) + sieve.width); };
    each_of(needed, sieve.words, [&](i64 item) {
        rooms(item)[item] += CLOSED, sieve.spare--;
        each_of(sieve.around + item * sieve.words, sieve.words, [&](i64 exit) { rooms(exit)[item] -= EXIT; });
    });
}

// Fill in the shadows on one item. Using another rules out a share f of its holders, which takes -log(1 - f) from its
// guess. Large pieces would count each holder very often, so the total is limited.
inline void write_shadows(const Sieve& sieve, i64 item) {
    constexpr i64 SAMPLE = 512, MOST_TOTAL = 12;
    const u64* const holders = (u64*)sieve.row(item);
    i64 all = 0, seen = 0, sample = 0;
    for (i64 w = 0; w < sieve.width * lanes::COUNT; w++) all += popcount(holders[w]);
    float shares[MOST_ITEMS], total = 0;
    u64 met[MOST_WORDS] = {};
    __builtin_memset(shares, 0, sieve.items * sizeof(float));
    each_of(holders, sieve.width * lanes::COUNT, [&](i64 position) {
        if ((seen += SAMPLE) < all) return;
        const Item* const list = list_of(sieve.entries + position * sieve.stride);
        for (i64 i = 1; i <= list[0]; i++) shares[list[i]] += list[i] != item, add(met, list[i]);
        seen -= all, sample++;
    });
    each_of(met, sieve.words, [&](i64 other) { total += shares[other] /= sample + 1 - shares[other] / 2; });
    const float scale = total > MOST_TOTAL ? LOG_UNIT * MOST_TOTAL / total : LOG_UNIT;
    each_of(met, sieve.words, [&](i64 other) { sieve.shadow(other)[item] = u8(scale * shares[other] + 0.5f); });
}

// `covers` has the items of each placement in ascending order, and `neighbours` those of each item. Both are padded
// with `items`. Only needed neighbours are kept. `linked` is read from the placements, so any neighbours will do.
inline Sieve& whole_sieve(char*& free, Form form, i64 items, i64 placements, const i32* covers, const i32* neighbours,
                          i64 degree, const u64* needed) {
    Sieve& sieve = empty_sieve(free, form, items, placements);
    const auto plain = [&](i64 item) { return item >= form.counters && item < items && has(needed, item); };
    for (i64 item = 0; item < items; item++) {
        if (!plain(item)) continue;
        add(sieve.linked, item);
        for (i64 k = 0; k < degree && k < MOST_DEGREE; k++)
            if (const i64 other = neighbours[item * degree + k]; other != item && plain(other))
                add(sieve.around + item * sieve.words, other);
    }
    for (i64 p = 0; p < placements; p++) {
        const i32 *first = covers + p * form.longest, *end = first + form.longest;
        u64 counters = 0;
        while (end > first && end[-1] == items) end--;
        while (first < end && *first < form.counters) counters |= 1ull << *first++;
        sieve.origins[p] = p, write(sieve, p, counters, end - first, [&](i64 i) { return first[i]; });
    }
    for (i64 item = 0; item < items; item++) {
        if (!plain(item)) continue;
        write_shadows(sieve, item);
        const u64* const around = sieve.around + item * sieve.words;
        for (i64 v = 0; v < sieve.width; v++) {
            Vector alone = sieve.row(item)[v];
            each_of(around, sieve.words, [&](i64 other) { alone &= ~sieve.row(other)[v]; });
            if (popcount(lanes::empty(alone)) < lanes::COUNT) sieve.linked[item / 64] &= ~(1ull << item % 64);
        }
    }
    write_rooms(sieve, needed);
    return sieve;
}

// A set of one sieve's items as a set of another's. `moved` has the new number of each item, or DROPPED.
inline void move_items(const u64* set, i64 words, const Item* moved, u64* empty) {
    each_of(set, words, [&](i64 item) { if (moved[item] != DROPPED) add(empty, moved[item]); });
}

// Keep the `placements` that are `live`, and the `items` that `moved` keeps. The rooms are still to be written.
inline Sieve& smaller_sieve(char*& free, Form form, const Sieve& from, const u64* live, i64 placements,
                            const Item* moved, i64 items) {
    Sieve& made = empty_sieve(free, form, items, placements);
    const Sieve sieve = made;  // a copy, which no write can change
    move_items(from.linked, from.words, moved, sieve.linked);
    Item kept[MOST_ITEMS];
    for (i64 item = 0; item < from.items; item++)
        if (moved[item] != DROPPED) kept[moved[item]] = item;
    for (i64 item = 0; item < items; item++) {
        move_items(from.around + kept[item] * from.words, from.words, moved, sieve.around + item * sieve.words);
        u8 *const shadow = sieve.shadow(item), *const whole = from.shadow(kept[item]);
        for (i64 other = 0; other < items; other++) shadow[other] = whole[kept[other]];
    }
    i64 position = 0;
    each_of(live, from.width * lanes::COUNT, [&](i64 p) {
        const u64* const entry = from.entries + p * from.stride;
        const Item* const list = list_of(entry);
        sieve.origins[position] = from.origins[p];
        write(sieve, position++, entry[0], list[0], [&](i64 i) { return moved[list[i + 1]]; });
    });
    return made;
}

}  // namespace sift
#endif

// Expansion in two passes, a thread per state. A filter leaves each state a bitset of the placements to
// try and their number; after a prefix sum, `emit` writes the children where they belong.
#pragma once
#include "state.h"

struct FilterArgs {
    Layout layout;
    const u64* keys;
    const u64* allowed;  // the placements of this level, or null to let the rule choose
    i64 staged;          // on a GPU, the words of `holds` to copy to shared memory: all of them, or 0
    i64 width;
    u64* bits;  // [states, width]
    i32* base;  // the placement word that bits[state, 0] stands for
    i32* counts;
    u8* done;
    u64* part_sums;  // null, or the sum of the counts in each part of `part_size` states; zero at first
    i64 part_size;
};

STEP void set_count(const FilterArgs& a, i64 i, int count) {
    a.counts[i] = count;
    if (a.part_sums && count) atomic_add(a.part_sums + u32(i) / u32(a.part_size), count);
}

// AND together the table rows of some digits: 64 placements filtered per word, with no branch on the key.
template <int N>
STEP void filter_digits(const Layout& t, const u64* key, i64 from, i64 to, i64 base, Window<N>& live) {
    const u64 ones = (1 << (1 << t.digit_shift)) - 1;
    for (i64 digit = from; digit < to; digit++) {
        Band band = band_of_digit(t, digit);
        i64 bit = digit << t.digit_shift;
        if (band.touches(base, N)) live.keep(t.table + (i64(key[bit >> 6] >> (bit & 63) & ones) * t.stride + band.at + base));
    }
}

// Whether each of the cells in `empty`, counted from `cell`, can still be covered once p is placed.
template <int N>
STEP bool promising(const Layout& t, const u64* key, i64 p, i64 cell, u64 empty, i64 base, Window<N> live) {
    Child child(t, key, p);
    for (i64 w = child.at; w < t.words; w++) {
        if (w >= child.at + t.span && w < t.tail) w = t.tail;
        for (u64 fresh = child[w] & ~key[w] & t.blocking[w]; fresh; fresh &= fresh - 1) {
            i64 bit = w * 64 + lowest(fresh);
            Band band = band_of_bit(t, bit);
            if (band.touches(base, N)) live.drop(holders(t, bit, band, base));
        }
    }
    for (empty &= ~t.near[p]; empty; empty &= empty - 1) {
        i64 bit = cell + lowest(empty);
        Band band = band_of_bit(t, bit);
        if (!band.touches(base, N) || !live.meets(holders(t, bit, band, base))) return false;
    }
    return true;
}

// Cover the first empty cell. Placements are sorted by their first cell, so one window of N words holds
// this cell's candidates and everything that could cover the next few: the look-ahead costs no more lookups.
template <int N>
STEP void sweep(const FilterArgs& a, i64 i) {
    const Layout& t = a.layout;
    const u64* key = a.keys + i * t.words;
    u64* bits = a.bits + i * a.width;

    i64 w = 0;
    while (w < t.words - 1 && !~key[w]) w++;
    i64 cell = ~key[w] ? w * 64 + lowest(~key[w]) : t.cells;
    if (cell > t.cells) cell = t.cells;
    const bool done = cell == t.cells && solved(t, key);
    const i64 low = t.first[cell], high = t.first[cell + 1], base = low >> 6;
    a.done[i] = done;
    a.base[i] = base;
    a.counts[i] = 0;
    if (low == high || (cell == t.cells && !done) || overflowed(t, key)) return;

    const i64 used = (high + 63) / 64 - base, tail_digit = t.cells >> t.digit_shift;
    Window<N> live;
    for (i64 j = (used - 1) / N * N; j >= 0; j -= N) {
        live.fill(j ? ~0ull : ~0ull << (low & 63));
        filter_digits(t, key, cell >> t.digit_shift, t.reach[base + j], base + j, live);
        filter_digits(t, key, tail_digit, t.digits, base + j, live);
        live.store(bits + j, used - j);
    }
    bits[used - 1] &= ~0ull >> (-high & 63);

    u64 empty = t.ahead[cell];
    if (empty) {
        empty &= ~(key[w] >> (cell & 63));
        if ((cell & 63) && w + 1 < t.words) empty &= ~(key[w + 1] << (-cell & 63));
    }
    int count = 0;
    for (i64 j = 0; j < used; j++) {
        u64 kept = bits[j];
        for (u64 rest = empty ? kept : 0; rest; rest &= rest - 1)
            if (!promising(t, key, (base + j) * 64 + lowest(rest), cell, empty, base, live)) kept ^= rest & -rest;
        bits[j] = kept;
        count += popcount(kept);
    }
    set_count(a, i, count);
}

// Try the placements in `allowed`, or else cover the cell or piece that has the fewest placements left.
STEP void tightest(const FilterArgs& a, i64 i) {
    const Layout& t = a.layout;
    const u64* key = a.keys + i * t.words;
    u64* bits = a.bits + i * a.width;
    a.done[i] = solved(t, key);
    a.base[i] = 0;
    a.counts[i] = 0;
    if (overflowed(t, key)) return;

    for (i64 base = 0; base < a.width; base += 4) {
        Window<4> live;
        live.fill(~0ull);
        filter_digits(t, key, 0, t.digits, base, live);
        live.store(bits + base, a.width - base);
    }
    i64 best = -1;
    int fewest = 1 << 30;
    for (i64 w = 0; !a.allowed && w < t.words; w++) {
        for (u64 open = t.needed[w] & ~key[w]; open; open &= open - 1) {
            i64 bit = w * 64 + lowest(open);
            Band band = band_of_bit(t, bit);
            const u64* row = holders(t, bit, band, band.low);
            int n = 0;
            for (i64 j = band.low; j < band.high; j++) n += popcount(bits[j] & row[j - band.low]);
            if (!n) return;
            if (n < fewest) fewest = n, best = bit;
        }
    }
    if (!a.allowed && best < 0) return;
    Band band = a.allowed ? Band{0, i32(a.width), 0} : band_of_bit(t, best);
    const u64* row = a.allowed ? a.allowed : holders(t, best, band, band.low);
    int count = 0;
    for (i64 j = 0; j < a.width; j++) {
        bits[j] = band.touches(j, 1) ? bits[j] & row[j - band.low] : 0;
        count += popcount(bits[j]);
    }
    set_count(a, i, count);
}

struct EmitArgs {
    Layout layout;
    const u64* keys;
    i64 width;
    const u64* bits;
    const i32* base;
    const i32* counts;
    const i64* ends;  // the running sum of counts
    u64* children;
    i32* source;
    i32* placement;
};

// Write the children of state i, the last of them just before `end`.
STEP void emit_until(const EmitArgs& a, i64 i, i64 end) {
    const Layout& t = a.layout;
    for (i64 j = 0, out = end - a.counts[i]; out < end; j++) {
        for (u64 rest = a.bits[i * a.width + j]; rest; rest &= rest - 1, out++) {
            i64 p = (a.base[i] + j) * 64 + lowest(rest);
            Child child(t, a.keys + i * t.words, p);
            for (i64 w = 0; w < t.words; w++) a.children[out * t.words + w] = child[w];
            a.source[out] = i;
            a.placement[out] = p;
        }
    }
}

STEP void emit(const EmitArgs& a, i64 i) { emit_until(a, i, a.ends[i]); }

FILTER(sweep4, FilterArgs, sweep<4>)
FILTER(sweep8, FilterArgs, sweep<8>)
FILTER(sweep16, FilterArgs, sweep<16>)
FILTER(tightest, FilterArgs, tightest)
EACH(emit, EmitArgs, emit)

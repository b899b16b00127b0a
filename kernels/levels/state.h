// A state's key, and the tensors that say what may be added to it.
// gpusolve/model/tensors.py describes each field of Layout.
//
// The launchers read the structs in these headers to check and pack their arguments, so every member is
// an i64, a pointer or another such struct, one to a line.
#pragma once
#include "../machine.h"

struct Layout {
    i64 words;
    i64 cells;
    i64 placements;
    i64 span;
    i64 tail;
    i64 digit_shift;
    i64 digits;
    i64 stride;
    i64 limits;
    i64 overflows;
    const u64* masks;
    const i32* mask_word;
    const i32* kind;
    const u32* weights;
    const u64* adds;
    const u64* needed;
    const u64* blocking;
    const u64* fields;
    const i32* bands;
    const u64* table;
    const u64* holds;
    const i32* first;
    const i32* reach;
    const u64* near;
    const u64* ahead;
};

// The cell that a sweep covers next, or `cells` if there is none.
STEP i64 first_empty(const u64* key, i64 words, i64 cells) {
    i64 w = 0;
    while (w < words - 1 && !~key[w]) w++;
    const i64 bit = ~key[w] ? w * 64 + lowest(~key[w]) : cells;
    return bit < cells ? bit : cells;
}

// The words of placements that a digit of the key matters to, and where word 0 of its rows would lie.
struct Band {
    i32 low, high, at;
    STEP bool touches(i64 base, int n) const { return base < high && base + n > low; }
};

STEP Band band_of_digit(const Layout& t, i64 digit) {
    return {t.bands[3 * digit], t.bands[3 * digit + 1], t.bands[3 * digit + 2]};
}

STEP Band band_of_bit(const Layout& t, i64 bit) { return band_of_digit(t, bit >> t.digit_shift); }

// The placements that clash with a bit, from placement word `base` on.
STEP const u64* holders(const Layout& t, i64 bit, Band band, i64 base) {
    return t.holds + ((bit & ((1 << t.digit_shift) - 1)) * t.stride + band.at + base);
}

// A key with one more placement, computed a word at a time so that it needs no memory.
struct Child {
    const u64 *parent, *mask, *add;
    i64 at, span;
    STEP Child(const Layout& t, const u64* key, i64 p)
        : parent(key), mask(t.masks + p * t.span), add(t.adds + t.kind[p] * t.words), at(t.mask_word[p]),
          span(t.span) {}
    STEP u64 operator[](i64 w) const { return (parent[w] | (u64(w - at) < u64(span) ? mask[w - at] : 0)) + add[w]; }
};

// Whether the first `n` counters with limits to check are within them.
STEP bool within(const Layout& t, const u64* key, i64 n, bool finished) {
    for (const u64* f = t.fields; f < t.fields + 4 * n; f += 4) {
        u64 value = key[f[0]] & f[1];
        if (value > f[3] || (finished && value < f[2])) return false;
    }
    return true;
}

STEP bool overflowed(const Layout& t, const u64* key) { return !within(t, key, t.overflows, false); }

STEP bool solved(const Layout& t, const u64* key) {
    for (i64 w = 0; w < t.words; w++)
        if (t.needed[w] & ~key[w]) return false;
    return within(t, key, t.limits, true);
}

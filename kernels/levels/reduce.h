// Sums and searches along arrays. CuPy would compile a kernel for each of these, and again for each size of
// array, in the middle of a count.
#pragma once
#include "state.h"

struct AddUpArgs {
    const u8* values;  // [rows, columns] of integers that are not negative
    i64 item_bytes;    // 1, 4 or 8
    i64 rows;
    i64 columns;
    const u8* where;  // [rows], or null for every row
    i64 counting;     // whether to add 1 for each value that is not 0, in place of the value
    i64 threads;
    u64* sums;  // [columns]
};

// Each thread adds every `threads`th row, so that neighbours read neighbouring rows.
STEP void add_up(const AddUpArgs& a, i64 thread) {
    for (i64 column = 0; column < a.columns; column++) {
        u64 sum = 0;
        for (i64 row = thread; row < a.rows; row += a.threads) {
            if (a.where && !a.where[row]) continue;
            const u8* at = a.values + (row * a.columns + column) * a.item_bytes;
            const u64 value = a.item_bytes == 1 ? *at : a.item_bytes == 4 ? *(const u32*)at : *(const u64*)at;
            sum += a.counting ? value != 0 : value;
        }
        if (sum) atomic_add(a.sums + column, sum);
    }
}

struct FirstEmptyArgs {
    const u64* keys;
    i64 words;
    i64 cells;
    i64* found;
};

STEP void find_first_empty(const FirstEmptyArgs& a, i64 i) { a.found[i] = first_empty(a.keys + i * a.words, a.words, a.cells); }

EACH(add_up, AddUpArgs, add_up)
EACH(first_empty, FirstEmptyArgs, find_first_empty)

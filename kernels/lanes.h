// Vectors of 64-bit masks for kernels/sift.h, in AVX-512, in AVX2 and in plain C++.
//
// `Picks` chooses some lanes of a vector. A `Census` counts, for each of the 64 bits, the masks that have it;
// it takes them COUNT at a time, and its counts may stop at 255.
#pragma once
#include "machine.h"
#ifndef __CUDACC__

namespace lanes {

#if defined(__AVX512VBMI__) && defined(__AVX512BITALG__) && defined(__GFNI__)

constexpr int COUNT = 8;
using Vector = __m512i;
using Picks = __mmask8;

STEP Vector splat(u64 v) { return _mm512_set1_epi64(v); }
STEP Vector load(const u64* at) { return _mm512_loadu_si512(at); }
STEP Picks zeros(Vector v) { return _mm512_testn_epi64_mask(v, v); }
STEP u32 bits(Picks picks) { return picks; }
STEP Vector unite(Vector sum, Picks picks, Vector v) { return _mm512_mask_or_epi64(sum, picks, sum, v); }
STEP void pack(u64* to, Picks picks, Vector v) { _mm512_storeu_si512(to, _mm512_maskz_compress_epi64(picks, v)); }
STEP u64 united(Vector v) { return _mm512_reduce_or_epi64(v); }

struct Census {
    __m512i counts = _mm512_setzero_si512();
    // Transpose the masks, first by bytes and then by bits, so that byte b has bit b of each.
    STEP void add(const u64* masks) {
        const u64 first = 0x3830282018100800, next = 0x0101010101010101;
        const __m512i order = _mm512_set_epi64(first + 7 * next, first + 6 * next, first + 5 * next, first + 4 * next,
                                               first + 3 * next, first + 2 * next, first + next, first);
        const __m512i bytes = _mm512_permutexvar_epi8(order, load(masks));
        const __m512i columns = _mm512_gf2p8affine_epi64_epi8(splat(0x8040201008040201), bytes, 0);
        counts = _mm512_adds_epu8(counts, _mm512_popcnt_epi8(columns));
    }
    // (count << 8 | bit) of the rarest of some bits.
    STEP u32 rarest(u64 among) const {
        const __m512i all = _mm512_mask_mov_epi8(_mm512_set1_epi8(-1), among, counts);
        const __m256i half = _mm256_min_epu8(_mm512_castsi512_si256(all), _mm512_extracti64x4_epi64(all, 1));
        const __m128i some = _mm_min_epu8(_mm256_castsi256_si128(half), _mm256_extracti128_si256(half, 1));
        const __m128i least = _mm_minpos_epu16(_mm_min_epu8(some, _mm_srli_epi16(some, 8)));
        const u64 ties = _mm512_cmpeq_epi8_mask(all, _mm512_broadcastb_epi8(least)) & among;
        return u32(u8(_mm_cvtsi128_si32(least))) << 8 | lowest(ties);
    }
};

#elif defined(__AVX2__)

constexpr int COUNT = 4;
using Vector = __m256i;
using Picks = __m256i;

STEP Vector splat(u64 v) { return _mm256_set1_epi64x(v); }
STEP Vector load(const u64* at) { return _mm256_loadu_si256((const __m256i*)at); }
STEP Picks zeros(Vector v) { return _mm256_cmpeq_epi64(v, _mm256_setzero_si256()); }
STEP u32 bits(Picks picks) { return _mm256_movemask_pd(_mm256_castsi256_pd(picks)); }
STEP Vector unite(Vector sum, Picks picks, Vector v) { return sum | (picks & v); }
STEP u64 united(Vector v) { return v[0] | v[1] | v[2] | v[3]; }

// For each choice of lanes, the halves of those lanes in order.
struct Packings {
    alignas(32) i32 halves[16][8] = {};
    constexpr Packings() {
        for (int picks = 0; picks < 16; picks++)
            for (int half = 0, n = 0; half < 8; half++)
                if (picks >> half / 2 & 1) halves[picks][n++] = half;
    }
};
constexpr Packings PACKINGS;

STEP void pack(u64* to, Picks picks, Vector v) {
    const __m256i order = _mm256_load_si256((const __m256i*)PACKINGS.halves[bits(picks)]);
    _mm256_storeu_si256((__m256i*)to, _mm256_permutevar8x32_epi32(v, order));
}

struct Census {
    __m256i counts[2] = {_mm256_set1_epi8(0), _mm256_set1_epi8(0)};
    // A byte for each bit of one half of the mask, nonzero where the bit is set.
    static STEP __m256i spread(u64 mask, int half) {
        const u64 ones = 0x0101010101010101, first = 4 * half;
        const __m256i bytes = _mm256_set_epi64x((first + 3) * ones, (first + 2) * ones, (first + 1) * ones, first * ones);
        return _mm256_shuffle_epi8(splat(mask), bytes) & splat(0x8040201008040201);
    }
    STEP void add(const u64* masks) {
        UNROLL for (int half = 0; half < 2; half++) {
            __m256i absent = splat(0);  // -1 for each mask that lacks the bit
            UNROLL for (int k = 0; k < COUNT; k++)
                absent = _mm256_add_epi8(absent, _mm256_cmpeq_epi8(spread(masks[k], half), splat(0)));
            counts[half] = _mm256_adds_epu8(counts[half], _mm256_add_epi8(absent, _mm256_set1_epi8(COUNT)));
        }
    }
    STEP u32 rarest(u64 among) const {
        const __m256i low = counts[0] | _mm256_cmpeq_epi8(spread(among, 0), splat(0));
        const __m256i high = counts[1] | _mm256_cmpeq_epi8(spread(among, 1), splat(0));
        const __m256i half = _mm256_min_epu8(low, high);
        const __m128i some = _mm_min_epu8(_mm256_castsi256_si128(half), _mm256_extracti128_si256(half, 1));
        const __m128i least = _mm_minpos_epu16(_mm_min_epu8(some, _mm_srli_epi16(some, 8)));
        const __m256i wanted = _mm256_broadcastb_epi8(least);
        const u64 ties = u32(_mm256_movemask_epi8(_mm256_cmpeq_epi8(low, wanted))) |
                         u64(u32(_mm256_movemask_epi8(_mm256_cmpeq_epi8(high, wanted)))) << 32;
        return u32(u8(_mm_cvtsi128_si32(least))) << 8 | lowest(ties & among);
    }
};

#else

constexpr int COUNT = 1;
using Vector = u64;
using Picks = u64;

STEP Vector splat(u64 v) { return v; }
STEP Vector load(const u64* at) { return *at; }
STEP Picks zeros(Vector v) { return -u64(v == 0); }
STEP u32 bits(Picks picks) { return picks & 1; }
STEP Vector unite(Vector sum, Picks picks, Vector v) { return sum | (picks & v); }
STEP void pack(u64* to, Picks, Vector v) { *to = v; }
STEP u64 united(Vector v) { return v; }

// Binary counters side by side: digit[k] has the k-th digit of all 64 counts, and `over` those that overflowed.
struct Census {
    static constexpr int DIGITS = 6;
    u64 digit[DIGITS] = {}, over = 0;
    STEP void add(const u64* masks) {
        u64 carry = *masks;
        UNROLL for (int k = 0; k < DIGITS; k++) digit[k] ^= carry, carry &= ~digit[k];
        over |= carry;
    }
    STEP u32 rarest(u64 among) const {
        if (!(among & ~over)) return 255 << 8 | lowest(among);
        u32 count = 0;
        among &= ~over;
        UNROLL for (int k = DIGITS - 1; k >= 0; k--) {
            if (among & ~digit[k]) among &= ~digit[k];
            else count |= 1 << k;
        }
        return count << 8 | lowest(among);
    }
};

#endif

}  // namespace lanes
#endif

// Vectors of 64-bit masks for kernels/sift.h, in AVX-512, in AVX2 and in plain C++.
//
// `Picks` chooses some lanes of a vector. `disjoint` picks those in which two vectors share no bit. `across` swaps
// each lane with the one that is GAP away. `parity` and `majority` are the low and high digits of a sum of three bits.
#pragma once
#include "machine.h"
#ifndef __CUDACC__

namespace lanes {

#if defined(__AVX512F__)

constexpr int COUNT = 8;
using Vector = __m512i;
using Picks = __mmask8;

STEP Vector splat(u64 v) { return _mm512_set1_epi64(v); }
STEP Vector load(const u64* at) { return _mm512_loadu_si512(at); }
STEP void store(u64* at, Vector v) { _mm512_storeu_si512(at, v); }
STEP Picks disjoint(Vector a, Vector b) { return _mm512_testn_epi64_mask(a, b); }
STEP u32 bits(Picks picks) { return picks; }
STEP Vector unite(Vector sum, Picks picks, Vector v) { return _mm512_mask_or_epi64(sum, picks, sum, v); }
STEP void pack(u64* to, Picks picks, Vector v) { _mm512_storeu_si512(to, _mm512_maskz_compress_epi64(picks, v)); }
STEP u64 united(Vector v) { return _mm512_reduce_or_epi64(v); }
STEP u64 first_lane(Vector v) { return v[0]; }
STEP Vector parity(Vector a, Vector b, Vector c) { return _mm512_ternarylogic_epi64(a, b, c, 0x96); }
STEP Vector majority(Vector a, Vector b, Vector c) { return _mm512_ternarylogic_epi64(a, b, c, 0xe8); }

template <int GAP>
STEP Vector across(Vector v) {
    if (GAP == 1) return _mm512_shuffle_epi32(v, _MM_PERM_BADC);
    return GAP == 2 ? _mm512_permutex_epi64(v, 0x4e) : _mm512_shuffle_i64x2(v, v, 0x4e);
}

#elif defined(__AVX2__)

constexpr int COUNT = 4;
using Vector = __m256i;
using Picks = __m256i;

STEP Vector splat(u64 v) { return _mm256_set1_epi64x(v); }
STEP Vector load(const u64* at) { return _mm256_loadu_si256((const __m256i*)at); }
STEP void store(u64* at, Vector v) { _mm256_storeu_si256((__m256i*)at, v); }
STEP Picks disjoint(Vector a, Vector b) { return _mm256_cmpeq_epi64(a & b, _mm256_setzero_si256()); }
STEP u32 bits(Picks picks) { return _mm256_movemask_pd(_mm256_castsi256_pd(picks)); }
STEP Vector unite(Vector sum, Picks picks, Vector v) { return sum | (picks & v); }
STEP u64 united(Vector v) { return v[0] | v[1] | v[2] | v[3]; }
STEP u64 first_lane(Vector v) { return v[0]; }

template <int GAP>
STEP Vector across(Vector v) { return GAP == 1 ? _mm256_shuffle_epi32(v, 0x4e) : _mm256_permute4x64_epi64(v, 0x4e); }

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

#else

constexpr int COUNT = 1;
using Vector = u64;
using Picks = u64;

STEP Vector splat(u64 v) { return v; }
STEP Vector load(const u64* at) { return *at; }
STEP void store(u64* at, Vector v) { *at = v; }
STEP Picks disjoint(Vector a, Vector b) { return -u64(!(a & b)); }
STEP u32 bits(Picks picks) { return picks & 1; }
STEP Vector unite(Vector sum, Picks picks, Vector v) { return sum | (picks & v); }
STEP void pack(u64* to, Picks, Vector v) { *to = v; }
STEP u64 united(Vector v) { return v; }
STEP u64 first_lane(Vector v) { return v; }

template <int GAP>
STEP Vector across(Vector v) { return v; }

#endif

#if !defined(__AVX512F__)
STEP Vector parity(Vector a, Vector b, Vector c) { return a ^ b ^ c; }
STEP Vector majority(Vector a, Vector b, Vector c) { return (a & b) | ((a ^ b) & c); }
#endif

}  // namespace lanes
#endif

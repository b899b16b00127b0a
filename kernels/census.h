// A `Census` counts, for each of the 64 bits, the masks that have it. `add` takes BATCH masks, and `rarest` returns
// (count << 8 | bit) for the rarest of some bits, or the highest of equals. It only guides the choices of
// kernels/sift.h, so a large count may come out too low.
#pragma once
#include "lanes.h"
#ifndef __CUDACC__

namespace lanes {

#if defined(__AVX512VBMI__) && defined(__AVX512BITALG__) && defined(__GFNI__)

struct Census {
    static constexpr int BATCH = 8;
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
    STEP u32 rarest(u64 among) const {
        const __m512i all = _mm512_mask_mov_epi8(_mm512_set1_epi8(-1), among, counts);
        const __m256i half = _mm256_min_epu8(_mm512_castsi512_si256(all), _mm512_extracti64x4_epi64(all, 1));
        const __m128i some = _mm_min_epu8(_mm256_castsi256_si128(half), _mm256_extracti128_si256(half, 1));
        const __m128i least = _mm_minpos_epu16(_mm_min_epu8(some, _mm_srli_epi16(some, 8)));
        const u64 ties = _mm512_cmpeq_epi8_mask(all, _mm512_broadcastb_epi8(least)) & among;
        return u32(u8(_mm_cvtsi128_si32(least))) << 8 | highest(ties);
    }
};

#else

// Each lane has 64 binary counters side by side: digit[k] holds the k-th digit of them all. The top digit stays
// set once it is. The lanes are added together only at the end.
struct Census {
    static constexpr int BATCH = 16, BITS = 7;  // with 5 bits to a count, Bedlam has 40% more nodes
    static constexpr int FOLDS = __builtin_ctz(COUNT), DIGITS = BITS - FOLDS;
    Vector digit[DIGITS] = {};

    // Add 2^K vectors to the K lowest digits, and return what they carry.
    template <int K>
    STEP Vector carried(const u64* masks) {
        if constexpr (K == 0) {
            return load(masks);
        } else {
            const Vector a = carried<K - 1>(masks), b = carried<K - 1>(masks + (COUNT << (K - 1))), c = digit[K - 1];
            digit[K - 1] = parity(a, b, c);
            return majority(a, b, c);
        }
    }

    STEP void add(const u64* masks) {
        constexpr int LOW = __builtin_ctz(BATCH) - FOLDS;
        Vector carry = carried<LOW>(masks);
        UNROLL for (int k = LOW; k < DIGITS - 1; k++) {
            const Vector before = digit[k];
            digit[k] = before ^ carry, carry &= before;
        }
        digit[DIGITS - 1] |= carry;
    }

    // Add the upper half of the lanes to the lower, until one is left. Each time the sum gains a digit.
    template <int DONE>
    static STEP void fold(Vector* sum) {
        if constexpr (DONE < FOLDS) {
            Vector carry = splat(0);
            UNROLL for (int k = 0; k < DIGITS + DONE; k++) {
                const Vector a = sum[k], b = across<(COUNT >> (DONE + 1))>(a);
                sum[k] = k ? parity(a, b, carry) : a ^ b, carry = k ? majority(a, b, carry) : a & b;
            }
            sum[DIGITS + DONE] = carry;
            fold<DONE + 1>(sum);
        }
    }

    STEP u32 rarest(u64 among) const {
        Vector sum[BITS];
        UNROLL for (int k = 0; k < DIGITS; k++) sum[k] = digit[k];
        fold<0>(sum);
        u32 count = 0;
        UNROLL for (int k = BITS - 1; k >= 0; k--) {
            const u64 fewer = among & ~first_lane(sum[k]), none = -u64(!fewer);
            count |= none & 1 << k, among = fewer | (among & none);
        }
        return count << 8 | highest(among);
    }
};

#endif

}  // namespace lanes
#endif

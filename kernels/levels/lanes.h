// A vector of 64-bit words for kernels/levels/sift.h: four with AVX2, and otherwise the two that every processor has.
#pragma once
#include "../machine.h"
#ifndef __CUDACC__

namespace lanes {

#ifdef __AVX2__
constexpr int COUNT = 4;
#else
constexpr int COUNT = 2;
#endif
typedef u64 Vector __attribute__((vector_size(8 * COUNT)));
typedef u8 Bytes __attribute__((vector_size(8 * COUNT)));
typedef unsigned short Shorts __attribute__((vector_size(8 * COUNT)));

// `fold` gives the OR of the lanes of each of four vectors. `empty` has a bit for each lane that is zero, and
// `signs` has the top bit of each byte. `plus` and `minus` stop at the ends of a byte's range.
// `lesser_pair` joins each low byte with its high one, and keeps the lesser of every two.
#ifdef __AVX2__
STEP void fold(const Vector* four, u64* words) {
    const auto pair = [](__m256i x, __m256i y) { return _mm256_unpacklo_epi64(x, y) | _mm256_unpackhi_epi64(x, y); };
    const __m256i x = pair(__m256i(four[0]), __m256i(four[1])), y = pair(__m256i(four[2]), __m256i(four[3]));
    _mm256_storeu_si256((__m256i*)words, _mm256_blend_epi32(x, y, 0xf0) | _mm256_permute2x128_si256(x, y, 0x21));
    asm("" : "+m"(*(u64(*)[4])words));  // the words are quicker to load than to extract
}
STEP u64 lowest_or_64(u64 word) { return _tzcnt_u64(word); }
STEP u64 empty(Vector v) { return u32(_mm256_movemask_pd(__m256d(v == 0))); }
STEP u64 signs(Bytes v) { return u32(_mm256_movemask_epi8(__m256i(v))); }
STEP Bytes plus(Bytes x, Bytes y) { return Bytes(_mm256_adds_epu8(__m256i(x), __m256i(y))); }
STEP Bytes minus(Bytes x, Bytes y) { return Bytes(_mm256_subs_epu8(__m256i(x), __m256i(y))); }
STEP Shorts lesser_pair(Bytes low, Bytes high) {
    const __m256i x = __m256i(low), y = __m256i(high);
    return Shorts(_mm256_min_epu16(_mm256_unpacklo_epi8(x, y), _mm256_unpackhi_epi8(x, y)));
}
#else
STEP void fold(const Vector* four, u64* words) {
    for (int k = 0; k < 4; k++) words[k] = four[k][0] | four[k][1];
}
STEP u64 lowest_or_64(u64 word) { return word ? lowest(word) : 64; }
STEP u64 empty(Vector v) { return (v[0] == 0) | (v[1] == 0) << 1; }
STEP u64 signs(Bytes v) {
    const auto of_word = [](u64 word) { return (word & 0x8080808080808080) * 0x0002040810204081 >> 56; };
    return of_word(Vector(v)[0]) | of_word(Vector(v)[1]) << 8;
}
STEP Bytes plus(Bytes x, Bytes y) { return x + (y < ~x ? y : ~x); }
STEP Bytes minus(Bytes x, Bytes y) { return (x < y ? y : x) - y; }
STEP Shorts lesser_pair(Bytes low, Bytes high) {
    const Shorts even = Shorts(high) << 8 | (Shorts(low) & 0xff), odd = (Shorts(high) & 0xff00) | Shorts(low) >> 8;
    return even < odd ? even : odd;
}
#endif

}  // namespace lanes
#endif

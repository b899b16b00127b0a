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

// `folded` is the OR of the lanes. `occupied` has a bit for each lane that is not zero.
#ifdef __AVX2__
STEP u64 folded(Vector v) {
    const __m128i half = _mm256_castsi256_si128(__m256i(v)) | _mm256_extracti128_si256(__m256i(v), 1);
    return _mm_cvtsi128_si64(half | _mm_unpackhi_epi64(half, half));
}
STEP u64 occupied(Vector v) { return _mm256_movemask_pd(__m256d(v == 0)) ^ 15; }
#else
STEP u64 folded(Vector v) { return v[0] | v[1]; }
STEP u64 occupied(Vector v) { return (v[0] != 0) | (v[1] != 0) << 1; }
#endif

}  // namespace lanes
#endif

// What differs between a GPU and a CPU: bit instructions, atomics, and the size of a team.
//
// A team is the group of lanes that work on one row or one depth-first search together: a warp on a
// GPU, one thread on a CPU. All its lanes take the same branches around every team operation.
#pragma once

typedef unsigned long long u64;
typedef long long i64;
typedef unsigned int u32;
typedef int i32;
typedef unsigned char u8;

struct Sums {
    u64 before, all;
};

#ifdef __CUDACC__

#define STEP __device__ __forceinline__
#define UNROLL _Pragma("unroll")

STEP int popcount(u64 v) { return __popcll(v); }
STEP int lowest(u64 v) { return __ffsll(v) - 1; }
STEP int highest(u64 v) { return 63 - __clzll(v); }
STEP u64 atomic_add(u64* at, u64 v) { return atomicAdd(at, v); }
STEP void atomic_and(u64* at, u64 v) { atomicAnd(at, v); }
STEP void atomic_min(u32* at, u32 v) { atomicMin(at, v); }
STEP u32 atomic_swap_if(u32* at, u32 expected, u32 v) { return atomicCAS(at, expected, v); }
STEP void prefetch(const void*) {}

struct Team {
    static constexpr int LANES = 32;
    static constexpr u32 ALL = 0xffffffffu;
    int lane;
    STEP void sync() const { __syncwarp(); }
    STEP u32 ballot(bool vote) const { return __ballot_sync(ALL, vote); }
    STEP u64 from_first(u64 v) const { return __shfl_sync(ALL, v, 0); }
    // The bits of a word that are this lane's to visit.
    STEP u64 share() const { return 0x100000001ull << lane; }
    STEP u64 least(u64 v) const {
        for (int gap = 16; gap; gap /= 2) {
            u64 other = __shfl_xor_sync(ALL, v, gap);
            v = other < v ? other : v;
        }
        return v;
    }
    // The sum over the lanes before this one, and over all of them.
    STEP Sums add(u64 v) const {
        u64 before = 0;
        for (int gap = 1; gap < LANES; gap *= 2) {
            const u64 other = __shfl_xor_sync(ALL, v, gap);
            before += lane & gap ? other : 0, v += other;
        }
        return {before, v};
    }
};

#else

#ifdef __AVX2__
#include <immintrin.h>
#endif

#define STEP inline __attribute__((always_inline))
#define UNROLL _Pragma("GCC unroll 16")

STEP int popcount(u64 v) { return __builtin_popcountll(v); }
STEP int lowest(u64 v) { return __builtin_ctzll(v); }
STEP int highest(u64 v) { return 63 - __builtin_clzll(v); }
STEP u64 atomic_add(u64* at, u64 v) { return __atomic_fetch_add(at, v, __ATOMIC_RELAXED); }
STEP void atomic_and(u64* at, u64 v) {
    if (__atomic_load_n(at, __ATOMIC_RELAXED) & ~v) __atomic_fetch_and(at, v, __ATOMIC_RELAXED);
}
STEP void atomic_min(u32* at, u32 v) {
    u32 seen = __atomic_load_n(at, __ATOMIC_RELAXED);
    while (v < seen && !__atomic_compare_exchange_n(at, &seen, v, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {}
}
STEP u32 atomic_swap_if(u32* at, u32 expected, u32 v) {
    u32 seen = __atomic_load_n(at, __ATOMIC_RELAXED);
    if (seen == expected) __atomic_compare_exchange_n(at, &seen, v, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
    return seen;
}
STEP void prefetch(const void* at) { __builtin_prefetch(at); }

struct Team {
    static constexpr int LANES = 1;
    static constexpr int lane = 0;
    STEP void sync() const {}
    STEP u32 ballot(bool vote) const { return vote; }
    STEP u64 from_first(u64 v) const { return v; }
    STEP u64 share() const { return ~0ull; }
    STEP u64 least(u64 v) const { return v; }
    STEP Sums add(u64 v) const { return {0, v}; }
};

#endif

// The bits of `v` that `mask` selects, moved down next to each other.
STEP u64 squeeze(u64 v, u64 mask) {
#if defined(__BMI2__) && !defined(__CUDACC__)
    return _pext_u64(v, mask);
#else
    u64 out = 0;
    for (v &= mask; v; v &= v - 1) out |= 1ull << popcount(mask & (v - 1) & ~v);
    return out;
#endif
}

// N words of a bitset, held in registers.
#if defined(__AVX2__) && !defined(__CUDACC__)
template <int N>
struct Window {
    __m256i part[N / 4];
    static STEP __m256i load(const u64* at, int j) { return _mm256_loadu_si256((const __m256i*)at + j); }
    STEP void fill(u64 first) {
        UNROLL for (int j = 0; j < N / 4; j++) part[j] = _mm256_set_epi64x(-1, -1, -1, j ? ~0ull : first);
    }
    STEP void keep(const u64* other) {
        UNROLL for (int j = 0; j < N / 4; j++) part[j] = _mm256_and_si256(part[j], load(other, j));
    }
    STEP void drop(const u64* other) {
        UNROLL for (int j = 0; j < N / 4; j++) part[j] = _mm256_andnot_si256(load(other, j), part[j]);
    }
    STEP bool meets(const u64* other) const {
        __m256i any = _mm256_setzero_si256();
        UNROLL for (int j = 0; j < N / 4; j++) any = _mm256_or_si256(any, _mm256_and_si256(part[j], load(other, j)));
        return !_mm256_testz_si256(any, any);
    }
    STEP void store(u64* to, i64 most) const {
        alignas(32) u64 word[N];
        UNROLL for (int j = 0; j < N / 4; j++) _mm256_store_si256((__m256i*)word + j, part[j]);
        UNROLL for (int j = 0; j < N; j++) {
            if (j >= most) break;
            to[j] = word[j];
        }
    }
};
#else
template <int N>
struct Window {
    u64 word[N];
    STEP void fill(u64 first) {
        UNROLL for (int j = 0; j < N; j++) word[j] = j ? ~0ull : first;
    }
    STEP void keep(const u64* other) {
        UNROLL for (int j = 0; j < N; j++) word[j] &= other[j];
    }
    STEP void drop(const u64* other) {
        UNROLL for (int j = 0; j < N; j++) word[j] &= ~other[j];
    }
    STEP bool meets(const u64* other) const {
        u64 any = 0;
        UNROLL for (int j = 0; j < N; j++) any |= word[j] & other[j];
        return any != 0;
    }
    STEP void store(u64* to, i64 most) const {
        UNROLL for (int j = 0; j < N; j++) {
            if (j < most) to[j] = word[j];
        }
    }
};
#endif

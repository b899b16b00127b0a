// The CUDA entry points. Arguments arrive by value, and so are read from constant memory.
#include "machine.h"

constexpr int BLOCK = 128;  // as in gpusolve/backends/cuda.py

extern __shared__ u64 shared_words[];

// A scratch row lies in shared memory where the launcher found that it fits.
template <typename Args>
STEP auto scratch_of(const Args& a, i64 index, Team team) -> decltype(a.scratch + 0) {
    if (a.scratch) return a.scratch + index * a.scratch_words;
    u64* mine = shared_words + threadIdx.x / Team::LANES * a.scratch_words;
    for (i64 j = team.lane; j < a.scratch_words; j += Team::LANES) mine[j] = 0;
    team.sync();
    return mine;
}

template <typename... Any>
STEP u64* scratch_of(const Any&...) { return nullptr; }

// Lanes read `holds` at unrelated places many times for each child, so it goes in shared memory with its
// bands. The far larger `table` is read a few times for each state, and is left to the caches.
template <typename Args>
STEP Args with_staged_tables(Args a) {
    if (!a.staged) return a;
    i32* bands = (i32*)(shared_words + a.staged);
    for (i64 j = threadIdx.x; j < a.staged; j += BLOCK) shared_words[j] = a.layout.holds[j];
    for (i64 j = threadIdx.x; j < 3 * a.layout.digits; j += BLOCK) bands[j] = a.layout.bands[j];
    __syncthreads();
    a.layout.holds = shared_words, a.layout.bands = bands;
    return a;
}

#define FILTER(name, Args, step)                                                                        \
    extern "C" __global__ void __launch_bounds__(BLOCK, 1) gpusolve_##name(const Args a, i64 begin, i64 end) { \
        const Args staged = with_staged_tables(a);                                                      \
        for (i64 i = begin + i64(blockIdx.x) * BLOCK + threadIdx.x; i < end; i += i64(gridDim.x) * BLOCK) \
            step(staged, i);                                                                            \
    }

#define EACH(name, Args, step)                                                                          \
    extern "C" __global__ void __launch_bounds__(BLOCK, 1) gpusolve_##name(const Args a, i64 begin, i64 end) { \
        const i64 i = begin + i64(blockIdx.x) * BLOCK + threadIdx.x;                                    \
        if (i < end) step(a, i);                                                                        \
    }

#define TEAMS(name, Args, step)                                                                         \
    extern "C" __global__ void __launch_bounds__(BLOCK, 1) gpusolve_##name(const Args a, i64 begin, i64 end) { \
        const i64 index = begin + (i64(blockIdx.x) * BLOCK + threadIdx.x) / Team::LANES;                \
        const Team team{int(threadIdx.x % Team::LANES)};                                                \
        if (index < end) step(a, index, team, scratch_of(a, index, team));                              \
    }

#define HOST(name, Args, step)

#include "kernels.h"

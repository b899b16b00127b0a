// The CUDA entry points. Arguments arrive by value, and so are read from constant memory.
#include "dive.h"
#include "expand.h"
#include "rows.h"

constexpr int BLOCK = 128;  // as in gpusolve/backends/cuda.py

extern __shared__ u64 shared_words[];

// A scratch row lies in shared memory where the launcher found that it fits.
template <typename Args>
STEP u64* scratch_of(const Args& a, i64 index, Team team) {
    if (a.scratch) return a.scratch + index * a.scratch_words;
    u64* mine = shared_words + threadIdx.x / Team::LANES * a.scratch_words;
    for (i64 j = team.lane; j < a.scratch_words; j += Team::LANES) mine[j] = 0;
    team.sync();
    return mine;
}

STEP u64* scratch_of(const DiveArgs&, i64, Team) { return nullptr; }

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

#include "kernels.h"

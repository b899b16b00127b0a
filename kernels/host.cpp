// The CPU entry points: a plain C interface to the same steps, for ctypes.
#include <algorithm>
#include <atomic>
#include <system_error>
#include <thread>
#include <vector>

#include "machine.h"

// Run work(from, to) over [begin, end) in batches, on up to `threads` threads.
template <typename Work>
static void share_out(i64 begin, i64 end, i64 batch, i64 threads, Work work) {
    std::atomic<i64> next(begin);
    auto run = [&] {
        for (i64 from; (from = next.fetch_add(batch)) < end;) work(from, std::min(end, from + batch));
    };
    std::vector<std::thread> others;
    try {
        while (i64(others.size()) + 1 < std::min(threads, (end - begin + batch - 1) / batch)) others.emplace_back(run);
    } catch (const std::system_error&) {
        // The threads that did start share all the work between them.
    }
    run();
    for (std::thread& other : others) other.join();
}

template <typename Args>
static auto scratch_of(const Args& a, i64 index) -> decltype(a.scratch + 0) { return a.scratch + index * a.scratch_words; }

template <typename... Any>
static u64* scratch_of(const Any&...) { return nullptr; }

#define EXPORT extern "C" __attribute__((visibility("default")))

// The arguments are copied so that the compiler knows that no store changes them.
#define EACH(name, Args, step)                                                                     \
    EXPORT void gpusolve_##name(const Args* args, i64 begin, i64 end, i64 threads) {               \
        share_out(begin, end, std::clamp((end - begin) / (8 * threads), 16ll, 8192ll), threads, [=](i64 from, i64 to) { \
            const Args a = *args;                                                                  \
            for (i64 i = from; i < to; i++) step(a, i);                                            \
        });                                                                                        \
    }

#define FILTER EACH

#define TEAMS(name, Args, step)                                                                    \
    EXPORT void gpusolve_##name(const Args* args, i64 begin, i64 end, i64 threads) {               \
        share_out(begin, end, 1, threads, [=](i64 index, i64) {                                    \
            const Args a = *args;                                                                  \
            step(a, index, Team(), scratch_of(a, index));                                          \
        });                                                                                        \
    }

#include "kernels.h"

// Whether this processor can run the build that has AVX2 and BMI2.
EXPORT int gpusolve_has_avx2() {
#ifdef __x86_64__
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
           __builtin_cpu_supports("popcnt");
#else
    return 0;
#endif
}

// The CPU entry points: a plain C interface to the same steps, for ctypes.
//
// Nothing here needs the C++ library, so a wheel depends on the C library alone.
#include "export.h"
#include "machine.h"
#include "threads.h"

// Each argument must take eight bytes too, which cpu.py checks by the size of its struct.
static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "as the launchers pack arguments");

// Run work(from, to) over [begin, end) in batches, on up to `threads` threads.
template <typename Work>
static void share_out(i64 begin, i64 end, i64 batch, i64 threads, Work work) {
    const i64 batches = (end - begin + batch - 1) / batch;
    u64 next = begin;
    auto run = [&] {
        for (i64 from; (from = atomic_add(&next, batch)) < end;) work(from, from + batch < end ? from + batch : end);
    };
    run_on_threads([](void* shared) { (*(decltype(run)*)shared)(); }, &run, threads < batches ? threads : batches);
}

template <typename Args>
static auto scratch_of(const Args& a, i64 index) -> decltype(a.scratch + 0) { return a.scratch + index * a.scratch_words; }

template <typename... Any>
static u64* scratch_of(const Any&...) { return nullptr; }

// About eight batches to a thread, so that they finish together.
static i64 batch_size(i64 elements, i64 threads) {
    const i64 even = elements / (8 * threads);
    return even < 16 ? 16 : even > 8192 ? 8192 : even;
}

// The arguments are copied so that the compiler knows that no store changes them.
#define EACH(name, Args, step)                                                                     \
    EXPORT int gpusolve_size_##name() { return sizeof(Args); }                                     \
    EXPORT void gpusolve_##name(const Args* args, i64 begin, i64 end, i64 threads) {               \
        share_out(begin, end, batch_size(end - begin, threads), threads, [=](i64 from, i64 to) {   \
            const Args a = *args;                                                                  \
            for (i64 i = from; i < to; i++) step(a, i);                                            \
        });                                                                                        \
    }

#define FILTER EACH

#define TEAMS(name, Args, step)                                                                    \
    EXPORT int gpusolve_size_##name() { return sizeof(Args); }                                     \
    EXPORT void gpusolve_##name(const Args* args, i64 begin, i64 end, i64 threads) {               \
        share_out(begin, end, 1, threads, [=](i64 index, i64) {                                    \
            const Args a = *args;                                                                  \
            step(a, index, Team(), scratch_of(a, index));                                          \
        });                                                                                        \
    }

#define HOST TEAMS

#include "kernels.h"

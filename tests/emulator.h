// Just enough of CUDA to run kernels/device.cu on the host, for tests. It says nothing about speed.
//
// Each thread of a block is a fiber that runs until its next warp operation. Lanes take their turns in an
// order that reverses from block to block, so a missing __syncwarp gives a wrong answer in one of them.
#include <setjmp.h>
#include <ucontext.h>

#include <cstring>

#define __CUDACC__
#define __device__
#define __global__
#define __shared__
#define __forceinline__ inline
#define __launch_bounds__(...)

using Word = unsigned long long;
constexpr int THREADS = 128, SHARED_BYTES = 48 * 1024, STACK = 1 << 16;

struct Index { unsigned x; } threadIdx, blockIdx, gridDim;
Word shared_words[SHARED_BYTES / 8 + 1];

struct Fiber {
    jmp_buf resume;
    bool finished;
    int waiting_in;  // which warp operation
    unsigned turn;
    Word offered[2];
    alignas(16) char stack[STACK];
} fibers[THREADS];
jmp_buf scheduler;
void (*body)();

inline void pause_fiber() {
    if (!_setjmp(fibers[threadIdx.x].resume)) _longjmp(scheduler, 1);
}

// Offer a value, wait for the whole warp, and return the slot that now holds every lane's value.
inline unsigned meet(int operation, Word value) {
    Fiber& me = fibers[threadIdx.x];
    const unsigned slot = me.turn++ & 1;
    me.offered[slot] = value, me.waiting_in = operation;
    pause_fiber();
    return slot;
}

inline Word offer_of(unsigned lane, unsigned slot) { return fibers[threadIdx.x / 32 * 32 + lane].offered[slot]; }

inline void __syncthreads() { meet(5, 0); }  // right only as the first meeting, when the warps are in step
inline void __syncwarp() { meet(1, 0); }
inline Word __shfl_sync(unsigned, Word v, int lane) { return offer_of(lane, meet(2, v)); }
inline Word __shfl_xor_sync(unsigned, Word v, int gap) { return offer_of(threadIdx.x % 32 ^ gap, meet(3, v)); }
inline unsigned __ballot_sync(unsigned, bool vote) {
    unsigned slot = meet(4, vote), votes = 0;
    for (unsigned lane = 0; lane < 32; lane++) votes |= unsigned(offer_of(lane, slot)) << lane;
    return votes;
}

inline int __popcll(Word v) { return __builtin_popcountll(v); }
inline int __ffsll(long long v) { return __builtin_ffsll(v); }
inline int __clzll(long long v) { return v ? __builtin_clzll(v) : 64; }
inline Word atomicAdd(Word* at, Word v) { return (*at += v) - v; }
inline void atomicAnd(Word* at, Word v) { *at &= v; }
inline void atomicMin(unsigned* at, unsigned v) { *at = v < *at ? v : *at; }
inline unsigned atomicCAS(unsigned* at, unsigned expected, unsigned v) {
    const unsigned seen = *at;
    if (seen == expected) *at = v;
    return seen;
}

void fiber_main() {
    for (;;) {
        pause_fiber();
        body();
        fibers[threadIdx.x].finished = true, fibers[threadIdx.x].waiting_in = 0;
    }
}

void start_fiber(unsigned thread) {
    ucontext_t context;
    getcontext(&context);
    context.uc_stack.ss_sp = fibers[thread].stack, context.uc_stack.ss_size = STACK;
    makecontext(&context, fiber_main, 0);
    threadIdx.x = thread;
    if (!_setjmp(scheduler)) setcontext(&context);
}

void give_turn(unsigned thread) {
    threadIdx.x = thread;
    if (!_setjmp(scheduler)) _longjmp(fibers[thread].resume, 1);
}

// Returns 0, or 1 if the lanes of a warp parted ways, or 2 if shared memory was overrun.
int run_grid(void (*kernel)(), unsigned blocks, unsigned shared_bytes) {
    static unsigned reversed = 0;
    if (!body)
        for (unsigned thread = 0; thread < THREADS; thread++) start_fiber(thread);
    body = kernel, gridDim.x = blocks;
    for (unsigned block = blocks; block--; reversed ^= THREADS - 1) {
        blockIdx.x = block;
        std::memset(shared_words, 0xa5, shared_bytes + 8);
        for (Fiber& fiber : fibers) fiber.finished = false, fiber.turn = 0;
        for (bool running = true; running;) {
            running = false;
            for (unsigned thread = 0; thread < THREADS; thread++)
                if (!fibers[thread ^ reversed].finished) give_turn(thread ^ reversed), running = true;
            for (unsigned thread = 0; thread < THREADS; thread++)
                if (fibers[thread].waiting_in != fibers[thread / 32 * 32].waiting_in) return body = nullptr, 1;
        }
        if (shared_words[shared_bytes / 8] != 0xa5a5a5a5a5a5a5a5ull) return 2;
    }
    return 0;
}

// Returns 3 if the launcher's struct is not the size of the kernel's.
#define EMULATE(name, Args)                                                                                  \
    extern "C" int emulate_##name(const Args* args, long long size, long long begin, long long end,          \
                                  long long blocks, long long shared_bytes) {                                \
        static struct { Args args; long long begin, end; } call;                                             \
        if (size != sizeof(Args)) return 3;                                                                  \
        call = {*args, begin, end};                                                                          \
        return run_grid([] { gpusolve_##name(call.args, call.begin, call.end); }, blocks, shared_bytes);     \
    }

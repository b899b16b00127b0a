// Threads for the host library. They last for one launch, so a forked process inherits none half alive.
#pragma once

struct Task {
    void (*function)(void*);
    void* argument;
};

constexpr unsigned STACK_BYTES = 8 << 20;  // as on Linux; macOS would give a sixteenth of it
constexpr int MOST_THREADS = 1024;

#ifdef _WIN32

// Declared here because <windows.h> defines `near`, `small` and other names that the kernels use.
extern "C" {
__declspec(dllimport) void* CreateThread(void*, unsigned long long, unsigned long (*)(void*), void*, unsigned long, unsigned long*);
__declspec(dllimport) unsigned long WaitForSingleObject(void*, unsigned long);
__declspec(dllimport) int CloseHandle(void*);
}

typedef void* Thread;

static bool start_thread(Thread& thread, Task& task) {
    constexpr unsigned long RESERVE_ONLY = 0x10000;  // STACK_SIZE_PARAM_IS_A_RESERVATION
    auto run = [](void* task) -> unsigned long { return ((Task*)task)->function(((Task*)task)->argument), 0; };
    return (thread = CreateThread(nullptr, STACK_BYTES, run, &task, RESERVE_ONLY, nullptr)) != nullptr;
}

static void join_thread(Thread thread) { WaitForSingleObject(thread, 0xffffffff), CloseHandle(thread); }

#elif defined(__wasm__)

// A browser gives threads only to a site that sends special headers.
typedef int Thread;

static bool start_thread(Thread&, Task&) { return false; }

static void join_thread(Thread) {}

#else

#include <pthread.h>

typedef pthread_t Thread;

static bool start_thread(Thread& thread, Task& task) {
    auto run = [](void* task) -> void* { return ((Task*)task)->function(((Task*)task)->argument), nullptr; };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    const bool started = pthread_create(&thread, &attributes, run, &task) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

static void join_thread(Thread thread) { pthread_join(thread, nullptr); }

#endif

// Call function(argument) on `threads` threads, this one among them. The calls must draw their work from one
// queue: if the system refuses a thread, those that did start do all of it.
static void run_on_threads(void (*function)(void*), void* argument, long long threads) {
    Task task{function, argument};
    Thread others[MOST_THREADS];
    int started = 0;
    while (started + 1 < threads && started < MOST_THREADS && start_thread(others[started], task)) started++;
    function(argument);
    while (started) join_thread(others[--started]);
}

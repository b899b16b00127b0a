// Finding turns, and making their paths short and clear. gpusolve/motion/turning/launcher.py prepares the arrays.
//
// A job is one set of pieces that may move as one, in any way, while the others stay. Jobs are independent, one to a
// thread. `find_turns` pushes and twists the set at random, and lets it glide along whatever it meets, which leads it
// through passages far too narrow to hit by chance. Poses are sorted into bins, and each push starts from a bin that
// has had few. An end is a pose on the grid, other than the first, to which the set could be steered.
#pragma once
#include "../machine.h"

#ifndef __CUDACC__

typedef float f32;

struct TurnJobs {
    i64 count;
    const f32* blocks;  // [blocks, 6]: a centre, and half of each side
    const i32* spans;  // [count, 3]: where a job's moving blocks begin, where the others do, and where those end
    i64 bevel;  // in millionths
    i64 room;  // for waypoints, in each job
    f32* waypoints;  // [count, room, 7]
    i32* looks;  // [count], the work that each took
    u64* queue;
    u64* scratch;
    i64 scratch_words;
};

struct FindTurnsArgs {
    TurnJobs jobs;
    const f32* rotations;  // [24, 4], those of the grid as quaternions
    const u64* seeds;  // [count]
    i64 pushes;  // from each bin
    i64 budget;  // of looks for each job
    i64 most_ends;
    i32* lengths;  // [count, most_ends]: of the path to each end, or 0. The paths follow each other in `waypoints`
};

struct TidyTurnsArgs {
    TurnJobs jobs;
    i64 shorten;  // whether to look for short cuts first
    i64 thorough;  // whether to keep the path clear between its waypoints too
    i32* lengths;  // [count]: of the path in `waypoints`, which is replaced; 0 if it cannot be cleared
};

#include "contacts.h"

namespace turning {

constexpr float STRIDE = 0.1f;  // the longest motion between two looks
constexpr float REACH = 0.1f;  // of a look that the next stride relies on
constexpr float SHORT_REACH = 0.03f;  // of any other
constexpr float BIN = 0.35f;  // the side of a bin, as a motion
constexpr int LONGEST = 1024;  // waypoints in a path

// Scratch memory, handed out from its start.
struct Arena {
    u64* next;
    template <typename T>
    T* take(i64 count) {
        T* taken = (T*)next;
        next += (count * sizeof(T) + 7) / 8;
        return taken;
    }
};

static void set_scene(Scene& scene, const TurnJobs& jobs, i64 job, Arena& arena) {
    const i32* span = jobs.spans + 3 * job;
    scene.moving = (const Block*)jobs.blocks + span[0], scene.movers = span[1] - span[0];
    scene.staying = (const Block*)jobs.blocks + span[1], scene.stayers = span[2] - span[1];
    scene.bevel = jobs.bevel * 1e-6f, scene.looks = 0, scene.radius = 0;
    scene.shadows = arena.take<Shadow>(scene.stayers);
    scene.corners = arena.take<Corners>(span[2] - span[0]);
    for (int at = 0; at < span[2] - span[0]; at++) scene.corners[at].set(scene.moving[at], scene.bevel);
    for (int a = 0; a < scene.movers; a++) {
        const Vec tip = sizes(scene.moving[a].centre) + scene.moving[a].half;
        scene.radius = larger(scene.radius, root(dot(tip, tip)));
    }
    scene.lever = 0.6f * scene.radius;
}

// One stride from the pose that was looked at last, as near to `push` as the contacts allow. False if it is stuck.
static bool stride(Scene& scene, Pose& pose, Motion push, float least) {
    Stops stops;
    if (!allow(scene.near, WANTED_GAP, push, stops) || push.length() < least) return false;
    push = push.at_most(STRIDE);
    for (int tries = 0; tries < 2; tries++, push = push * 0.4f) {
        Pose next = scene.moved(pose, push);
        if (scene.settle(next, REACH)) return pose = next, true;
    }
    return false;
}

// Glide to a clear pose, writing the waypoints after `from`. Returns their number, or 0 if `most` do not get there.
static int steer(Scene& scene, Pose from, Pose to, Pose* path, int most) {
    scene.look(from, REACH);
    for (int count = 0; count < most; count++) {
        const Motion left = scene.between(from, to);
        if (left.length() < STRIDE / 2) return path[count] = to, count + 1;
        if (!stride(scene, from, left.at_most(3 * STRIDE), STRIDE / 8)) return 0;
        path[count] = from;
    }
    return 0;
}

struct Node {
    Pose pose;
    int parent, depth;
};

struct Bin {
    u64 key;
    int first, latest;  // nodes
    int pushes;
};

struct Explorer {
    const FindTurnsArgs& args;
    Scene& scene;
    u64 random;
    Node* nodes;
    Bin* bins;
    int *table, *open;  // the bins by the hash of their keys, each plus one; and those with pushes left
    Pose* waypoints;
    i32* lengths;
    int slots, node_count = 0, bin_count = 0, open_count = 0, ends = 0, written = 0;
    bool done = false;

    u32 draw(u32 below) {
        random = random * 6364136223846793005ull + 1442695040888963407ull;
        return (random >> 32) * below >> 32;
    }

    u64 key_of(Pose pose) const {
        const Vec spin = pose.v * (pose.w < 0 ? -2 * scene.lever : 2 * scene.lever);
        u64 key = 0;
        for (int k = 0; k < 6; k++) key = key << 10 | (nearest(Motion{pose.shift, spin}[k] / BIN) & 1023);
        return key;
    }

    int& slot_of(u64 key) {
        u32 at = key * 0x9e3779b97f4a7c15ull >> 32;
        while (table[at &= slots - 1] && bins[table[at] - 1].key != key) at++;
        return table[at];
    }

    // Returns whether the node is the first in its bin.
    bool add(Pose pose, int parent) {
        constexpr int LONGEST_DETOUR = 40;
        const int node = node_count++, depth = parent < 0 ? 0 : nodes[parent].depth + 1;
        nodes[node] = {pose, parent, depth};
        const u64 key = key_of(pose);
        int& slot = slot_of(key);
        if (slot) {
            Bin& bin = bins[slot - 1];
            if (depth < nodes[bin.first].depth) bin.first = node;
            if (depth < nodes[bin.first].depth + LONGEST_DETOUR) bin.latest = node;
            return false;
        }
        bins[bin_count] = {key, node, node, 0};
        slot = ++bin_count;
        return true;
    }

    // With the set on the grid: -1 if it overlaps the others, or else a bit for each way that it cannot slide out.
    int blocked_ways(Pose pose) const {
        const Matrix turn = pose.matrix();
        int ways = 0;
        for (int a = 0; a < scene.movers; a++) {
            const Vec centre = turn(scene.moving[a].centre) + pose.shift, half = sizes(turn(scene.moving[a].half));
            for (int b = 0; b < scene.stayers; b++) {
                const Vec to = scene.staying[b].centre - centre, gap = sizes(to) - half - scene.staying[b].half;
                const int apart = (gap.x > -0.5f) | (gap.y > -0.5f) << 1 | (gap.z > -0.5f) << 2;
                if (!apart) return -1;
                if (popcount(apart) == 1) ways |= apart << (to[lowest(apart)] < 0 ? 3 : 0);
            }
        }
        return ways;
    }

    Pose nearest_on_grid(Pose pose) const {
        Pose best = {};
        float closest = 0;
        for (const f32* q = args.rotations; q < args.rotations + 4 * 24; q += 4) {
            const Vec v = {q[1], q[2], q[3]};
            const float product = pose.w * q[0] + dot(pose.v, v);
            if (size_of(product) > closest) closest = size_of(product), best.w = q[0], best.v = v;
        }
        for (int axis = 0; axis < 3; axis++) best.shift[axis] = nearest(pose.shift[axis]);
        return best;
    }

    bool is_known(Pose end) const {
        for (int at = 0, last = -1; at < ends; at++)
            if (scene.distance(waypoints[last += lengths[at]], end) < 0.1f) return true;
        return false;
    }

    // Whether the newest node can be steered to another pose on the grid. If not, it is the last to be looked at.
    bool reaches_end() {
        constexpr int MOST_STRIDES = 30, ALL_WAYS = 63;
        const int node = node_count - 1, before = nodes[node].depth + 1;
        const Pose from = nodes[node].pose, end = nearest_on_grid(from);
        const int ways = scene.distance(nodes[0].pose, end) < 0.1f ? -1 : blocked_ways(end);
        if (ways < 0) return false;
        Pose* path = waypoints + written;
        const int after = steer(scene, from, end, path + before, MOST_STRIDES);
        if (!after) return scene.look(from, REACH), false;
        if (is_known(end)) return true;
        for (int at = node; at >= 0; at = nodes[at].parent) path[nodes[at].depth] = nodes[at].pose;
        written += lengths[ends++] = before + after;
        done = ways != ALL_WAYS || ends == args.most_ends || written + LONGEST > args.jobs.room;
        return true;
    }

    // Most are along or about one or two of the axes, as the passages between cubes are.
    Motion random_push() {
        Motion push;
        float* parts = &push.shift.x;
        const float noise = draw(4) ? 0.03f : 1;
        for (int k = 0; k < 6; k++) parts[k] = noise * (draw(2001) / 1000.0f - 1);
        parts[draw(3) ? 3 + draw(3) : draw(3)] += draw(2) ? 1 : -1;
        if (draw(2)) parts[draw(6)] += draw(2001) / 1000.0f - 1;
        return push * (3 * STRIDE / (push.length() + 1e-6f));
    }

    void glide(int node) {
        constexpr int PATIENCE = 6;  // strides that find no new bin
        const Motion push = random_push();
        Pose pose = nodes[node].pose;
        scene.look(pose, REACH);
        for (int idle = 0; idle < PATIENCE && !done && scene.looks < args.budget; idle++) {
            if (nodes[node].depth > LONGEST / 2 || !stride(scene, pose, push, STRIDE / 8)) return;
            const bool is_new = add(pose, node);
            node = node_count - 1;
            if (!is_new) continue;
            if (reaches_end()) return;  // what lies beyond is left to the jobs of that end
            open[open_count++] = bin_count - 1, idle = -1;
        }
    }

    void run() {
        for (int at = 0; at < slots; at++) table[at] = 0;
        add({1, {}, {}}, -1), open[open_count++] = 0;
        while (open_count && !done && scene.looks < args.budget) {
            int at = draw(open_count);
            for (int rival = 0; rival < 2; rival++)
                if (const int other = draw(open_count); bins[open[other]].pushes < bins[open[at]].pushes) at = other;
            Bin& bin = bins[open[at]];
            if (++bin.pushes == args.pushes) open[at] = open[--open_count];
            glide(draw(3) ? bin.latest : bin.first);
        }
    }
};

static void find(const FindTurnsArgs& args, i64 index, Team, u64*) {
    const TurnJobs& jobs = args.jobs;
    for (i64 job; (job = atomic_add(jobs.queue, 1)) < jobs.count;) {
        Arena arena = {jobs.scratch + index * jobs.scratch_words};
        Scene scene;
        set_scene(scene, jobs, job, arena);
        const int most = args.budget + 1, slots = 4 << highest(most);  // each node takes a look
        Explorer{
            args, scene, args.seeds[job], arena.take<Node>(most), arena.take<Bin>(most), arena.take<int>(slots),
            arena.take<int>(most), (Pose*)jobs.waypoints + job * jobs.room, args.lengths + job * args.most_ends, slots,
        }.run();
        jobs.looks[job] = scene.looks;
    }
}

// Each pass reads `path` and writes `fresh`, and then they change places. The two ends never move.
struct Tidier {
    Scene& scene;
    Pose *path, *fresh;
    int length, room, written = 0;

    void write(Pose pose) {
        if (written < room) fresh[written] = pose;
        written++;
    }

    bool finish_pass() {
        Pose* old = path;
        path = fresh, fresh = old, length = written, written = 0;
        return length <= room;
    }

    // Replace stretches of the path by gliding straight from the start of each to its end.
    void take_short_cuts() {
        write(path[0]);
        for (int from = 0; from + 1 < length;) {
            int span = length - 1 - from, count = 0;
            for (; span > 3; span = span * 2 / 3)
                if ((count = steer(scene, path[from], path[from + span], fresh + written, span))) break;
            if (count) written += count, from += span;
            else for (int last = from + span; from < last;) write(path[++from]);
        }
        finish_pass();
    }

    // Give neighbours quaternions of the same sign, and drop the waypoints that crowd.
    void thin() {
        write(path[0]);
        for (int at = 1; at < length; at++) {
            Pose pose = path[at];
            const Pose last = fresh[written - 1];
            if (at + 1 < length && scene.distance(last, path[at + 1]) < 0.7f * STRIDE) continue;
            if (last.w * pose.w + dot(last.v, pose.v) < 0) pose.w = -pose.w, pose.v = pose.v * -1;
            write(pose);
        }
        finish_pass();
    }

    // Draw each waypoint towards its neighbours, and away from the other pieces where there is room.
    bool relax() {
        constexpr float ROOMY = 0.015f;
        for (int at = 1; at + 1 < length; at++) {
            Pose pose = halfway(path[at - 1], path[at + 1]);
            if (!scene.settle(pose, SHORT_REACH) && !scene.settle(pose = path[at], SHORT_REACH)) return false;
            path[at] = pose;
            Motion out = {};
            Stops stops;
            if (scene.near.least > ROOMY / 2 || !allow(scene.near, ROOMY, out, stops) || out.length() > STRIDE / 3) continue;
            if (scene.settle(pose = scene.moved(pose, out), SHORT_REACH)) path[at] = pose;
        }
        return true;
    }

    // Write the waypoints that are needed between two clear ones, each given with its gap. A stretch is clear if no
    // point moves farther than the two gaps together. Unless `thorough`, it need only be short.
    bool join(Pose from, float from_gap, Pose to, float to_gap, bool thorough, int depth = 0) {
        const Motion way = scene.between(from, to);
        const float travel = root(dot(way.shift, way.shift)) + root(dot(way.spin, way.spin)) * scene.radius / scene.lever;
        if (thorough ? travel < from_gap + to_gap : way.length() < 0.8f * STRIDE) return true;
        Pose middle = halfway(from, to);
        const i64 looks = scene.looks;
        if (depth == 12 || !scene.settle(middle, SHORT_REACH)) return false;
        const bool is_needed = !thorough || scene.looks > looks + 1;
        const float gap = scene.near.least;
        const int before = written;
        if (!join(from, from_gap, middle, gap, thorough, depth + 1)) return false;
        write(middle);
        if (!join(middle, gap, to, to_gap, thorough, depth + 1)) return false;
        if (written == before + 1 && !is_needed) written--;
        return true;
    }

    bool join_all(bool thorough) {
        float gap = 0;
        for (int at = 0; at < length; at++) {
            if (thorough) scene.look(path[at], SHORT_REACH);
            const float next_gap = scene.near.least;
            if (at && !join(path[at - 1], gap, path[at], next_gap, thorough)) return false;
            write(path[at]), gap = next_gap;
        }
        return finish_pass();
    }

    bool run(bool shorten, bool thorough) {
        scene.look(path[0], SHORT_REACH);
        for (int pass = 0; pass < 2 && shorten; pass++) take_short_cuts();
        for (int pass = 0; pass < (shorten ? 4 : 1); pass++) {
            thin();
            if (!relax() || !join_all(false)) return false;
        }
        return !thorough || join_all(true);
    }
};

static void tidy(const TidyTurnsArgs& args, i64 index, Team, u64*) {
    const TurnJobs& jobs = args.jobs;
    for (i64 job; (job = atomic_add(jobs.queue, 1)) < jobs.count;) {
        Arena arena = {jobs.scratch + index * jobs.scratch_words};
        Scene scene;
        set_scene(scene, jobs, job, arena);
        Pose* given = (Pose*)jobs.waypoints + job * jobs.room;
        Tidier tidier = {scene, given, arena.take<Pose>(jobs.room), args.lengths[job], (int)jobs.room};
        args.lengths[job] = tidier.run(args.shorten, args.thorough) ? tidier.length : 0;
        for (int at = 0; at < args.lengths[job]; at++) given[at] = tidier.path[at];
        jobs.looks[job] = scene.looks;
    }
}

}  // namespace turning

HOST(find_turns, FindTurnsArgs, turning::find)
HOST(tidy_turns, TidyTurnsArgs, turning::tidy)

#endif

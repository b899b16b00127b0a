// Backtracking on sparse sets ("dancing cells"), fewest placements first. One search to a thread.
//
// Here the problem's cells, secondary items and counters are all items, and an entry is one placement's use
// of one item. Each item has a set of its live entries. Removing a placement swaps each of its entries past
// the end of that set, so a move is undone by putting the ends back; the trail records the old ends.
//
// A move takes a placement or excludes it. That one form of branching serves cells, counters with bounds and
// optional cells alike. The moves from the root describe all the unfinished work: see searches.py in gpusolve/search/methods/backtrack/.
#pragma once
#include "../machine.h"
#ifndef __CUDACC__

// The arrays from `controls` on have a row for each search.
struct BacktrackArgs {
    i64 cells;
    i64 items;  // cells and secondary items
    i64 counters;
    i64 placements;
    i64 size;  // entries in all
    i64 gaps;  // the most cells that may stay empty
    i64 width;  // of a listed solution
    i64 allowance;  // the most that may be wasted: see prices.py
    i64 pace;  // an even share of that for each placement of a solution
    const u8* required;
    const i64* starts;
    const i32* covers;
    const i32* colours;  // or null
    const i32* kind;
    const i64* use_starts;  // [kinds + 1], into the next two
    const i64* use_counters;
    const i32* use_amounts;
    const i64* low;
    const i64* high;
    const i32* prices;  // [items + counters], or null
    const i32* excess;  // [placements]
    i32* listed;  // [room, width], padded with -1; null when only counting
    i64* controls;
    i32* moves;
    i32* arena;
    i64 arena_words;
};

namespace backtrack {

enum Verb { EXCLUDED, TAKEN, OPEN };  // OPEN is taken, with its exclusion still to be searched
enum Status { IDLE, STARTING, RUNNING };
enum Style { PLAIN, SHUFFLED, SNUG, WEIGHTED, PACED };  // described in searches.py

struct Move {
    i32 placement, verb, degree;
};

// What a move changes besides the sets, and what is put back when it is undone.
struct Totals {
    i32 trail;   // its length
    i32 open;    // items that can be branched on: those below their lower bound, and undecided optional cells
    i32 live;    // placements
    i32 unmet;   // items below their lower bound
    i32 empty;   // optional cells that are not covered
    i32 gaps;    // those of them that no live placement covers
    i32 taken;   // placements
    i32 waste;   // where there are prices
};

// launcher.py reads and writes the members up to `random`.
struct Control {
    i64 status, depth, given, budget, room, patience, style, steps, found, random;
    i64 built, forced, best, pace;
    Totals now;
    i64 padding[6];  // whole cache lines, so that threads do not fight over one
};

struct Set {
    i32 start, end;
    i32 least;  // the search fails when `end` falls below this
    i32 stamp;  // the depth at which `end` was last put on the trail
};

struct Item {
    i32 used, low, high;
    i32 most;  // that one placement adds to `used`
    i32 spot;  // in the list of open items
    float weight;
};

struct Entry {
    i32 item, at;
};

struct Label {
    i32 placement;
    i32 amount;  // added to the item's `used`; or, negated, the colour given to a secondary item
};

struct Change {
    i32 item, end;
};

constexpr i32 NONE = -1, NEVER = 0x7fffffff, FAR = 1 << 30;
constexpr int PACES[] = {110, 180};  // of a run, in hundredths of the even share: waste shows before its cause is placed
constexpr int STEPS_OF_A_MOVE = 12;  // a step is the removal of one entry

struct Search : Control {
    const BacktrackArgs& a;
    const i32 count;  // of items, counters included
    Move* moves;
    Set* sets;
    Item* items;
    Entry* entries;
    Label* labels;
    Change* trail;
    Totals* before;  // each move
    i32* members;
    i32 *first, *open, *queue, *taken;

    Search(const BacktrackArgs& a, i64 index)
        : Control(((Control*)a.controls)[index]), a(a), count(a.items + a.counters) {
        const i64 longest = 2 * a.placements + 1;  // a given path may exclude placements that are gone already
        moves = (Move*)a.moves + index * longest;
        sets = (Set*)(a.arena + index * a.arena_words);
        items = (Item*)(sets + count);
        entries = (Entry*)(items + count);
        labels = (Label*)(entries + a.size);
        members = (i32*)(labels + a.size);
        first = members + a.size, open = first + a.placements + 1, queue = open + count, taken = queue + count;
        trail = (Change*)(taken + a.cells + 1);
        before = (Totals*)(trail + a.size + 1);
    }

    STEP i32 size(i32 item) const { return sets[item].end - sets[item].start; }
    STEP bool is_open(i32 item) const { return items[item].spot < now.open; }
    STEP bool is_optional(i32 item) const { return item < a.cells && !items[item].low; }
    STEP bool is_live(i32 p) const { return entries[first[p]].at < sets[entries[first[p]].item].end; }

    STEP i64 allowance(i32 placed) const {
        return style == PACED && pace * (placed + 1) < a.allowance ? pace * (placed + 1) : a.allowance;
    }

    STEP u32 draw(u32 below) {
        random = u64(random) * 6364136223846793005ull + 1442695040888963407ull;
        return (u64(random) >> 32) * below >> 32;
    }

    STEP void set_least(i32 item) {
        const Item& it = items[item];
        const i32 owed = it.low - it.used;
        sets[item].least = sets[item].start + (owed <= 0 ? 0 : it.most == 1 ? owed : (owed - 1) / it.most + 1);
    }

    STEP void close(i32 item) {
        const i32 spot = items[item].spot, last = open[--now.open];
        open[spot] = last, items[last].spot = spot;
        open[now.open] = item, items[item].spot = now.open;
    }

    // ---- Building the sets, in two passes over the placements. It can pause after any placement.

    void clear_items() {
        for (i32 i = 0; i < count; i++) {
            const i64 low = i < a.cells ? a.required[i] : i < a.items ? 0 : a.low[i - a.items];
            const i64 high = i < a.items ? 1 : a.high[i - a.items];
            sets[i] = {0, 0, 0, NONE};
            items[i] = {0, i32(low < FAR ? low : FAR), i32(high < FAR ? high : FAR), 1, NEVER, 1};
        }
        first[0] = 0;
    }

    bool is_usable(i32 p) const {
        for (i64 u = a.use_starts[a.kind[p]]; u < a.use_starts[a.kind[p] + 1]; u++)
            if (a.use_amounts[u] > a.high[a.use_counters[u]]) return false;
        return true;
    }

    void write_entries(i32 p) {
        i32 e = first[p];
        for (i64 at = a.starts[p]; at < a.starts[p + 1]; at++, e++) {
            const i32 item = a.covers[at], colour = a.colours && item >= a.cells ? a.colours[at] : 0;
            entries[e] = {item, NEVER}, labels[e] = {p, colour ? -colour : 1};
        }
        for (i64 u = a.use_starts[a.kind[p]]; u < a.use_starts[a.kind[p] + 1]; u++, e++) {
            const i32 item = a.items + a.use_counters[u], amount = a.use_amounts[u];
            entries[e] = {item, NEVER}, labels[e] = {p, amount};
            if (amount > items[item].most) items[item].most = amount;
        }
        first[p + 1] = e;
        if (is_usable(p))
            for (e = first[p]; e < first[p + 1]; e++) sets[entries[e].item].end++;
    }

    void lay_out_sets() {
        for (i32 i = 0, start = 0; i < count; i++) {
            const i32 length = sets[i].end;
            sets[i].start = sets[i].end = start, start += length;
            set_least(i);
            now.unmet += items[i].low > 0, now.empty += is_optional(i);
            if (i < a.cells || items[i].low > 0) items[i].spot = now.open, open[now.open++] = i;
        }
    }

    void join_sets(i32 p) {
        if (!is_usable(p)) return;
        now.live++;
        for (i32 e = first[p]; e < first[p + 1]; e++) members[entries[e].at = sets[entries[e].item].end++] = e;
    }

    bool build() {
        for (; built < 2 * a.placements + 2; built++) {
            if (steps >= budget) return false;
            if (!built) clear_items();
            else if (built == a.placements + 1) lay_out_sets();
            else {
                const i32 p = (built - 1) % (a.placements + 1);
                built <= a.placements ? write_entries(p) : join_sets(p);
                steps += 2 * (first[p + 1] - first[p]);  // fresh memory is slow
            }
        }
        return true;
    }

    // ---- Moves. Each returns false if it leaves some item with too few placements.

    // The tables that a removal writes to. As a local copy they stay in registers, whatever is stored.
    struct Remover {
        Set* sets;
        Entry* entries;
        i32* members;
        Change* trail;
        i32 stamp;

        STEP void shorten(i32 item, i32 end) {
            Set& set = sets[item];
            trail->item = item, trail->end = set.end;
            trail += set.stamp != stamp;
            set.stamp = stamp, set.end = end;
        }

        // Negative if the entry's set is left too small.
        STEP i32 swap_out(u32 e) {
            const u32 item = entries[e].item, at = entries[e].at, end = sets[item].end - 1, other = members[end];
            shorten(item, end);
            members[at] = other, entries[other].at = at;
            members[end] = e, entries[e].at = end;
            return end - sets[item].least;
        }
    };

    STEP Remover remover() const { return {sets, entries, members, trail + now.trail, i32(depth)}; }

    STEP bool remove(i32 p) {
        Remover r = remover();
        const i32 from = first[p], to = first[p + 1];
        i32 margin = 0;
        for (i32 e = from; e < to; e++) margin |= r.swap_out(e);
        now.trail = r.trail - trail, now.live--, steps += to - from;
        return margin >= 0;
    }

    // Remove every placement of an item. This is most of the work, so the item's own set is spared the swaps.
    __attribute__((noinline)) bool empty_set(i32 item) {
        Remover r = remover();
        const i32 start = sets[item].start, end = sets[item].end;
        const i32 *at = members + start, *const stop = members + end;
        i32 margin = 0, swaps = 0;
        for (; at < stop && margin >= 0; at++) {
            const u32 own = *at, p = labels[own].placement, from = first[p], last = first[p + 1] - 1;
            for (u32 e = from; e < last; e++) margin |= r.swap_out(e + (e >= own));
            swaps += last - from + 1;
        }
        if (end > start) r.shorten(item, start);
        now.trail = r.trail - trail, now.live -= end - start, steps += swaps;
        return margin >= 0;
    }

    // Remove the placements that cannot share an item with the one just taken, whose amount this was.
    STEP bool remove_rivals(i32 item, i32 amount) {
        const Item& it = items[item];
        if (amount > 0 && it.used >= it.high) return !size(item) || empty_set(item);
        if (amount < 0 ? it.used > 1 : it.used + it.most <= it.high) return true;
        steps += size(item) / 2;
        for (i32 at = sets[item].end - 1; at >= sets[item].start; at--) {  // a removal moves only later members
            const Label rival = labels[members[at]];
            const bool clashes = amount < 0 ? rival.amount != amount : it.used + rival.amount > it.high;
            if (clashes && !remove(rival.placement)) return false;
        }
        return true;
    }

    STEP bool take(i32 p) {
        if (a.prices && (now.waste += a.excess[p]) > allowance(now.taken + 1)) return false;
        taken[now.taken++] = p;
        for (i32 e = first[p]; e < first[p + 1]; e++) {
            const i32 item = entries[e].item;
            Item& it = items[item];
            it.used += labels[e].amount < 0 ? 1 : labels[e].amount;
            if (!is_open(item)) continue;
            set_least(item);
            if (it.used >= it.low) close(item), it.low ? now.unmet-- : now.empty--;
        }
        bool sound = remove(p);
        for (i32 e = first[p]; sound && e < first[p + 1]; e++) sound = remove_rivals(entries[e].item, labels[e].amount);
        return sound;
    }

    // Whether a placement clashes with all the other live ones, and if so whether it completes a solution.
    // Knowing that saves removing them, which would be most of the work where solutions are dense.
    STEP bool is_last(i32 p, bool& completes) const {
        bool last = false;
        for (i32 e = first[p]; e < first[p + 1]; e++) {
            const i32 item = entries[e].item;
            if (size(item) == now.live)
                last |= labels[e].amount > 0 && items[item].used + labels[e].amount >= items[item].high;
        }
        if (!last) return false;
        i32 unmet = now.unmet, empty = now.empty;
        for (i32 e = first[p]; e < first[p + 1]; e++) {
            const Item& it = items[entries[e].item];
            unmet -= it.used < it.low && it.used + labels[e].amount >= it.low;
            empty -= is_optional(entries[e].item);
        }
        completes = !unmet && empty <= a.gaps;
        return true;
    }

    // Undo the moves from this depth on.
    STEP void retreat(i32 to) {
        const Totals& then = before[to];
        Set* const set = sets;
        for (const Change *change = trail + now.trail, *stop = trail + then.trail; change-- > stop;) {
            const Change was = *change;
            set[was.item].end = was.end, set[was.item].stamp = NONE;
        }
        for (i32 t = then.taken; t < now.taken; t++) {
            for (i32 e = first[taken[t]]; e < first[taken[t] + 1]; e++) {
                items[entries[e].item].used -= labels[e].amount < 0 ? 1 : labels[e].amount;
                set_least(entries[e].item);
            }
        }
        now = then, depth = to, forced = 0;
    }

    // ---- Choosing.

    // About how many ways there are to go on from an open item. Where gaps are left, the next placement may
    // cover a later cell instead of an optional one, so that counts for more.
    STEP i64 breadth(i32 item) const {
        const Set& set = sets[item];
        if (set.least > set.start) return set.end - set.least + 1;
        return i64(set.end - set.start) * (style == SNUG && now.gaps < a.gaps ? 2 : a.gaps - now.gaps + 1);
    }

    // Look at an item whose set has shrunk: it may now be a gap, or have no choice left, or be the best so far.
    STEP void review(i32 item, i64& narrowest) {
        if (!is_open(item)) return;
        if (!size(item)) return close(item), void(now.gaps++);
        const i64 ways = breadth(item);
        if (ways == 1 && forced < count) queue[forced++] = item;
        if (ways < narrowest) narrowest = ways, best = item;
    }

    STEP bool review_changes() {
        i64 narrowest = FAR;
        best = NONE;
        for (i32 t = before[depth - 1].trail; t < now.trail; t++) review(trail[t].item, narrowest);
        for (i32 t = before[depth - 1].trail; a.prices && t < now.trail; t++)
            if (const i32 item = trail[t].item; !size(item)) now.waste += a.prices[item] * (items[item].high - items[item].used);
        steps += now.trail - before[depth - 1].trail;
        return now.gaps <= a.gaps && (!a.prices || now.waste <= allowance(now.taken));
    }

    bool review_root() {
        i64 narrowest = FAR;
        best = NONE, forced = 0, steps += count;
        for (i32 i = 0; i < count; i++)
            if (sets[i].end < sets[i].least || items[i].low > items[i].high) return false;
        for (i32 i = count; i--;) review(i, narrowest);
        best = NONE;
        return now.gaps <= a.gaps;
    }

    // Ties go to an item that the last move touched. That keeps the search in one place, in whatever order
    // the problem lists its items.
    STEP i32 narrowest_item() {
        i32 item = best;
        if (item != NONE && moves[depth - 1].verb == EXCLUDED) return item;
        i64 narrowest = item == NONE ? ~0ull >> 1 : breadth(item);
        const i32 from = style == PLAIN ? 0 : draw(now.open);
        i32 seen = 0;
        for (; seen < now.open && narrowest > 2; seen++) {
            const i32 other = open[from + seen - (from + seen < now.open ? 0 : now.open)];
            if (breadth(other) < narrowest) narrowest = breadth(other), item = other;
        }
        steps += seen / 2;
        return item;
    }

    STEP i32 weightiest_item() {
        i32 item = best == NONE ? open[draw(now.open)] : best;
        float narrowest = breadth(item) / items[item].weight;
        for (i32 spot = 0; spot < now.open; spot++) {
            const i32 other = open[spot];
            if (breadth(other) < narrowest * items[other].weight) narrowest = breadth(other) / items[other].weight, item = other;
        }
        steps += now.open / 2;
        return item;
    }

    // The placement whose items are in most danger of running short, give or take some chance.
    STEP i32 snuggest_placement(i32 item) {
        constexpr i32 MOST_COMPARED = 256;
        const i32 n = size(item), compared = n < MOST_COMPARED ? n : MOST_COMPARED, from = draw(n);
        i32 chosen = NONE;
        float highest = -1;
        for (i32 k = 0; k < compared; k++) {
            const i32 p = labels[members[sets[item].start + (from + k) % n]].placement;
            float score = 0;
            for (i32 e = first[p]; e < first[p + 1]; e++) {
                const Set& set = sets[entries[e].item];
                const i32 wanted = entries[e].item < a.items ? 1 : set.least - set.start;
                if (entries[e].item != item) score += float(wanted) / (set.end - set.start);
            }
            score *= 1000 + draw(200);
            if (score > highest) highest = score, chosen = p;
            steps += first[p + 1] - first[p];
        }
        return chosen;
    }

    // The item that has fewest placements for its price, since it is soonest lost; or NONE if none has any.
    // After an exclusion it is one of that placement's.
    STEP i32 frailest_item() {
        i32 chosen = NONE;
        const auto consider = [&](i32 item) {
            if (!size(item) || !a.prices[item]) return;
            if (chosen == NONE || i64(size(item)) * a.prices[chosen] < i64(size(chosen)) * a.prices[item]) chosen = item;
        };
        if (depth && moves[depth - 1].verb == EXCLUDED) {
            const i32 p = moves[depth - 1].placement;
            for (i32 e = first[p]; e < first[p + 1]; e++) consider(entries[e].item);
            if (chosen != NONE && size(chosen) < moves[depth - 1].degree) return chosen;
        }
        for (i32 item = 0; item < count; item++) consider(item);
        steps += count / 4;
        return chosen;
    }

    STEP i32 thriftiest_placement(i32 item) {
        i32 chosen = NONE, least = NEVER;
        for (i32 at = sets[item].start; at < sets[item].end; at++) {
            const i32 p = labels[members[at]].placement, excess = a.excess[p] + (style == PACED ? draw(pace / 2 + 1) : 0);
            if (excess < least) least = excess, chosen = p;
        }
        steps += size(item) / 2;
        return chosen;
    }

    STEP Move choose() {
        i32 item = NONE;
        if (a.prices && (item = frailest_item()) != NONE) return {thriftiest_placement(item), OPEN, size(item) + 1};
        while (forced && item == NONE)
            if (is_open(queue[--forced])) item = queue[forced];
        if (item == NONE) item = style == WEIGHTED ? weightiest_item() : narrowest_item();
        const Set& set = sets[item];
        const i32 degree = set.end - set.least + (set.least > set.start || now.gaps < a.gaps);
        if (degree == 1 || style == PLAIN) return {labels[members[set.start]].placement, degree > 1 ? OPEN : TAKEN, degree};
        if (style == SNUG) return {snuggest_placement(item), OPEN, degree};
        return {labels[members[set.start + draw(size(item))]].placement, OPEN, degree};
    }

    // ---- The search.

    STEP void record(i32 last) {
        if (a.listed) {
            i32* row = a.listed + found * a.width;
            for (i32 t = 0; t < now.taken; t++) row[t] = taken[t];
            for (i32 t = now.taken; t < a.width; t++) row[t] = NONE;
            if (last != NONE) row[now.taken] = last;
            steps += a.width / 8;
        }
        found++;
    }

    STEP void blame() {
        for (i32 t = before[depth - 1].trail; t < now.trail; t++)
            items[trail[t].item].weight += sets[trail[t].item].end < sets[trail[t].item].least;
    }

    // Make the next move. Returns false if there is nothing more to search beyond it.
    STEP bool advance() {
        const bool is_given = depth < given;
        if (!is_given && !now.open) return record(NONE), false;
        const Move move = is_given ? moves[depth] : moves[depth] = choose();
        before[depth++] = now, steps += STEPS_OF_A_MOVE;
        if (is_given && !is_live(move.placement)) return best = NONE, move.verb == EXCLUDED;
        if (bool completes; move.verb != EXCLUDED && is_last(move.placement, completes)) {
            if (completes) return record(move.placement), false;
            if (style != WEIGHTED) return false;  // that style goes on, to learn which item is to blame
        }
        if (move.verb == EXCLUDED ? remove(move.placement) : take(move.placement)) return review_changes();
        if (style == WEIGHTED) blame();
        return false;
    }

    // Go back to the last open move, and make its exclusion the next move. Returns false if there is none.
    STEP bool turn_back() {
        i32 at = depth - 1;
        while (at >= 0 && moves[at].verb != OPEN) at--;
        if (at < 0) return false;
        retreat(at);
        moves[at].verb = EXCLUDED, given = at + 1, patience--;
        return true;
    }

    void run() {
        steps = found = 0;
        if (status == IDLE || !build()) return;
        if (status == STARTING) {
            if (depth) retreat(0);
            if (style == PACED) pace = a.pace * (PACES[0] + draw(PACES[1] - PACES[0])) / 100;
            status = review_root() ? RUNNING : IDLE;
        }
        while (status == RUNNING && steps < budget && found < room && patience > 0)
            if (!advance() && !turn_back()) status = IDLE;
    }
};

inline void run(const BacktrackArgs& a, i64 index, Team, u64*) {
    Search search(a, index);
    search.run();
    ((Control*)a.controls)[index] = search;
}

static_assert(sizeof(Control) == 24 * 8 && sizeof(Set) + sizeof(Item) == 10 * 4, "as in launcher.py");

}  // namespace backtrack

HOST(backtrack, BacktrackArgs, backtrack::run)

#endif

package dev.baton.core.store.redis;

import static java.util.Comparator.comparingInt;
import static java.util.Comparator.naturalOrder;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import dev.baton.core.async.Blocking;
import dev.baton.core.async.Timers;
import dev.baton.core.call.AdminCommands;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** One pass over some keys, and the entries that it has found so far. Any number of threads may move it on and read it. */
final class CatalogWalk {
    private static final String WHAT = "Listing what is stored";

    private final Filter filter;
    private final KeyScan scan;
    private final Timers clock;
    private final long began;
    private final Map<Enum<?>, FirstEntries> lists = new HashMap<>();
    private Map<String, KeyScan.Page> position = Map.of();
    private @Nullable CompletableFuture<Map<String, KeyScan.Page>> stepInFlight;
    private long stepBegan;
    private long nanosWorked;
    private long lastWorked;

    /**
     * Which entries are wanted.
     *
     * @param lists empty for all that the scope has
     * @param search in lower case
     */
    record Filter(CatalogScope scope, Set<Enum<?>> lists, String search, CatalogEntry after) {
        /** Keys have these as they are, with no escapes, and each has just one other case. */
        private static final CharMatcher PLAIN = CharMatcher.inRange('a', 'z').or(CharMatcher.inRange('0', '9'));

        /** The server tries the pattern at each place in each key, so a long one would hold it up. */
        private static final int MOST_CHARACTERS_TO_MATCH = 8;

        static Filter all(CatalogScope scope) {
            return new Filter(scope, Set.of(), "", CatalogEntry.START);
        }

        /** Returns whether this lets through all that another does. */
        boolean includes(Filter other) {
            return scope.equals(other.scope)
                    && (lists.isEmpty() || lists.equals(other.lists))
                    && other.search.contains(search)
                    && after.compareTo(other.after) <= 0;
        }

        private boolean matchesSearch(CatalogEntry entry) {
            return search.isEmpty()
                    || scope.searchedText(entry).toLowerCase(Locale.ROOT).contains(search);
        }

        /** Lets the server drop most of the keys that the search would. */
        private String pattern() {
            String plain = Splitter.on(PLAIN.negate())
                    .splitToStream(search)
                    .max(comparingInt(String::length))
                    .orElse("");
            StringBuilder pattern = new StringBuilder(KeyScan.literal(scope.startOfKeys(lists))).append('*');
            for (char letter :
                    Ascii.truncate(plain, MOST_CHARACTERS_TO_MATCH, "").toCharArray()) {
                pattern.append('[')
                        .append(letter)
                        .append(Ascii.toUpperCase(letter))
                        .append(']');
            }
            return plain.isEmpty() ? pattern.toString() : pattern + "*";
        }
    }

    /**
     * What a walk has for one page.
     *
     * @param hasMore whether it has found an entry that comes after these
     * @param isCutShort whether the page would have been longer, had the walk kept everything
     */
    record Finds(
            List<CatalogEntry> entries, boolean hasMore, boolean isCutShort, boolean isComplete, OptionalInt total) {}

    CatalogWalk(AdminCommands admin, Timers clock, Filter filter) {
        this.filter = filter;
        this.clock = clock;
        scan = new KeyScan(admin, WHAT, filter.pattern());
        began = clock.now();
        lastWorked = began;
    }

    /** Takes one step on each primary, or joins the thread that does. Returns the nanoseconds that it took, to one of them. */
    long step() {
        CompletableFuture<Map<String, KeyScan.Page>> step;
        synchronized (this) {
            if (isComplete()) {
                return 0;
            }
            if (stepInFlight == null || stepInFlight.isCompletedExceptionally()) {
                stepBegan = clock.now();
                stepInFlight = scan.pagesAfter(position);
            }
            step = stepInFlight;
        }
        Map<String, KeyScan.Page> pages = Blocking.await(WHAT, step::copy);
        synchronized (this) {
            if (step != stepInFlight) {
                return 0;
            }
            stepInFlight = null;
            position = pages;
            BiConsumer<Enum<?>, CatalogEntry> keep = this::keepIfWanted;
            pages.values().forEach(page -> page.items().forEach(key -> filter.scope.read(key, keep)));
            lastWorked = clock.now();
            nanosWorked += lastWorked - stepBegan;
            return lastWorked - stepBegan;
        }
    }

    synchronized boolean isComplete() {
        return KeyScan.isEnd(position);
    }

    Duration age() {
        return Duration.ofNanos(clock.now() - began);
    }

    synchronized Duration timeWorked() {
        return Duration.ofNanos(nanosWorked);
    }

    synchronized Duration timeIdle() {
        return Duration.ofNanos(clock.now() - lastWorked);
    }

    /** Returns the first entries that a filter wants, which this walk's own must include. */
    synchronized Finds find(Filter wanted, int size) {
        List<FirstEntries> sources =
                wanted.lists.stream().filter(lists::containsKey).map(lists::get).toList();
        Optional<CatalogEntry> firstDropped =
                sources.stream().flatMap(list -> list.firstDropped().stream()).min(naturalOrder());
        List<Iterable<CatalogEntry>> kept = sources.stream()
                .<Iterable<CatalogEntry>>map(
                        list -> firstDropped.map(list.kept()::headSet).orElse(list.kept()))
                .toList();
        List<CatalogEntry> page = new ArrayList<>();
        int matches = 0;
        boolean hasMore = false;
        for (CatalogEntry entry : Iterables.mergeSorted(kept, naturalOrder())) {
            if (wanted.matchesSearch(entry)) {
                matches++;
                if (entry.compareTo(wanted.after) > 0) {
                    hasMore = page.size() == size;
                    if (!hasMore) {
                        page.add(entry);
                    }
                }
            }
        }
        boolean hasAll = isComplete() && firstDropped.isEmpty() && filter.after.equals(CatalogEntry.START);
        return new Finds(
                page,
                hasMore,
                !hasMore && firstDropped.isPresent(),
                isComplete(),
                hasAll ? OptionalInt.of(matches) : OptionalInt.empty());
    }

    private void keepIfWanted(Enum<?> list, CatalogEntry entry) {
        if ((filter.lists.isEmpty() || filter.lists.contains(list))
                && entry.compareTo(filter.after) > 0
                && filter.matchesSearch(entry)) {
            lists.computeIfAbsent(list, any -> new FirstEntries()).add(entry);
        }
    }
}

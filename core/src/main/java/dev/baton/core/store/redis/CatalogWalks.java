package dev.baton.core.store.redis;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.Comparators;
import dev.baton.UnavailableException;
import dev.baton.core.async.Timers;
import dev.baton.core.call.AdminCommands;
import dev.baton.core.store.Listing;
import dev.baton.core.store.ListingQuery;
import dev.baton.core.store.redis.CatalogWalk.Filter;
import dev.baton.core.store.redis.CatalogWalk.Finds;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Answers a catalog's questions with as few walks as it can.
 *
 * <p>{@code SCAN} gives keys in no order, so even a first page needs a whole walk. One walk of a scope therefore fills all
 * its lists, and keeps the first 10,000 entries of each. That answers nearly every page and search. A question that reaches
 * past those gets a walk of its own, which keeps the first entries that match it, and so answers the following pages too.
 *
 * <p>Nothing runs in the background: a walk moves on while somebody asks. All walks share one allowance of time, so a page
 * that asks several questions still ends within about a second, and millions of keys are walked a part at a time.
 */
final class CatalogWalks {
    private static final int MOST_WALKS = 16;

    /** How long walks may work at a stretch. */
    private static final Duration FULL_ALLOWANCE = Duration.ofMillis(800);

    /** The allowance comes back at one second in so many. */
    private static final int ALLOWANCE_RATIO = 3;

    /** A new walk takes these steps even without allowance, so that a small server is always listed whole. */
    private static final int FREE_STEPS = 4;

    private static final Duration SHORTEST_REUSE = Duration.ofSeconds(3);
    private static final Duration LONGEST_REUSE = Duration.ofMinutes(1);

    /** A walk is reused for so many times as long as it took, which bounds what open pages cost a large server. */
    private static final int REUSE_RATIO = 20;

    /** What nobody has asked for in this time is too old to show or to go on with. */
    private static final Duration FORGOTTEN_AFTER = Duration.ofMinutes(2);

    private final AdminCommands admin;
    private final Timers clock;
    private final Cache<Filter, Walks> byFilter = CacheBuilder.newBuilder()
            .concurrencyLevel(1)
            .maximumSize(MOST_WALKS)
            .expireAfterAccess(FORGOTTEN_AFTER)
            .build();
    private long allowanceNanos = FULL_ALLOWANCE.toNanos();
    private long allowanceCountedAt;

    /** The newest walk for one filter, and the complete one that is shown until that ends. */
    private final class Walks {
        private final Filter filter;
        private CatalogWalk newest;
        private @Nullable CatalogWalk previous;
        private boolean isOutdated;

        Walks(Filter filter) {
            this.filter = filter;
            newest = new CatalogWalk(admin, clock, filter);
        }

        /** An outdated walk is finished first, or frequent changes would let none end. Only a caller that waits starts anew. */
        synchronized CatalogWalk toMoveOn(boolean toItsEnd) {
            boolean isComplete = newest.isComplete();
            if (isComplete ? isOutdated || isDue() : isOutdated && toItsEnd) {
                previous = isComplete ? newest : previous;
                newest = new CatalogWalk(admin, clock, filter);
                isOutdated = false;
            }
            return newest;
        }

        /** The time worked includes any stall of the server, so it alone must not keep a walk in use for long. */
        private boolean isDue() {
            Duration reuse = Comparators.max(SHORTEST_REUSE, newest.timeWorked().multipliedBy(REUSE_RATIO));
            return newest.timeIdle().compareTo(Comparators.min(reuse, LONGEST_REUSE)) > 0;
        }

        synchronized CatalogWalk toShow() {
            if (newest.isComplete()) {
                previous = null;
            }
            return previous == null ? newest : previous;
        }

        synchronized void outdate() {
            isOutdated = true;
        }
    }

    CatalogWalks(AdminCommands admin, Timers clock) {
        this.admin = admin;
        this.clock = clock;
        allowanceCountedAt = clock.now();
    }

    Listing<CatalogEntry> list(CatalogScope scope, Set<? extends Enum<?>> lists, ListingQuery query) {
        Filter wanted = new Filter(
                scope,
                Set.copyOf(lists),
                query.search().toLowerCase(Locale.ROOT),
                query.after().map(CatalogEntry::ofCursor).orElse(CatalogEntry.START));
        Filter chosen = reusableFor(wanted, query.size()).orElse(Filter.all(scope));
        CatalogWalk walk = moveOn(chosen, query.waitsForAll());
        Finds finds = walk.find(wanted, query.size());
        if (finds.isCutShort()) {
            walk = moveOn(wanted, query.waitsForAll());
            finds = walk.find(wanted, query.size());
        }
        Optional<String> next = finds.hasMore() || finds.isCutShort()
                ? Optional.of(finds.entries().get(finds.entries().size() - 1).toCursor())
                : Optional.empty();
        return new Listing<>(finds.entries(), next, finds.isComplete(), finds.total(), walk.age());
    }

    void refresh() {
        byFilter.asMap().values().forEach(Walks::outdate);
    }

    /** Returns the filter of a walk that has this page, if the scope's shared walk is known to lack it. */
    private Optional<Filter> reusableFor(Filter wanted, int size) {
        Walks shared = byFilter.getIfPresent(Filter.all(wanted.scope()));
        if (shared == null || !shared.toShow().find(wanted, size).isCutShort()) {
            return Optional.empty();
        }
        return byFilter.asMap().entrySet().stream()
                .filter(each -> each.getKey().includes(wanted))
                .filter(each -> !each.getValue().toShow().find(wanted, size).isCutShort())
                .map(Map.Entry::getKey)
                .findFirst()
                .or(() -> Optional.of(wanted));
    }

    /** Returns the best walk that there is for a filter, after working on its newest. */
    private CatalogWalk moveOn(Filter filter, boolean toItsEnd) {
        Walks walks = byFilter.asMap().computeIfAbsent(filter, Walks::new);
        CatalogWalk walk = walks.toMoveOn(toItsEnd);
        int freeSteps = walk.timeWorked().isZero() ? FREE_STEPS : 0;
        try {
            while (!walk.isComplete() && (toItsEnd || freeSteps-- > 0 || spend(0) > 0)) {
                spend(walk.step());
            }
        } catch (UnavailableException e) {
            // The next answer may come from another process, to which this walk's cursors mean nothing.
            byFilter.asMap().remove(filter, walks);
            throw e;
        }
        return toItsEnd ? walk : walks.toShow();
    }

    /** Takes work off the allowance, and returns what is left. Time spent on work brings none back. */
    private synchronized long spend(long nanos) {
        long now = clock.now();
        long regained = Math.max(0, now - allowanceCountedAt - nanos) / ALLOWANCE_RATIO;
        allowanceCountedAt = now;
        allowanceNanos = Math.max(
                -FULL_ALLOWANCE.toNanos(), Math.min(FULL_ALLOWANCE.toNanos(), allowanceNanos + regained) - nanos);
        return allowanceNanos;
    }
}

package dev.baton.core.store.redis;

import static java.util.Comparator.comparing;

import dev.baton.core.async.Deadline;
import dev.baton.core.async.Futures;
import dev.baton.core.async.PartialWrites;
import dev.baton.core.call.AdminCommands;
import dev.baton.core.call.Call;
import dev.baton.core.call.CallPath;
import dev.baton.core.call.Reply;
import dev.baton.core.call.Route;
import dev.baton.core.store.LimitSet;
import dev.baton.core.store.LimitWindow;
import dev.baton.core.store.LimiterCatalog;
import dev.baton.core.store.Listing;
import dev.baton.core.store.ListingQuery;
import dev.baton.core.store.ObjectName;
import dev.baton.core.store.UsagePlace;
import dev.baton.internal.Checks;
import dev.baton.limit.Limit;
import dev.baton.lua.Script;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds a limiter's subjects by their keys, and reads and resets them in both places. */
record RedisLimiterCatalog(CallPath path, Keyspace keys, AdminCommands admin, CatalogWalks walks, ObjectName limiter)
        implements LimiterCatalog {
    @Override
    public CompletableFuture<List<Definition>> definitions() {
        Route route = DefinitionFormat.route(keys, limiter, Script.LIMIT_DEFINITIONS, MOST_DEFINITIONS);
        return path.submitAlone(new Call<>(
                route,
                request -> {},
                reply -> reply.list(reply.number(), RedisLimiterCatalog::readDefinition).stream()
                        .flatMap(Optional::stream)
                        .sorted(comparing(Definition::lastUsed).reversed())
                        .toList()));
    }

    private static Optional<Definition> readDefinition(Reply reply) {
        Optional<List<Limit>> limits = DefinitionFormat.parse(reply.bytes());
        Instant lastUsed = Instant.ofEpochMilli(reply.number());
        return limits.map(readable -> new Definition(readable, lastUsed));
    }

    @Override
    public Listing<String> subjects(ListingQuery query) {
        return list(LimiterScope.Lists.SUBJECTS, query);
    }

    @Override
    public Listing<String> blockedSubjects(ListingQuery query) {
        return list(LimiterScope.Lists.BLOCKED_SUBJECTS, query);
    }

    @Override
    public Listing<LimitWindow> windows(ListingQuery query) {
        Listing<String> parts = list(LimiterScope.Lists.WINDOWS, query);
        return parts.withItems(parts.items().stream()
                .flatMap(part -> UsageKey.windowOf(part).stream())
                .toList());
    }

    @Override
    public CompletableFuture<SubjectState> read(String subject, List<Limit> limits) {
        Checks.name("subject", subject);
        UsagePlace usual = LimitSet.of(limiter, limits).place();
        return Futures.map(
                Futures.all(List.of(
                        store(limits, usual).inspect(subject),
                        store(limits, usual.other()).inspect(subject))),
                both -> both.get(0).mergedWith(both.get(1)));
    }

    @Override
    public CompletableFuture<List<Reading>> readShared(List<Limit> limits) {
        return Futures.map(store(limits, UsagePlace.LIMITER_SLOT).inspect(""), PlaceInspection::readings);
    }

    @Override
    public CompletableFuture<?> forget(String subject, Collection<LimitWindow> windows) {
        Checks.name("subject", subject);
        List<Limit> limits = windows.stream().map(LimitWindow::zeroLimit).toList();
        return inBothPlaces(place -> store(limits, place).reset(subject, Deadline.NONE));
    }

    @Override
    public CompletableFuture<?> unblock(String subject) {
        Checks.name("subject", subject);
        return inBothPlaces(place -> store(List.of(), place).unblock(subject));
    }

    private static CompletableFuture<?> inBothPlaces(Function<UsagePlace, CompletableFuture<Boolean>> change) {
        return PartialWrites.all(Stream.of(UsagePlace.values()).map(change).toList());
    }

    private Listing<String> list(LimiterScope.Lists list, ListingQuery query) {
        return walks.list(new LimiterScope(keys.startOfSubjects(limiter)), Set.of(list), query)
                .map(entry -> entry.field(0));
    }

    /** Every limit counts as carried, so that each one's turn is read. */
    private RedisLimiterStore store(List<Limit> limits, UsagePlace place) {
        return new RedisLimiterStore(path, keys, admin, new LimitSet(limiter, limits, place, limits));
    }
}

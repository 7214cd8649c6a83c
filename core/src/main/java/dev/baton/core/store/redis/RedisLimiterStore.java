package dev.baton.core.store.redis;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.common.collect.Iterators;
import dev.baton.core.async.Deadline;
import dev.baton.core.call.AdminCommands;
import dev.baton.core.call.Call;
import dev.baton.core.call.CallPath;
import dev.baton.core.call.Reply;
import dev.baton.core.call.Request;
import dev.baton.core.call.Route;
import dev.baton.core.store.LimitSet;
import dev.baton.core.store.LimiterStore;
import dev.baton.core.store.UsagePlace;
import dev.baton.limit.Decision;
import dev.baton.limit.Limit;
import dev.baton.lua.Script;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** A limiter's calls, to the scripts under {@code limit}. A subject has one key for each limit, and one for each turn. */
final class RedisLimiterStore implements LimiterStore {
    private final CallPath path;
    private final Keyspace keyspace;
    private final AdminCommands admin;
    private final LimitSet set;
    private final List<StoredLimit> limits;
    private final List<StoredLimit> carried;
    private final LimiterReplies replies;

    /** What every call on these limits starts with. */
    private final List<String> args = new ArrayList<>();

    private final int slidingWindows;

    RedisLimiterStore(CallPath path, Keyspace keyspace, AdminCommands admin, LimitSet set) {
        this.path = path;
        this.keyspace = keyspace;
        this.admin = admin;
        this.set = set;
        limits = set.limits().stream().map(StoredLimit::of).toList();
        carried = set.carried().stream().map(StoredLimit::of).toList();
        refuseTwins(limits);
        replies = new LimiterReplies(set);
        args.add(Integer.toString(limits.size()));
        limits.forEach(limit -> args.addAll(limit.args()));
        Collections.addAll(
                args, Integer.toString(LimiterReplies.codeOf(set.place())), Integer.toString(carried.size()));
        slidingWindows = (int) set.limits().stream()
                .filter(limit -> limit.algorithm() == Limit.Algorithm.SLIDING_WINDOW)
                .count();
    }

    @Override
    public LimitSet limits() {
        return set;
    }

    @Override
    public LimiterStore with(LimitSet other) {
        return new RedisLimiterStore(path, keyspace, admin, other);
    }

    @Override
    public CompletableFuture<Answer> acquire(String subject, long permits, Deadline deadline) {
        // A sliding window that denies several permits searches for when they come back.
        int searches = slidingWindows * (Long.SIZE - Long.numberOfLeadingZeros(permits / 2));
        Route route = route(Script.LIMIT_ACQUIRE, Route.Effect.WITH_RECEIPT, keys(subject));
        return path.submit(call(route, request -> request.arg(permits), reply -> replies.read(reply, permits))
                .unreplicatedIf(outcome -> outcome != LimiterReplies.CHARGED)
                .weighing(1 + searches, 0)
                .endingBy(deadline));
    }

    @Override
    public CompletableFuture<Decision> acquireWhenFull(String subject, long permits) {
        Route route = route(Script.LIMIT_ACQUIRE_WHEN_FULL, Route.Effect.WITH_RECEIPT, keys(subject));
        return path.submitAlone(call(
                route,
                request -> request.arg(permits),
                reply -> requireNonNull(replies.read(reply, permits).decision())));
    }

    @Override
    public CompletableFuture<Answer> peek(String subject, Deadline deadline) {
        Route route = route(Script.LIMIT_PEEK, Route.Effect.READ, keys(subject));
        return path.submit(call(route, request -> request.arg(0), reply -> replies.read(reply, 0))
                .endingBy(deadline));
    }

    @Override
    public CompletableFuture<Boolean> refund(String subject, long permits, Deadline deadline) {
        Route route = route(Script.LIMIT_REFUND, Route.Effect.WITH_RECEIPT, keys(subject));
        return path.submitAlone(
                call(route, request -> request.arg(permits), Reply::hasMore).endingBy(deadline));
    }

    @Override
    public CompletableFuture<Boolean> reset(String subject, Deadline deadline) {
        List<Limit> own =
                set.limits().stream().filter(limit -> !limit.isShared()).toList();
        if (own.isEmpty()) {
            return completedFuture(false);
        }
        List<String> keys = new RedisLimiterStore(path, keyspace, admin, set.only(own, set.place())).keys(subject);
        Route route = Route.of(Script.LIMIT_RESET, Route.Effect.WITH_RECEIPT, set.limiter(), keys);
        return path.submitAlone(
                new Call<Boolean>(route, request -> request.arg(own.size()), Reply::hasMore).endingBy(deadline));
    }

    @Override
    public CompletableFuture<HandedOver> handOver(String subject, long turn, long keepMillis, Deadline deadline) {
        return path.submitAlone(call(
                        route(Script.LIMIT_HAND_OVER, Route.Effect.REPEATABLE, keys(subject)),
                        request -> request.arg(turn).arg(keepMillis),
                        reply -> new HandedOver(reply.number(), new Snapshot(reply.bytes())))
                .endingBy(deadline));
    }

    @Override
    public CompletableFuture<?> takeOver(String subject, HandedOver given, long keepMillis, Deadline deadline) {
        return path.submitAlone(call(
                        route(Script.LIMIT_TAKE_OVER, Route.Effect.REPEATABLE, keys(subject)),
                        request -> request.arg(given.turn())
                                .arg(keepMillis)
                                .arg(given.usage().bytes()),
                        reply -> true)
                .endingBy(deadline));
    }

    @Override
    public CompletableFuture<Snapshot> copy(String subject) {
        Route route = route(
                Script.LIMIT_COPY,
                Route.Effect.READ,
                List.of(key(subject, limits.get(0).part())));
        return path.submitAlone(call(route, request -> {}, reply -> new Snapshot(reply.bytes())));
    }

    @Override
    public CompletableFuture<?> absorb(String subject, Snapshot usage) {
        String part = limits.get(0).part();
        List<String> keys = List.of(key(subject, part), key(subject, ":#added" + part));
        Route route = route(Script.LIMIT_ABSORB, Route.Effect.REPEATABLE, keys);
        return path.submitAlone(call(route, request -> request.arg(usage.bytes()), reply -> true));
    }

    @Override
    public Iterator<List<StoredUsage>> findUsage(String subjectPrefix) {
        String pattern =
                KeyScan.literal(keyspace.startOfSubjects(set.limiter())) + "*" + KeyScan.literal(subjectPrefix) + "*";
        return Iterators.transform(
                new KeyScan(admin, "The search for subjects' former names", pattern),
                page -> page.stream()
                        .flatMap(found -> usageIn(Keyspace.parse(found.key())))
                        .filter(usage -> usage.subject().startsWith(subjectPrefix))
                        .toList());
    }

    private Stream<StoredUsage> usageIn(Keyspace.Parsed key) {
        String tagged = key.nameAndSubject().orElseThrow().getValue();
        return carried.stream().flatMap(limit -> {
            if (!tagged.isEmpty() && key.part().equals(limit.part())) {
                return Stream.of(new StoredUsage(tagged, limit.limit(), UsagePlace.SUBJECT_SLOT));
            } else if (tagged.isEmpty() && key.part().startsWith(limit.part() + ":")) {
                String subject = key.part().substring(limit.part().length() + 1);
                return Stream.of(new StoredUsage(subject, limit.limit(), UsagePlace.LIMITER_SLOT));
            }
            return Stream.empty();
        });
    }

    private Route route(Script script, Route.Effect effect, List<String> keys) {
        return new Route(script, effect, set.limiter(), keys, args);
    }

    /** Every call that describes the limits also gives the next boundaries of their calendar windows. */
    private <R> Call<R> call(Route route, Consumer<Request> encode, Function<Reply, R> decode) {
        return new Call<>(route, encode, decode).headed(this::addBoundaries);
    }

    private void addBoundaries(Request request) {
        for (StoredLimit limit : limits) {
            limit.addBoundaries(request);
        }
    }

    /** Returns the key of each limit, and then the turns. */
    private List<String> keys(String subject) {
        List<String> keys = new ArrayList<>(limits.size() + carried.size());
        for (StoredLimit each : limits) {
            keys.add(
                    each.limit().isShared()
                            ? keyspace.key(set.limiter(), "") + each.part()
                            : key(subject, each.part()));
        }
        for (StoredLimit each : carried) {
            keys.add(key(subject, each.turnPart()));
        }
        return keys;
    }

    private String key(String subject, String part) {
        return set.place() == UsagePlace.SUBJECT_SLOT
                ? keyspace.key(set.limiter(), subject) + part
                : keyspace.key(set.limiter(), "") + part + ":" + subject;
    }

    private static void refuseTwins(List<StoredLimit> limits) {
        Map<String, Limit> byPart = new HashMap<>();
        for (StoredLimit each : limits) {
            Limit twin = byPart.put(each.part(), each.limit());
            if (twin != null) {
                throw new IllegalArgumentException("Two limits have the same algorithm and period: " + twin + " and "
                        + each.limit() + ". Keep the smaller");
            }
        }
    }
}

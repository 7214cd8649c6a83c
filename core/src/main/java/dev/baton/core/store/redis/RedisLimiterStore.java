package dev.baton.core.store.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterators;
import com.google.common.hash.Hashing;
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
import dev.baton.limit.Cost;
import dev.baton.limit.Decision;
import dev.baton.limit.Limit;
import dev.baton.lua.Script;
import java.time.Duration;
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
import org.jspecify.annotations.Nullable;

/** A limiter's calls, to the scripts under {@code limit}. */
final class RedisLimiterStore implements LimiterStore {
    /** In place of a field in the line, for requests that do not wait. */
    private static final String NO_LINE = "";

    private static final int MORE_COMMANDS_OF_A_SLIDING_WINDOW = 6;
    private static final int COMMANDS_OF_A_SIMPLE_ENTRY = 3;

    private final CallPath path;
    private final Keyspace keyspace;
    private final AdminCommands admin;
    private final LimitSet set;
    private final List<StoredLimit> limits;
    private final List<StoredLimit> carried;
    private final LimiterKeys keys;
    private final LimiterReplies replies;

    /** What every call on these limits starts with. */
    private final List<String> args = new ArrayList<>();

    private final int slidingWindows;

    /** A request's share of a script's work, which bounds how many subjects go in one call. */
    private final int weight;

    private record SubjectRoute(String subject, Route route) {}

    /** Spares a busy subject the making and hashing of its keys. Threads may race on it, since it is immutable. */
    private @Nullable SubjectRoute lastRoute;

    RedisLimiterStore(CallPath path, Keyspace keyspace, AdminCommands admin, LimitSet set) {
        this.path = path;
        this.keyspace = keyspace;
        this.admin = admin;
        this.set = set;
        limits = set.limits().stream().map(StoredLimit::of).toList();
        carried = set.carried().stream().map(StoredLimit::of).toList();
        refuseTwins(limits);
        keys = new LimiterKeys(keyspace.startOfSubjects(set.limiter()), set, limits, carried);
        replies = new LimiterReplies(set);
        args.add(Integer.toString(limits.size()));
        limits.forEach(limit -> args.addAll(limit.args()));
        Collections.addAll(
                args, Integer.toString(LimiterReplies.codeOf(set.place())), Integer.toString(carried.size()));
        slidingWindows = (int) set.limits().stream()
                .filter(limit -> limit.algorithm() == Limit.Algorithm.SLIDING_WINDOW)
                .count();
        int commands = limits.size() + MORE_COMMANDS_OF_A_SLIDING_WINDOW * slidingWindows;
        weight = Math.max(1, commands / COMMANDS_OF_A_SIMPLE_ENTRY);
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
    public CompletableFuture<Answer<Decision>> acquire(String subject, long permits, Deadline deadline) {
        Route route = acquireRoute(subject);
        Call<Answer<Decision>> call = call(
                        route, request -> request.arg(permits), reply -> replies.decision(reply, Cost.of(permits)))
                .unreplicatedIf(outcome -> outcome != LimiterReplies.CHARGED)
                .weighing(weight + searches(permits), 0)
                .endingBy(deadline);
        // Subjects that draw on a shared limit cannot be decided apart from each other.
        return path.submit(
                set.place() == UsagePlace.SUBJECT_SLOT ? call.acrossObjects(Script.LIMIT_ACQUIRE_MANY) : call);
    }

    private Route acquireRoute(String subject) {
        SubjectRoute known = lastRoute;
        if (known == null || !known.subject.equals(subject)) {
            known = new SubjectRoute(subject, route(Script.LIMIT_ACQUIRE, Route.Effect.WITH_RECEIPT, keys.of(subject)));
            lastRoute = known;
        }
        return known.route;
    }

    @Override
    public CompletableFuture<Answer<Ruling>> request(String subject, Demand demand, Deadline deadline) {
        return path.submit(requestCall(
                        Script.LIMIT_REQUEST,
                        subject,
                        NO_LINE,
                        List.of(Waiting.notAtAll(demand)),
                        reply -> replies.ruling(reply, demand.cost()))
                .endingBy(deadline));
    }

    @Override
    public CompletableFuture<Ruling> requestWhenFull(String subject, Demand demand) {
        return path.submit(requestCall(
                Script.LIMIT_REQUEST_WHEN_FULL,
                subject,
                NO_LINE,
                List.of(Waiting.notAtAll(demand)),
                reply -> requireNonNull(replies.ruling(reply, demand.cost()).result())));
    }

    @Override
    public CompletableFuture<Answer<List<Ruling>>> waitInLine(
            String subject, String lineId, List<Waiting> waiters, Deadline deadline) {
        String layout = Hashing.crc32()
                .hashString(limits.stream().map(StoredLimit::part).collect(joining()), UTF_8)
                .toString();
        return path.sendAlone(requestCall(
                        Script.LIMIT_REQUEST,
                        subject,
                        layout + " " + lineId,
                        waiters,
                        reply -> replies.rulings(reply, waiters))
                .endingBy(deadline));
    }

    private <R> Call<R> requestCall(
            Script script, String subject, String field, List<Waiting> entries, Function<Reply, R> decode) {
        Route route = route(script, Route.Effect.WITH_RECEIPT, keys.of(subject))
                .alsoWith(keys.reservations(subject))
                .alsoWith(keys.line(subject));
        int work = 0;
        for (Waiting entry : entries) {
            for (Limit limit : set.limits()) {
                work += 1 + searches(entry.demand().cost().amountFor(limit));
            }
        }
        Consumer<Request> encode = request -> {
            for (Waiting entry : entries) {
                request.arg(entry.arrival()).arg(entry.waited()).arg(entry.patience());
                addAmounts(
                        request.arg(entry.demand().reservationLifetime()),
                        entry.demand().cost());
            }
        };
        return new Call<>(route, encode, decode)
                .headed(request -> {
                    addBoundaries(request);
                    request.arg(field);
                })
                .unreplicatedIf(outcome -> outcome != LimiterReplies.CHARGED)
                .weighing(work, 0);
    }

    @Override
    public CompletableFuture<Answer<Boolean>> settle(String subject, String record, Cost actual, Deadline deadline) {
        Route route = route(Script.LIMIT_SETTLE, Route.Effect.WITH_RECEIPT, keys.of(subject))
                .alsoWith(keys.reservations(subject));
        return path.submitAlone(call(route, request -> addAmounts(request.arg(record), actual), replies::settlement)
                .endingBy(deadline));
    }

    @Override
    public CompletableFuture<Answer<Decision>> peek(String subject, Deadline deadline) {
        Route route = route(Script.LIMIT_PEEK, Route.Effect.READ, keys.of(subject));
        return path.submit(call(route, request -> request.arg(0), reply -> replies.decision(reply, Cost.of(0)))
                .endingBy(deadline));
    }

    @Override
    public CompletableFuture<Boolean> block(String subject, Duration duration, Deadline deadline) {
        Route route =
                Route.of(Script.LIMIT_BLOCK, Route.Effect.WITH_RECEIPT, set.limiter(), List.of(keys.block(subject)));
        return path.submitAlone(new Call<>(route, request -> request.arg(duration), reply -> true).endingBy(deadline));
    }

    @Override
    public CompletableFuture<Boolean> reset(String subject, Deadline deadline) {
        Route route = Route.of(Script.LIMIT_RESET, Route.Effect.WITH_RECEIPT, set.limiter(), keys.toReset(subject));
        return path.submitAlone(new Call<>(route, request -> {}, reply -> true).endingBy(deadline));
    }

    CompletableFuture<Boolean> unblock(String subject) {
        Route route =
                Route.of(Script.LIMIT_RESET, Route.Effect.WITH_RECEIPT, set.limiter(), List.of(keys.block(subject)));
        return path.submitAlone(new Call<>(route, request -> {}, reply -> true));
    }

    /** Every limit of the set must be carried. */
    CompletableFuture<PlaceInspection> inspect(String subject) {
        Route route =
                route(Script.LIMIT_INSPECT, Route.Effect.READ, keys.of(subject)).alsoWith(keys.reservations(subject));
        return path.submitAlone(call(route, request -> {}, reply -> PlaceInspection.read(reply, set)));
    }

    @Override
    public CompletableFuture<?> publish(Duration lifetime, Duration sinceUse) {
        Route route = DefinitionFormat.route(
                keyspace,
                set.limiter(),
                Script.LIMIT_PUBLISH,
                DefinitionFormat.format(set.limits()),
                lifetime.toMillis(),
                sinceUse.toMillis());
        return path.sendAlone(new Call<>(route, request -> {}, reply -> true));
    }

    @Override
    public CompletableFuture<HandedOver> handOver(String subject, long turn, long keepMillis, Deadline deadline) {
        return path.submitAlone(call(
                        route(Script.LIMIT_HAND_OVER, Route.Effect.REPEATABLE, keys.of(subject)),
                        request -> request.arg(turn).arg(keepMillis),
                        reply -> new HandedOver(reply.number(), new Snapshot(reply.bytes())))
                .endingBy(deadline));
    }

    @Override
    public CompletableFuture<?> takeOver(String subject, HandedOver given, long keepMillis, Deadline deadline) {
        return path.submitAlone(call(
                        route(Script.LIMIT_TAKE_OVER, Route.Effect.REPEATABLE, keys.of(subject)),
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
                List.of(keys.key(subject, limits.get(0).part())));
        return path.submitAlone(call(route, request -> {}, reply -> new Snapshot(reply.bytes())));
    }

    @Override
    public CompletableFuture<?> absorb(String subject, Snapshot usage) {
        String part = limits.get(0).part();
        List<String> both = List.of(keys.key(subject, part), keys.key(subject, ":#added" + part));
        Route route = route(Script.LIMIT_ABSORB, Route.Effect.REPEATABLE, both);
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

    private Route route(Script script, Route.Effect effect, List<String> itsKeys) {
        return new Route(script, effect, set.limiter(), itsKeys, args);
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

    private void addAmounts(Request request, Cost cost) {
        set.limits().forEach(limit -> request.arg(cost.amountFor(limit)));
    }

    /** Returns the steps in which sliding windows that deny so many permits search for when they come back. */
    private int searches(long permits) {
        return slidingWindows * (Long.SIZE - Long.numberOfLeadingZeros(permits / 2));
    }

    private static void refuseTwins(List<StoredLimit> limits) {
        Map<String, Limit> byPart = new HashMap<>();
        for (StoredLimit each : limits) {
            Limit twin = byPart.put(each.part(), each.limit());
            if (twin != null) {
                throw new IllegalArgumentException("Two limits have the same algorithm and period: " + twin + " and "
                        + each.limit() + ". Keep the smaller, or give one a unit with counting(..)");
            }
        }
    }
}

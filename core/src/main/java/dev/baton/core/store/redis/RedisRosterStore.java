package dev.baton.core.store.redis;

import dev.baton.ConfigurationException;
import dev.baton.core.call.Call;
import dev.baton.core.call.CallPath;
import dev.baton.core.call.Reply;
import dev.baton.core.call.Request;
import dev.baton.core.call.Route;
import dev.baton.core.store.ObjectName;
import dev.baton.core.store.RosterStore;
import dev.baton.lock.LeaseOptions;
import dev.baton.lua.Script;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;

/** The calls of groups and partitions, to the scripts that include {@code fleet/include/roster}. */
record RedisRosterStore(CallPath path, Keyspace keys, String process) implements RosterStore {
    // The scripts' outcomes. With any other, the roster does not have the seat.
    private static final long ACCEPTED = 0;
    private static final long OTHER_COUNT = 2;
    private static final long ROSTER_FULL = 3;

    private static final long UNCHANGED = -1;
    private static final long NO_VERSION = -1;

    @Override
    public CompletableFuture<Optional<Renewed>> renew(Seat seat, Revision revision, Optional<Census> known) {
        return path.sendAlone(renewing(
                seat,
                route(Script.FLEET_RENEW, Route.Effect.RENEWAL, seat.spec()),
                request -> request.arg(revision.request())
                        .arg(revision.stamp())
                        .arg(known.map(Census::version).orElse(NO_VERSION)),
                reply -> reply.number() == ACCEPTED
                        ? Optional.of(new Renewed(readValidity(reply), reply.flag(), readCensus(reply)))
                        : Optional.empty()));
    }

    @Override
    public CompletableFuture<Optional<Changed>> change(Seat seat, Change change) {
        String action = switch (change.action()) {
            case JOIN -> "join";
            case UPDATE -> "update";
            case RESTORE -> "restore";
        };
        Route.Effect effect = change.action() == Action.RESTORE ? Route.Effect.RENEWAL : Route.Effect.REPEATABLE;
        Call<Optional<Changed>> call = renewing(
                seat,
                seatRoute(Script.FLEET_CHANGE, effect, seat),
                request -> request.arg(change.request())
                        .arg(change.base().stamp())
                        .arg(action)
                        .arg(seat.spec().partitions())
                        .arg(RosterFormat.holdings(change.tokens()))
                        .arg(change.wanted())
                        .arg(change.epoch())
                        .arg(micros(change.base().joined()))
                        .arg(RosterFormat.label(seat.memberId(), process, seat.metadata())),
                reply -> readChange(seat.spec(), change, reply));
        return path.sendAlone(change.wanted() > 0 ? call.waitingOutStartup() : call);
    }

    @Override
    public CompletableFuture<Boolean> leave(Seat seat) {
        return path.sendAlone(new Call<>(
                seatRoute(Script.FLEET_LEAVE, Route.Effect.RELEASE, seat),
                request -> request.arg(seat.id()),
                reply -> true));
    }

    @Override
    public CompletableFuture<Listing> list(Spec roster) {
        return path.submitAlone(listing(roster, Optional.empty()));
    }

    @Override
    public CompletableFuture<Listing> inspect(ObjectName roster) {
        Route route = Route.of(Script.FLEET_MEMBERS, Route.Effect.READ, roster, List.of(keys.key(roster)));
        return path.submitAlone(new Call<>(
                route,
                request -> request.arg(NO_VERSION),
                reply -> new Listing(
                        reply.number(),
                        (int) reply.number(),
                        reply.list(reply.number(), RedisRosterStore::readEntry))));
    }

    @Override
    public CompletableFuture<Listing> listForObserver(Spec roster, Optional<Listing> known) {
        return path.sendAlone(listing(roster, known));
    }

    /** Returns a call that starts with the seat's id and term, and waits for replicas as a lease's renewal does. */
    private static <R> Call<R> renewing(Seat seat, Route route, Consumer<Request> encode, Function<Reply, R> decode) {
        LeaseOptions options = seat.spec().options();
        return new Call<>(route, request -> encode.accept(request.arg(seat.id()).arg(options.term())), decode)
                .replicated(options.replicas(), options.replicaTimeout())
                .unreplicatedIf(outcome -> outcome != ACCEPTED)
                .needingHistory();
    }

    private static Optional<Changed> readChange(Spec roster, Change change, Reply reply) {
        long outcome = reply.number();
        if (outcome == OTHER_COUNT) {
            throw otherCount(roster, reply.number());
        } else if (outcome == ROSTER_FULL) {
            throw new ConfigurationException("Joining " + roster + " did not happen: 500 members is the limit");
        } else if (outcome != ACCEPTED) {
            return Optional.empty();
        }
        long validUntil = readValidity(reply);
        boolean paused = reply.flag();
        Revision revision = new Revision(change.request(), reply.number(), reply.time());
        Map<Integer, Long> tokens = RosterFormat.tokens(reply.text());
        return Optional.of(new Changed(new Renewed(validUntil, paused, readCensus(reply)), revision, tokens));
    }

    private static long readValidity(Reply reply) {
        return reply.clock().notBefore(reply.number());
    }

    private static Optional<Census> readCensus(Reply reply) {
        long version = reply.number();
        long epoch = reply.number();
        long members = reply.number();
        SortedMap<String, Integer> counts = new TreeMap<>();
        for (long i = 0; i < members; i++) {
            counts.put(reply.text(), (int) reply.number());
        }
        return members == UNCHANGED ? Optional.empty() : Optional.of(new Census(version, epoch, counts));
    }

    private Call<Listing> listing(Spec roster, Optional<Listing> known) {
        return new Call<>(
                route(Script.FLEET_MEMBERS, Route.Effect.READ, roster),
                request -> request.arg(known.map(Listing::version).orElse(NO_VERSION)),
                reply -> {
                    long version = reply.number();
                    long partitions = reply.number();
                    long members = reply.number();
                    if (members == UNCHANGED) {
                        return known.orElseThrow();
                    } else if (members > 0 && partitions != roster.partitions()) {
                        throw otherCount(roster, partitions);
                    }
                    return new Listing(version, (int) partitions, reply.list(members, RedisRosterStore::readEntry));
                });
    }

    private static Entry readEntry(Reply reply) {
        Instant joined = reply.time();
        Map<Integer, Long> tokens = RosterFormat.tokens(reply.text());
        return new Entry(RosterFormat.member(reply.bytes(), joined), tokens);
    }

    private static ConfigurationException otherCount(Spec roster, long theirs) {
        return new ConfigurationException("The live members of " + roster + " have " + theirs
                + " partitions, and this handle has " + roster.partitions()
                + ". To change the number, stop them all first, or use another name");
    }

    private static long micros(Instant time) {
        return ChronoUnit.MICROS.between(Instant.EPOCH, time);
    }

    private Route route(Script script, Route.Effect effect, Spec roster) {
        return Route.of(script, effect, roster.object(), List.of(keys.key(roster.object())));
    }

    private Route seatRoute(Script script, Route.Effect effect, Seat seat) {
        Route route = route(script, effect, seat.spec());
        return route.alsoWith(keys.receipt(route.keys().get(0), seat.id()));
    }
}

package dev.baton.core.lock;

import dev.baton.core.call.Call;
import dev.baton.core.call.Keyspace;
import dev.baton.core.call.Reply;
import dev.baton.core.call.Request;
import dev.baton.core.call.Route;
import dev.baton.lock.LeaseOptions;
import dev.baton.lua.Script;
import java.util.List;
import java.util.OptionalLong;

/**
 * One request for a lock, as the server knows it, and the calls that can be made about it. Its id names its place in
 * line and then its grant.
 *
 * @param key the lock's first key
 * @param weight how much of the lock's capacity it takes, which is all of it for a mutex
 */
record Ticket(String name, String key, String id, long weight, long capacity, LeaseOptions options) {
    /** The cases of {@link Standing}, in the order that the scripts number them. */
    enum Kind {
        GONE,
        GRANTED,
        HANDED,
        WAITING,
        REFUSED
    }

    /**
     * Where a request stands.
     *
     * @param time on the server's clock: a grant's expiry, or when a waiter's poll may find a holder expired
     * @param anchor a reply that relates the server's clock to the client's
     */
    record Standing(Kind kind, long token, long time, Reply anchor) {
        private static final List<Kind> KINDS = List.of(Kind.values());

        static Standing read(Reply reply) {
            return new Standing(KINDS.get((int) reply.number()), reply.number(), reply.number(), reply);
        }
    }

    Call<Standing> acquire(boolean waits) {
        return new Call<>(route(Script.LOCK_ACQUIRE, Route.Effect.REPEATABLE, key, line(), receipt())) {
            @Override
            protected void encode(Request request) {
                request.arg(id).arg(weight).arg(capacity).arg(options.term()).arg(waits ? 1 : 0);
            }

            @Override
            protected Standing decode(Reply reply) {
                return Standing.read(reply);
            }
        };
    }

    /** Its answer is the time on the client's clock until which the lease is now valid, or nothing if it is lost. */
    Call<OptionalLong> renew() {
        return new Call<>(route(Script.LOCK_RENEW, Route.Effect.UPKEEP, key)) {
            @Override
            protected void encode(Request request) {
                request.arg(id).arg(options.term());
            }

            @Override
            protected OptionalLong decode(Reply reply) {
                long expiry = reply.number();
                return expiry == 0 ? OptionalLong.empty() : OptionalLong.of(reply.notBefore(expiry));
            }
        };
    }

    /** Its answer is whether the request held the lock. */
    Call<Boolean> release() {
        return new Call<>(route(Script.LOCK_RELEASE, Route.Effect.UPKEEP, key, line(), receipt())) {
            @Override
            protected void encode(Request request) {
                request.arg(id).arg(weight).arg(capacity);
            }

            @Override
            protected Boolean decode(Reply reply) {
                return reply.number() == 1;
            }
        };
    }

    /** Asks about requests for one lock. */
    static Call<List<Standing>> poll(String client, List<Ticket> tickets) {
        Ticket first = tickets.get(0);
        return new Call<>(first.route(Script.LOCK_POLL, Route.Effect.READ, first.key, first.line())) {
            @Override
            protected void encode(Request request) {
                request.arg(client);
                tickets.forEach(ticket -> request.arg(ticket.id + " " + ticket.weight + " " + ticket.capacity));
            }

            @Override
            protected List<Standing> decode(Reply reply) {
                return tickets.stream().map(ticket -> Standing.read(reply)).toList();
            }

            @Override
            protected int entries() {
                return tickets.size();
            }
        };
    }

    private String line() {
        return key + ":line";
    }

    private String receipt() {
        return Keyspace.receipt(key, id);
    }

    private Route route(Script script, Route.Effect effect, String... keys) {
        return new Route(script, effect, "lock", name, List.of(keys), List.of());
    }
}

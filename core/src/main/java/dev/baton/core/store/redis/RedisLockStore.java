package dev.baton.core.store.redis;

import com.google.common.collect.Comparators;
import dev.baton.core.call.Call;
import dev.baton.core.call.CallPath;
import dev.baton.core.call.Reply;
import dev.baton.core.call.Request;
import dev.baton.core.call.Route;
import dev.baton.core.common.Abilities;
import dev.baton.core.store.Grant;
import dev.baton.core.store.LockSpec;
import dev.baton.core.store.LockStore;
import dev.baton.core.store.ObjectName;
import dev.baton.core.store.PreparedCall;
import dev.baton.core.store.StoredHolder;
import dev.baton.core.store.Ticket;
import dev.baton.core.store.TicketStatus;
import dev.baton.lock.LeaseOptions;
import dev.baton.lua.Script;
import dev.baton.spi.Backend;
import dev.baton.spi.ReplicaWaiter;
import dev.baton.spi.internal.SimulatedTime;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The calls of locks, semaphores and elections, to the scripts under {@code lock}.
 *
 * @param processSuffix this client's process, as {@link TicketIds} adds it to an id
 */
record RedisLockStore(CallPath path, Keyspace keys, Backend backend, String clientId, String processSuffix)
        implements LockStore {
    /** The part of the key that has a lock's waiters. */
    static final String LINE = ":line";

    /** By the scripts' codes. */
    private static final List<TicketStatus.Kind> STATUSES = List.of(
            TicketStatus.Kind.GONE,
            TicketStatus.Kind.GRANTED,
            TicketStatus.Kind.HANDED,
            TicketStatus.Kind.WAITING,
            TicketStatus.Kind.REFUSED,
            TicketStatus.Kind.PAUSED);

    /** In place of a transfer's token: the old ticket held nothing. */
    private static final long NO_TOKEN = 0;

    @Override
    public void requireWaitingForReplicas() {
        Abilities.require(backend, ReplicaWaiter.class, "Waiting for replicas");
    }

    @Override
    public Ticket newTicket(LockSpec lock, String id) {
        return new Ticket(lock, lock.hasOwnLabel() ? id + processSuffix : id);
    }

    @Override
    public PreparedCall<TicketStatus> acquire(Ticket ticket, boolean joinsLine, Supplier<List<Ticket>> givenUp) {
        Duration term =
                Comparators.max(ticket.spec().term(), ticket.spec().options().minimumHold());
        Consumer<Request> encode = request -> {
            request.arg(text(ticket)).arg(term).arg(joinsLine ? 1 : 0);
            givenUp.get().forEach(other -> request.arg(text(other)));
        };
        Call<TicketStatus> call = replicated(
                        ticket,
                        ticketRoute(Script.LOCK_ACQUIRE, Route.Effect.REPEATABLE, ticket),
                        encode,
                        RedisLockStore::readStatus)
                .acrossObjects(Script.LOCK_ACQUIRE_MANY)
                .waitingOutStartup()
                .unreplicatedIf(code -> STATUSES.get((int) code) != TicketStatus.Kind.GRANTED);
        return new UnsentCall<>(call, path::sendAlone);
    }

    @Override
    public CompletableFuture<List<TicketStatus>> poll(List<Ticket> tickets) {
        ObjectName lock = tickets.get(0).lock();
        String key = keys.key(lock);
        Route route = Route.of(Script.LOCK_POLL, Route.Effect.READ, lock, List.of(key, line(key), key + ":suspect"));
        Consumer<Request> encode = request -> {
            request.arg(clientId);
            tickets.forEach(ticket -> request.arg(text(ticket)));
        };
        return path.sendAlone(new Call<List<TicketStatus>>(
                        route, encode, reply -> reply.list(tickets.size(), RedisLockStore::readStatus))
                .weighing(tickets.size(), 0)
                .needingHistory());
    }

    @Override
    public CompletableFuture<Renewal> renew(Ticket ticket, Duration term) {
        Route route =
                Route.of(Script.LOCK_RENEW, Route.Effect.RENEWAL, ticket.lock(), List.of(keys.key(ticket.lock())));
        Consumer<Request> encode = request ->
                request.arg(ticket.id()).arg(term).arg(ticket.spec().options().minimumHold());
        Call<Renewal> call = renewal(ticket, route, encode);
        // A test that moves the clock relies on a timer's renewal being done before the clock moves on, so none
        // gathers.
        return path.sendAlone(backend instanceof SimulatedTime ? call : call.acrossObjects(Script.LOCK_RENEW_MANY));
    }

    @Override
    public CompletableFuture<Renewal> restore(Ticket ticket, long token, Duration term, Duration age) {
        Duration holdLeft = Comparators.max(
                Duration.ZERO, ticket.spec().options().minimumHold().minus(age));
        Route route = ticketRoute(Script.LOCK_RESTORE, Route.Effect.RENEWAL, ticket);
        return path.sendAlone(renewal(
                ticket,
                route,
                request -> request.arg(text(ticket))
                        .arg(token)
                        .arg(term)
                        .arg(holdLeft)
                        .arg(age)));
    }

    @Override
    public PreparedCall<Boolean> release(Ticket ticket, Duration termForNext) {
        return release(ticket, ticket.spec().options().minimumHold(), termForNext);
    }

    private PreparedCall<Boolean> release(Ticket ticket, Duration minimumHold, Duration termForNext) {
        Call<Boolean> call = new Call<>(
                ticketRoute(Script.LOCK_RELEASE, Route.Effect.RELEASE, ticket),
                request -> request.arg(text(ticket)).arg(minimumHold).arg(termForNext),
                Reply::flag);
        return new UnsentCall<>(call.acrossObjects(Script.LOCK_RELEASE_MANY).needingHistory(), path::sendAlone);
    }

    @Override
    public PreparedCall<Boolean> withdraw(Ticket ticket) {
        return release(ticket, Duration.ZERO, Duration.ZERO);
    }

    @Override
    public CompletableFuture<Optional<Grant>> transfer(Ticket ticket, String oldId, boolean waitsOutPause) {
        Duration least = ticket.spec().options().renews() ? ticket.spec().term() : Duration.ZERO;
        Call<Optional<Grant>> call = replicated(
                ticket,
                ticketRoute(Script.LOCK_TRANSFER, Route.Effect.REPEATABLE, ticket),
                request -> request.arg(text(ticket)).arg(oldId).arg(least),
                RedisLockStore::readTransfer);
        return path.sendAlone(waitsOutPause ? call.waitingOutPause() : call.needingHistory());
    }

    @Override
    public CompletableFuture<OptionalLong> forceRelease(LockSpec lock) {
        Call<OptionalLong> call = new Call<>(
                lockRoute(Script.LOCK_FORCE_RELEASE, Route.Effect.WITH_RECEIPT, lock, List.of()),
                request -> request.arg(clientId),
                reply -> reply.flag() ? OptionalLong.of(reply.number()) : OptionalLong.empty());
        return path.submitAlone(call.needingHistory());
    }

    @Override
    public CompletableFuture<Boolean> revoke(LockSpec lock, StoredHolder holder) {
        Call<Boolean> call = new Call<>(
                lockRoute(Script.LOCK_REVOKE, Route.Effect.WITH_RECEIPT, lock, List.of()),
                request -> request.arg(clientId).arg(holder.field()).arg(holder.fencingToken()),
                Reply::flag);
        return path.submitAlone(call.needingHistory());
    }

    @Override
    public CompletableFuture<HolderPage> holders(LockSpec lock, Optional<String> cursor, int mostWaiters) {
        return path.submit(inspect(lock, cursor, mostWaiters));
    }

    @Override
    public CompletableFuture<HolderPage> holdersForWait(LockSpec lock, Optional<String> cursor) {
        return path.sendAlone(inspect(lock, cursor, 0));
    }

    @Override
    public String export(List<Ticket> tickets) {
        return ExportFormat.format(tickets);
    }

    @Override
    public List<Ticket> readExport(String text, String label) {
        return ExportFormat.parse(text, label);
    }

    private static TicketStatus readStatus(Reply reply) {
        return new TicketStatus(STATUSES.get((int) reply.number()), reply.number(), reply.number(), reply.clock());
    }

    /** The reply is the new expiry. It is zero if the lease has ended, and negative if it was revoked. */
    private static Call<Renewal> renewal(Ticket ticket, Route route, Consumer<Request> encode) {
        Function<Reply, Renewal> decode = reply -> {
            long expiry = reply.number();
            return new Renewal(
                    expiry > 0 ? OptionalLong.of(reply.clock().notBefore(expiry)) : OptionalLong.empty(), expiry < 0);
        };
        return replicated(ticket, route, encode, decode).unreplicatedIf(expiry -> expiry <= 0);
    }

    private static Optional<Grant> readTransfer(Reply reply) {
        long token = reply.number();
        long validUntil = reply.clock().notBefore(reply.number());
        long since = reply.clock().notBefore(reply.number());
        return token == NO_TOKEN
                ? Optional.empty()
                : Optional.of(new Grant(token, since, validUntil, Grant.Source.TRANSFER));
    }

    private Call<HolderPage> inspect(LockSpec lock, Optional<String> cursor, int mostWaiters) {
        List<String> args = List.of(cursor.orElse(KeyScan.START_AND_END), Integer.toString(mostWaiters));
        return new Call<>(
                lockRoute(Script.LOCK_INSPECT, Route.Effect.READ, lock, args),
                request -> {},
                reply -> reply.header(HolderPage.class, page -> LockInspectionFormat.readPage(lock, page)));
    }

    /** Returns a call that waits for as many replicas as the lease's options ask for. */
    private static <R> Call<R> replicated(
            Ticket ticket, Route route, Consumer<Request> encode, Function<Reply, R> decode) {
        LeaseOptions options = ticket.spec().options();
        return new Call<>(route, encode, decode).replicated(options.replicas(), options.replicaTimeout());
    }

    private Route lockRoute(Script script, Route.Effect effect, LockSpec lock, List<String> args) {
        String key = keys.key(lock.object());
        return new Route(script, effect, lock.object(), List.of(key, line(key)), args);
    }

    private Route ticketRoute(Script script, Route.Effect effect, Ticket ticket) {
        String key = keys.key(ticket.lock());
        return Route.of(script, effect, ticket.lock(), List.of(key, line(key), keys.receipt(key, ticket.id())));
    }

    private static String line(String lockKey) {
        return lockKey + LINE;
    }

    private static String text(Ticket ticket) {
        LockSpec spec = ticket.spec();
        return ticket.id() + " " + spec.weight() + " " + spec.capacity() + " " + spec.label();
    }
}

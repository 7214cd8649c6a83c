package dev.baton.core.lock;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.baton.core.call.Call;
import dev.baton.core.call.CallPath;
import dev.baton.core.call.Handover;
import dev.baton.core.call.Rooms;
import dev.baton.internal.Checks;
import dev.baton.lock.DistributedLock;
import dev.baton.lock.LeaseOptions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What one client has to do with locks: the leases it holds, the waiters it has in line, and what it must give up. */
public final class Locks {
    static final long RETRY_PAUSE = SECONDS.toNanos(1);
    private static final int MOST_POLLED = 250;

    final CallPath path;
    final Set<HeldLease> held = ConcurrentHashMap.newKeySet();

    /** The attempts that a hint may name, by id. */
    final Map<String, Acquisition.Attempt> expected = new ConcurrentHashMap<>();

    final Rooms<Acquisition.Attempt> waiting;
    final Map<LockView.Owner, LockView.Hold> holds = new ConcurrentHashMap<>();

    public Locks(CallPath path) {
        this.path = path;
        waiting = new Rooms<>(path, this::poll);
        path.hints().on("grant", this::granted);
    }

    public DistributedLock lock(String name, LeaseOptions options) {
        return new Mutex(this, Checks.name("lock name", name), requireNonNull(options, "options"));
    }

    /** Ends every lease, and then releases it. */
    public void close() {
        held.forEach(HeldLease::lose);
    }

    /** Has the server forget a ticket, in the background. */
    void withdraw(Ticket ticket) {
        release(ticket, ticket.release());
    }

    /** Sends a release. If it fails, more follow until the grant must have run out by itself. */
    void release(Ticket ticket, Call<Boolean> call) {
        release(
                ticket,
                call,
                path.timers().now()
                        + ticket.options().term().plus(path.callTimeout()).toNanos());
    }

    private void release(Ticket ticket, Call<Boolean> call, long pointless) {
        Handover.when(call, released -> {}, failure -> {
            if (path.timers().now() < pointless) {
                path.timers().after(RETRY_PAUSE / 4, () -> release(ticket, ticket.release(), pointless));
            }
        });
        path.send(call);
    }

    private void granted(String message) {
        List<String> words = Splitter.on(' ').splitToList(message);
        Acquisition.Attempt attempt = expected.get(words.get(0));
        if (attempt != null) {
            attempt.handed(Long.parseLong(words.get(1)), Long.parseLong(words.get(2)));
        }
    }

    private void poll(String key) {
        List<Acquisition.Attempt> attempts = waiting.first(key, MOST_POLLED, any -> true);
        if (attempts.isEmpty()) {
            return;
        }
        Call<List<Ticket.Standing>> poll = Ticket.poll(path.clientId(), Lists.transform(attempts, each -> each.ticket));
        Handover.when(
                poll,
                standings -> {
                    for (int i = 0; i < attempts.size(); i++) {
                        attempts.get(i).stands(standings.get(i));
                    }
                },
                failure -> {});
        path.send(poll);
    }
}

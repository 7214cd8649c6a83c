package dev.baton.core.queue;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import dev.baton.Registration;
import dev.baton.core.async.Futures;
import dev.baton.core.common.Lifecycle;
import dev.baton.core.store.ObjectName;
import dev.baton.core.store.ScheduleStore.Declarer;
import dev.baton.internal.Checks;
import dev.baton.queue.Schedule;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * A client's recurring messages. What the client does to one name takes effect in the order in which it was asked for: a
 * replacement or a removal waits for the last calls of the registrations that it closes.
 */
final class Recurrences {
    private final Lifecycle lifecycle;
    private final ListMultimap<Name, Recurrence> open = LinkedListMultimap.create();
    private long declared;
    private boolean closing;

    private record Name(ObjectName queue, String schedule) {}

    Recurrences(Lifecycle lifecycle) {
        this.lifecycle = lifecycle;
    }

    Registration declare(QueueOperations<?> operations, Definition definition) {
        lifecycle.requireOpen(operations.queue());
        long wallSeconds =
                MICROSECONDS.toSeconds(operations.timing().environment().wallMicros());
        definition.requireFixedTicks(SECONDS.toMillis(wallSeconds));
        Schedule schedule = definition.schedule();
        var description = schedule.description().map(text -> Checks.name("description", text));
        boolean skips = schedule.skipsMissedTicks();
        String fingerprint = definition.fingerprint();

        Name name = new Name(operations.queue().name(), definition.name());
        List<Recurrence> replaced;
        Recurrence recurrence;
        synchronized (this) {
            if (closing) {
                throw Lifecycle.closed("Declaring a schedule on " + operations.queue());
            }
            replaced = open.get(name).stream()
                    .filter(other -> !other.declarer.fingerprint().equals(fingerprint))
                    .toList();
            Declarer declarer =
                    new Declarer(definition.name(), fingerprint, ++declared, !replaced.isEmpty(), description, skips);
            recurrence = new Recurrence(operations, lifecycle, definition, declarer);
            open.put(name, recurrence);
        }
        Futures.when(recurrence.ended, () -> forget(name, recurrence));
        recurrence.startAfter(close(replaced));
        return recurrence;
    }

    /** Closes this client's registrations of a schedule, and then removes it from the server. */
    CompletableFuture<Boolean> remove(OpenQueue queue, String schedule) {
        List<Recurrence> own;
        synchronized (this) {
            own = List.copyOf(open.get(new Name(queue.name(), schedule)));
        }
        return Futures.then(
                close(own).copy(), closed -> queue.store().schedules().remove(schedule));
    }

    synchronized boolean isEmpty() {
        return open.isEmpty();
    }

    /** Closes every registration, and refuses new ones. */
    void closeAll() {
        List<Recurrence> all;
        synchronized (this) {
            closing = true;
            all = List.copyOf(open.values());
        }
        all.forEach(Recurrence::close);
    }

    private synchronized void forget(Name name, Recurrence recurrence) {
        open.remove(name, recurrence);
    }

    private static CompletableFuture<List<Boolean>> close(List<Recurrence> some) {
        some.forEach(Recurrence::close);
        return Futures.all(some.stream().map(recurrence -> recurrence.ended).toList());
    }
}

package dev.baton.tck.lock;

import static dev.baton.tck.call.Calls.outcomes;

import dev.baton.Baton;
import dev.baton.lock.DistributedLock;
import dev.baton.lock.LeaseOptions;
import dev.baton.tck.stage.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** The kinds of lease, for the rules that hold for all of them. Each kind uses a lock of its own name. */
public enum Kind {
    LOCK,
    WRITER,
    READER,
    PERMITS,
    MULTI;

    /** Returns the kinds in turn. */
    public static Kind at(int turn) {
        return values()[turn % values().length];
    }

    /** Checks every kind: side by side, unless they would move one clock under each other. */
    static void each(Stage stage, Consumer<Kind> check) {
        List<Future<Boolean>> checks = new ArrayList<>();
        for (Kind kind : values()) {
            checks.add(stage.background(() -> {
                try {
                    check.accept(kind);
                    return true;
                } catch (RuntimeException | AssertionError e) {
                    throw new AssertionError("For a lease of kind " + kind + ": " + e, e);
                }
            }));
            if (stage.simulated()) {
                outcomes(checks);
            }
        }
        outcomes(checks);
    }

    DistributedLock of(Baton client) {
        return of(client, LeaseOptions.defaults());
    }

    DistributedLock of(Baton client, LeaseOptions options) {
        return of(client, name(), options);
    }

    /** Returns a lock that grants this kind of lease. */
    public DistributedLock of(Baton client, String name, LeaseOptions options) {
        return switch (this) {
            case LOCK -> client.lock(name, options);
            case WRITER -> client.readWriteLock(name, options).writeLock();
            case READER -> client.readWriteLock(name, options).readLock();
            case PERMITS -> client.semaphore(name, 3, options).withPermits(2);
            case MULTI -> client.multiLock(List.of(name + "+", name), options);
        };
    }

    DistributedLock rival(Baton client) {
        return rival(client, name());
    }

    /** Returns a lock whose leases exclude this kind, and each other. */
    public DistributedLock rival(Baton client, String name) {
        return (this == READER ? WRITER : this).of(client, name, LeaseOptions.defaults());
    }
}

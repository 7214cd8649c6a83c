package dev.baton.lock;

import dev.baton.Registration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Elects one leader at a time among candidates, in the order that they stand. */
public interface LeaderElection {
    /** Returns this election's name. */
    String name();

    /**
     * Stands until the candidacy is closed. It does not block, rides out outages, and stands again after each term.
     *
     * @param candidate what others see as the leader's {@linkplain LockStatus.Holder#label label}
     */
    Candidacy stand(String candidate, Listener listener);

    /** Returns the leader. */
    Optional<LockStatus.Holder> leader();

    /** Returns the leader, and the candidates that stand behind it. */
    LockStatus inspect();

    /**
     * Tells {@code observer} who leads now, and then within about a second of a change, on the executor and in order.
     * It looks once a second, so it may miss a shorter term. A candidate's {@link Listener} is told of each of its own.
     */
    Registration observe(Consumer<Optional<LockStatus.Holder>> observer);

    /**
     * Ends the leader's term, as {@link DistributedLock#forceRelease} ends a lease, and returns whether there was one.
     * The leader is told, and stands again behind the others.
     */
    boolean forceRelease();

    /**
     * As {@link #forceRelease}, for the term of a leader that {@link #leader} or {@link #inspect} has shown. It returns
     * false and changes nothing if that term is over.
     *
     * @throws IllegalArgumentException if the leader is not one of this election
     */
    boolean revoke(LockStatus.Holder leader);

    /** Returns the asynchronous form. */
    Async async();

    /** Is told of a candidate's terms, on the executor and in order. So a method that blocks delays the next. */
    interface Listener {
        /**
         * The candidate leads. The term is a fencing token. If this throws, the candidate steps down: {@link #onRevoked}
         * follows, and it stands again a second later.
         */
        void onElected(long term);

        /**
         * The term has ended, and {@link Candidacy#isLeader} has turned false already. Stop the leader's work before
         * returning: the next is elected only then, or after 10 seconds, unless the term has run out on the server.
         */
        void onRevoked(long term);
    }

    /** One candidate's standing. Closing it ends its term as {@link #resign} does, and it does not stand again. */
    interface Candidacy extends Registration {
        /** Returns whether it leads, with no I/O. It turns false before another is elected. */
        boolean isLeader();

        /** Returns the term while it leads. */
        OptionalLong term();

        /**
         * Ends its term if it leads, and stands again behind the others once {@link Listener#onRevoked} has returned.
         * It does not block.
         */
        void resign();
    }

    /** The operations of a {@link LeaderElection}, without blocking. */
    interface Async {
        /** As {@link LeaderElection#leader}. */
        CompletableFuture<Optional<LockStatus.Holder>> leader();

        /** As {@link LeaderElection#inspect}. */
        CompletableFuture<LockStatus> inspect();

        /** As {@link LeaderElection#forceRelease}. */
        CompletableFuture<Boolean> forceRelease();

        /** As {@link LeaderElection#revoke}. */
        CompletableFuture<Boolean> revoke(LockStatus.Holder leader);
    }
}

package dev.baton;

import dev.baton.counter.BulkDeduplicator;
import dev.baton.counter.Deduplicator;
import dev.baton.counter.DistributedCounter;
import dev.baton.counter.Inventory;
import dev.baton.counter.Ledger;
import dev.baton.fleet.ComputeOnce;
import dev.baton.fleet.Group;
import dev.baton.fleet.Partitions;
import dev.baton.internal.BuilderFactory;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import dev.baton.limit.Reservation;
import dev.baton.lock.DistributedLatch;
import dev.baton.lock.DistributedLock;
import dev.baton.lock.DistributedReadWriteLock;
import dev.baton.lock.DistributedSemaphore;
import dev.baton.lock.LeaderElection;
import dev.baton.lock.Lease;
import dev.baton.lock.LeaseOptions;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.WorkQueue;
import dev.baton.script.Scripts;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;

/**
 * A client of one Redis or Valkey deployment, and the source of its locks, limiters, counters and queues.
 *
 * <p>Open one for the life of the application. It is thread-safe, and so are its handles, which are cheap and hold no
 * server state: getting one does no I/O. Handles with the same key prefix and name are the same object, in any process
 * and through any backend. A name is any text of 1 byte to 1 KiB, and each family has names of its own.
 *
 * <p>A call that fails throws {@link UnavailableException} if it did not happen, and {@link OutcomeUnknownException}
 * if it may have. A bad argument throws {@link IllegalArgumentException} before any I/O, from the asynchronous forms
 * too. A call that does not wait for others ends within the call timeout, ignores interrupts, and keeps the interrupt
 * flag.
 *
 * <p>The futures of the asynchronous forms complete on the {@linkplain Builder#executor executor}. Cancelling one, or
 * timing it out, withdraws a call that has not been sent, and gives back a lease or message that then arrives. Calls
 * that overlap in time may take effect in either order.
 *
 * <p>Applications do not implement this interface or those of its handles, which gain methods in later releases.
 */
public interface Baton extends AutoCloseable {

    /**
     * Connects with the default settings.
     *
     * @see Builder#uri
     * @see Builder#connect
     */
    static Baton connect(String uri) {
        return builder().uri(uri).connect();
    }

    /**
     * Returns a builder that finds its backend through {@link ServiceLoader}.
     *
     * @throws ConfigurationException if only the API is present
     */
    static Builder builder() {
        return ServiceLoader.load(BuilderFactory.class, Baton.class.getClassLoader())
                .findFirst()
                .orElseThrow(() -> new ConfigurationException("No Baton backend was found. Add one dependency:"
                        + " dev.baton:baton-backend-jedis, -lettuce, -redisson or -embedded"))
                .builder();
    }

    /** Returns the lock of this name, with {@linkplain LeaseOptions#defaults() leases that renew themselves}. */
    default DistributedLock lock(String name) {
        return lock(name, LeaseOptions.defaults());
    }

    /** Returns the lock of this name. Handles with different options still exclude each other. */
    DistributedLock lock(String name, LeaseOptions options);

    /** Returns a lock on all of these names, with the default options. */
    default DistributedLock multiLock(Collection<String> names) {
        return multiLock(names, LeaseOptions.defaults());
    }

    /**
     * Returns a lock that takes the {@linkplain #lock(String) locks} of 1 to 250 names, all or none. It takes them one
     * by one in their natural order, so multi-locks cannot deadlock each other. Losing one name loses the whole lease.
     */
    DistributedLock multiLock(Collection<String> names, LeaseOptions options);

    /** Returns the read-write lock of this name, with the default options. */
    default DistributedReadWriteLock readWriteLock(String name) {
        return readWriteLock(name, LeaseOptions.defaults());
    }

    /** Returns the read-write lock of this name. */
    DistributedReadWriteLock readWriteLock(String name, LeaseOptions options);

    /** Returns the semaphore of this name, with the default options. */
    default DistributedSemaphore semaphore(String name, int capacity) {
        return semaphore(name, capacity, LeaseOptions.defaults());
    }

    /** Returns the semaphore of this name. Each request is judged by the capacity of the handle that it came from. */
    DistributedSemaphore semaphore(String name, int capacity, LeaseOptions options);

    /** Returns the election of this name, with the default options. */
    default LeaderElection election(String name) {
        return election(name, LeaseOptions.defaults());
    }

    /** Returns the election of this name. Its leader holds a lease with these options, which must have no label. */
    LeaderElection election(String name, LeaseOptions options);

    /**
     * Returns the latch of this name.
     *
     * @param count how many participants open it
     * @param expiry how long after its first count the latch is forgotten, and starts anew
     */
    DistributedLatch latch(String name, int count, Duration expiry);

    /** Returns the group of this name, whose members have a term of 30 seconds. */
    default Group group(String name) {
        return group(name, LeaseOptions.defaults());
    }

    /**
     * Returns the group of this name.
     *
     * @param options those of a renewing lease, with no hold or label. The term is how long a dead member stays listed
     */
    Group group(String name, LeaseOptions options);

    /** Returns the partitions of this name, whose members have a term of 30 seconds. */
    default Partitions partitions(String name, int count) {
        return partitions(name, count, LeaseOptions.defaults());
    }

    /**
     * Returns the partitions of this name.
     *
     * @param count from 1 to 4,096, and the same for all members
     * @param options those of a renewing lease, with no hold or label. The term is how long a dead member keeps its
     *     partitions
     */
    Partitions partitions(String name, int count, LeaseOptions options);

    /** Returns the cache of this name, in which a caller that dies while it computes is replaced within 30 seconds. */
    default <T> ComputeOnce<T> computeOnce(String name, PayloadCodec<T> codec, Duration retention) {
        return computeOnce(name, codec, retention, LeaseOptions.defaults());
    }

    /**
     * Returns the cache of this name.
     *
     * @param retention how long a value is kept after it is stored
     * @param options those of the lease that a caller holds while it computes, with no minimum hold. When that ends,
     *     another may compute
     */
    <T> ComputeOnce<T> computeOnce(String name, PayloadCodec<T> codec, Duration retention, LeaseOptions options);

    /**
     * Takes over a lease that was {@linkplain Lease#export exported}, in any process. It keeps its token, and renews
     * itself again if it did before. A text works once.
     *
     * @return nothing if the lease has run out, or was imported before
     * @throws IllegalArgumentException if the text is not an exported lease
     */
    Optional<Lease> importLease(String text);

    /**
     * Returns the leases that the current thread is working under: in the task of a blocking {@code callLocked} or
     * {@code runOrSkip}, between the lock and unlock of an {@code asLock()}, or by {@link Lease#bindToCurrentThread}.
     * Those that were lost are among them, and those that were released are not. It does no I/O, so a transaction can ask
     * just before it commits.
     */
    List<Lease> currentLeases();

    /** Returns the limiter of this name, as {@link #limiter(String, List)} does. */
    default RateLimiter limiter(String name, Limit limit, Limit... more) {
        return limiter(name, Stream.concat(Stream.of(limit), Stream.of(more)).toList());
    }

    /**
     * Returns the limiter of this name, which charges all of these limits or none.
     *
     * @param limits 1 to 16 limits, no two with the same algorithm, period and unit
     */
    RateLimiter limiter(String name, List<Limit> limits);

    /**
     * Returns a limiter's reservation that was {@linkplain Reservation#export exported}, in any process. It does no I/O.
     *
     * @throws IllegalArgumentException if the text is not an exported reservation
     */
    Reservation importReservation(String text);

    /** Returns the counter of this name. */
    DistributedCounter counter(String name);

    /** Returns the inventory of this name. */
    Inventory inventory(String name);

    /** Returns the ledger of this name. */
    Ledger ledger(String name);

    /** Returns the deduplicator of this name, which remembers a key for {@code window}. */
    Deduplicator deduplicator(String name, Duration window);

    /** Returns the bulk deduplicator of this name, which remembers a key for {@code window}. */
    BulkDeduplicator bulkDeduplicator(String name, Duration window);

    /** Returns the queue of this name, with the {@linkplain QueueOptions#defaults() default options}. */
    default <T> WorkQueue<T> queue(String name, PayloadCodec<T> codec) {
        return queue(name, codec, QueueOptions.defaults());
    }

    /** Returns the queue of this name. The options apply to the calls made through this handle. */
    <T> WorkQueue<T> queue(String name, PayloadCodec<T> codec, QueueOptions options);

    /** Returns what runs the application's own scripts, and manages the servers' script caches. */
    Scripts scripts();

    /**
     * Returns what this client knows of its servers, without asking them. It checks each primary twice a second. A
     * failure shows once it has lasted a second, and silence after the call timeout.
     */
    ConnectionState state();

    /** Returns the asynchronous form. */
    Async async();

    /** The operations of a {@link Baton}, without blocking. */
    interface Async {
        /** As {@link Baton#importLease}. */
        CompletableFuture<Optional<Lease>> importLease(String text);
    }

    /**
     * Shuts this client down, in this order:
     *
     * <ol>
     *   <li>Its workers are closed, as {@link WorkQueue#work} describes.
     *   <li>Calls that are waiting fail with {@link BatonClosedException}.
     *   <li>Its leases are lost, its leaders and partitions revoked, and its members leave. Each lock is released once its holder has stopped, as
     *       {@link Lease#onLost} describes, and one whose holder does not stop is left to the end of its term. Until here
     *       new calls still work, so handlers and callbacks can tidy up.
     *   <li>Later calls fail with {@code BatonClosedException}. Those under way get up to the call timeout to finish.
     *   <li>Its threads and connections end, though a driver client that the application supplied stays open.
     * </ol>
     *
     * <p>Every caller waits for all of that, except one of this client's own handlers, callbacks or locked tasks. That
     * returns without waiting for itself, and the client finishes closing once it has returned.
     */
    @Override
    void close();

    /** The settings of a {@link Baton}. Not thread-safe. */
    interface Builder {
        /**
         * Sets where the server is. Each scheme has a TLS spelling ({@code rediss}) and a {@code valkey} one.
         *
         * <pre>
         * redis://[[user]:password&#64;]host[:port][/database]
         * redis-sentinel://[[user]:password&#64;]host[:port][,host[:port]...]/primary-name[/database]
         * redis-cluster://[[user]:password&#64;]host[:port][,host[:port]...]
         * embedded:[name]
         * </pre>
         *
         * <p>A bare {@code host:port} is a standalone server. The parameters {@code timeout}, {@code database} and
         * {@code sentinelMasterId} mean what they do to Lettuce.
         *
         * @throws ConfigurationException if the URI is malformed
         */
        Builder uri(String uri);

        /**
         * Chooses a backend by name, which is needed when several support the URI. This overrides {@code ?backend=} in
         * the URI, which overrides the system property {@code baton.backend}.
         */
        Builder backend(String name);

        /** Sets the start of every key and channel: 1 to 128 ASCII letters, digits or {@code _-.:/}. Default: baton. */
        Builder keyPrefix(String prefix);

        /** Sets how long one call to the server may take, retries included. Default: the URI's {@code timeout}, or 5 seconds. */
        Builder callTimeout(Duration timeout);

        /**
         * Sets the credentials, in place of those in the URI. The supplier is asked for each new connection, and
         * every ten seconds. When its answer changes, open connections log in again. It must answer quickly.
         */
        Builder credentials(Supplier<Credentials> credentials);

        /** Sets the certificates to trust and to present on a TLS URI. Default: the JVM's. */
        Builder sslContext(SSLContext context);

        /**
         * Gives up the guards against some ways in which the server can forget, for the sake of speed or uptime. It suits
         * data that may be lost, such as limits on a shared cache. A later call replaces an earlier one. Default: none.
         */
        Builder acceptDataLoss(DataLoss... risks);

        /** Sets who is told what this client does. */
        Builder listener(BatonListener listener);

        /** Sets what makes spans for locks and messages. Default: none, which costs nothing. */
        Builder tracer(BatonTracer tracer);

        /**
         * Sets where futures complete and callbacks run. Baton never shuts it down. Default: a pool of this client's,
         * which grows while callbacks block, to 2,048 threads at most.
         */
        Builder executor(Executor executor);

        /** Sets whether {@link #connect} succeeds while the server is down, and goes on trying. Default: false. */
        Builder startWhileDown(boolean start);

        /**
         * Sets whether Baton's scripts run as Redis Functions, which needs Redis 7 or Valkey. Their library is loaded
         * when a server lacks it. Default: false.
         */
        Builder functions(boolean use);

        /**
         * Sets whether a busy client may combine calls on different locks, or on a limiter's subjects, into one script call.
         * It does so only while it has proved that one server has every key, so never on a Cluster or behind a proxy that
         * picks a server for each command. Default: true.
         */
        Builder combineAcrossObjects(boolean combine);

        /**
         * Sets how many calls to one primary may be unanswered before another is refused. A call counts once more for each 4 KiB that
         * it carries, and their payloads may fill a sixteenth of the heap. Renewals, releases and acknowledgements do not count. Default: 65,536.
         */
        Builder maxPendingCalls(int calls);

        /** Sets the size of the largest payload, up to 64 MiB. Default: 1 MiB. */
        Builder maxPayloadBytes(int bytes);

        /**
         * Connects, and checks that the server runs scripts.
         *
         * @throws ConfigurationException if no backend or several fit, or the server rejects the credentials
         * @throws UnavailableException if the server cannot be reached
         */
        Baton connect();
    }
}

package dev.baton.cases;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The methods that a framework annotates in its own way. Each only does the work that it is given. Unless a method says
 * otherwise, its lock is named {@code order:} and the id and is waited for up to a minute, and its idempotency key is the
 * id.
 *
 * @param <R> the framework's lazy type for one text, such as {@code Mono<String>}
 */
public interface Orders<R> {
    /** A request. */
    record Payment(String item, int amount) {}

    /** A result that is stored as JSON. */
    record Receipt(int number, int amount) {}

    /** Locked, with the wait of the property {@code orders.wait}, which is 0. */
    <T> T locked(@Nullable String id, Supplier<T> work);

    /** Locked as {@code item:} and the payment's item. */
    String lockedByItem(Payment payment, Supplier<String> work);

    /** Locked. */
    CompletableFuture<String> lockedFuture(String id, Supplier<CompletableFuture<String>> work);

    /** Locked. */
    R lockedReactive(String id, Supplier<R> work);

    /**
     * Limited as {@code search} for each user, by the property {@code search.limits}, which is {@code 2/h, 5 per day}. The
     * bean {@code plans} is {@link GuardCases#PLANS}.
     */
    void limited(String user);

    /** Limited to 2 per hour for each user. */
    R limitedReactive(String user, Supplier<R> work);

    /** Idempotent. */
    String once(String id, Supplier<String> work);

    /** Idempotent. */
    CompletableFuture<String> onceFuture(String id, Supplier<CompletableFuture<String>> work);

    /** Idempotent. */
    R onceReactive(String id, Supplier<R> work);

    /** Idempotent, with keys that all callers share. */
    String onceForAll(String id, Supplier<String> work);

    /** Idempotent under the name "payments", ignoring {@code sentAt}. */
    Receipt pay(String id, Payment payment, long sentAt, Supplier<Receipt> work);

    /** Transactional. */
    void transactional(Runnable work);

    /** In a new transaction. */
    void apart(Runnable work);

    /** Locked and transactional. */
    void lockedTransactional(String id, Runnable work);

    /** Locked, in a new transaction. */
    void lockedApart(String id, Runnable work);

    /** Locked and transactional. It returns a future that is complete. */
    CompletableFuture<String> lockedTransactionalFuture(String id, Runnable work);

    /** Locked, idempotent and transactional. */
    void onceTransactional(String id, Runnable work);

    /** Idempotent, in a new transaction. */
    void onceApart(String id, Runnable work);
}

package dev.baton.spring;

import dev.baton.cases.Orders;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import reactor.core.publisher.Mono;

/** The methods of the guards' cases, with Spring's annotations. */
class SpringOrders implements Orders<Mono<String>> {
    @Override
    @Locked(key = "'order:' + #id", waitFor = "${orders.wait}")
    public <T> T locked(String id, Supplier<T> work) {
        return work.get();
    }

    @Override
    @Locked(key = "'item:' + #payment.item")
    public String lockedByItem(Payment payment, Supplier<String> work) {
        return work.get();
    }

    @Override
    @Locked(key = "'order:' + #id", waitFor = "1m")
    public CompletableFuture<String> lockedFuture(String id, Supplier<CompletableFuture<String>> work) {
        return work.get();
    }

    @Override
    @Locked(key = "'order:' + #id", waitFor = "1m")
    public Mono<String> lockedReactive(String id, Supplier<Mono<String>> work) {
        return work.get();
    }

    @Override
    @RateLimited(name = "search", limits = "${search.limits}", key = "#user", plans = "plans")
    public void limited(String user) {}

    @Override
    @RateLimited(limits = "2/h", key = "#user")
    public Mono<String> limitedReactive(String user, Supplier<Mono<String>> work) {
        return work.get();
    }

    @Override
    @Idempotent(key = "#id")
    public String once(String id, Supplier<String> work) {
        return work.get();
    }

    @Override
    @Idempotent(key = "#id")
    public CompletableFuture<String> onceFuture(String id, Supplier<CompletableFuture<String>> work) {
        return work.get();
    }

    @Override
    @Idempotent(key = "#id")
    public Mono<String> onceReactive(String id, Supplier<Mono<String>> work) {
        return work.get();
    }

    @Override
    @Idempotent(key = "#id", shared = true)
    public String onceForAll(String id, Supplier<String> work) {
        return work.get();
    }

    @Override
    @Idempotent(key = "#id", name = "payments", ignoring = "sentAt")
    public Receipt pay(String id, Payment payment, long sentAt, Supplier<Receipt> work) {
        return work.get();
    }

    @Override
    @Transactional
    public void transactional(Runnable work) {
        work.run();
    }

    @Override
    @Transactional(propagation = Propagation.REQUIRES_NEW)
    public void apart(Runnable work) {
        work.run();
    }

    @Override
    @Locked(key = "'order:' + #id", waitFor = "1m")
    @Transactional
    public void lockedTransactional(String id, Runnable work) {
        work.run();
    }

    @Override
    @Locked(key = "'order:' + #id", waitFor = "1m")
    @Transactional(propagation = Propagation.REQUIRES_NEW)
    public void lockedApart(String id, Runnable work) {
        work.run();
    }

    @Override
    @Locked(key = "'order:' + #id", waitFor = "1m")
    @Transactional
    public CompletableFuture<String> lockedTransactionalFuture(String id, Runnable work) {
        work.run();
        return CompletableFuture.completedFuture("done");
    }

    @Override
    @Locked(key = "'order:' + #id", waitFor = "1m")
    @Idempotent(key = "#id")
    @Transactional
    public void onceTransactional(String id, Runnable work) {
        work.run();
    }

    @Override
    @Idempotent(key = "#id")
    @Transactional(propagation = Propagation.REQUIRES_NEW)
    public void onceApart(String id, Runnable work) {
        work.run();
    }
}

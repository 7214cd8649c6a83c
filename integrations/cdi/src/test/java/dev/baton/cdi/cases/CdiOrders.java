package dev.baton.cdi.cases;

import dev.baton.cases.Orders;
import dev.baton.cdi.Idempotent;
import dev.baton.cdi.Locked;
import dev.baton.cdi.RateLimited;
import io.smallrye.mutiny.Uni;
import jakarta.transaction.Transactional;
import jakarta.transaction.Transactional.TxType;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The methods of the guards' cases, with CDI's annotations. Each container has a bean that inherits them. */
public abstract class CdiOrders implements Orders<Uni<String>> {
    @Override
    @Locked(key = "order:{id}", waitFor = "${orders.wait}")
    public <T> T locked(String id, Supplier<T> work) {
        return work.get();
    }

    @Override
    @Locked(key = "item:{payment.item}")
    public String lockedByItem(Payment payment, Supplier<String> work) {
        return work.get();
    }

    @Override
    @Locked(key = "order:{id}", waitFor = "1m")
    public CompletableFuture<String> lockedFuture(String id, Supplier<CompletableFuture<String>> work) {
        return work.get();
    }

    @Override
    @Locked(key = "order:{id}", waitFor = "1m")
    public Uni<String> lockedReactive(String id, Supplier<Uni<String>> work) {
        return work.get();
    }

    @Override
    @RateLimited(name = "search", limits = "${search.limits}", key = "{user}", plans = "plans")
    public void limited(String user) {}

    @Override
    @RateLimited(limits = "2/h", key = "{user}")
    public Uni<String> limitedReactive(String user, Supplier<Uni<String>> work) {
        return work.get();
    }

    @Override
    @Idempotent(key = "{id}")
    public String once(String id, Supplier<String> work) {
        return work.get();
    }

    @Override
    @Idempotent(key = "{id}")
    public CompletableFuture<String> onceFuture(String id, Supplier<CompletableFuture<String>> work) {
        return work.get();
    }

    @Override
    @Idempotent(key = "{id}")
    public Uni<String> onceReactive(String id, Supplier<Uni<String>> work) {
        return work.get();
    }

    @Override
    @Idempotent(key = "{id}", shared = true)
    public String onceForAll(String id, Supplier<String> work) {
        return work.get();
    }

    @Override
    @Idempotent(key = "{id}", name = "payments", ignoring = "sentAt")
    public Receipt pay(String id, Payment payment, long sentAt, Supplier<Receipt> work) {
        return work.get();
    }

    @Override
    @Transactional
    public void transactional(Runnable work) {
        work.run();
    }

    @Override
    @Transactional(TxType.REQUIRES_NEW)
    public void apart(Runnable work) {
        work.run();
    }

    @Override
    @Locked(key = "order:{id}", waitFor = "1m")
    @Transactional
    public void lockedTransactional(String id, Runnable work) {
        work.run();
    }

    @Override
    @Locked(key = "order:{id}", waitFor = "1m")
    @Transactional(TxType.REQUIRES_NEW)
    public void lockedApart(String id, Runnable work) {
        work.run();
    }

    @Override
    @Locked(key = "order:{id}", waitFor = "1m")
    @Transactional
    public CompletableFuture<String> lockedTransactionalFuture(String id, Runnable work) {
        work.run();
        return CompletableFuture.completedFuture("done");
    }

    @Override
    @Locked(key = "order:{id}", waitFor = "1m")
    @Idempotent(key = "{id}")
    @Transactional
    public void onceTransactional(String id, Runnable work) {
        work.run();
    }

    @Override
    @Idempotent(key = "{id}")
    @Transactional(TxType.REQUIRES_NEW)
    public void onceApart(String id, Runnable work) {
        work.run();
    }

    @Locked(key = "order:{id}")
    @Transactional
    public Uni<String> lockedTransactionalUni(String id, Supplier<Uni<String>> work) {
        return work.get();
    }

    @Locked(key = "order:{id}", term = "2s")
    public Uni<String> lockedWithShortTerm(String id, Supplier<Uni<String>> work) {
        return work.get();
    }

    @Transactional
    public CompletableFuture<String> transactionalFuture(Supplier<CompletableFuture<String>> work) {
        return work.get();
    }
}

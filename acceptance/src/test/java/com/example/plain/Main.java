package com.example.plain;

import dev.baton.Baton;
import dev.baton.counter.DistributedCounter;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import dev.baton.lock.DistributedLock;
import dev.baton.lock.Lease;
import dev.baton.queue.Delivery;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.WorkQueue;
import java.time.Duration;

/** A plain application, which is built outside the checkout with one backend as its only dependency. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        try (Baton baton = Baton.connect(args[0])) {
            DistributedLock lock = baton.lock("invoice:42");
            try (Lease lease = lock.acquireWithin(Duration.ofSeconds(5))) {
                lease.onLost(() -> System.err.println("lost"));
                require(lease.fencingToken() > 0
                        && lock.tryAcquire().isEmpty()
                        && !lock.asLock().tryLock());
            }
            RateLimiter limiter = baton.limiter(
                    "api",
                    Limit.tokenBucket(100, Duration.ofSeconds(1)),
                    Limit.slidingWindow(5_000, Duration.ofHours(1)));
            require(limiter.tryAcquire("user:7").allowed());
            DistributedCounter views = baton.counter("views");
            require(views.add(1) == views.get());
            WorkQueue<String> mail = baton.queue("mail", PayloadCodec.utf8());
            String id = mail.sendAfter("welcome", Duration.ofMillis(50));
            Delivery<String> next = mail.poll(Duration.ofSeconds(10)).orElseThrow();
            require(next.id().equals(id) && next.ack());
        }
    }

    private static void require(boolean holds) {
        if (!holds) {
            throw new AssertionError();
        }
    }
}

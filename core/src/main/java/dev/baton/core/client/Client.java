package dev.baton.core.client;

import dev.baton.Baton;
import dev.baton.core.call.CallPath;
import dev.baton.core.counter.Counter;
import dev.baton.core.limit.Limiter;
import dev.baton.core.lock.Locks;
import dev.baton.core.queue.Queues;
import dev.baton.counter.DistributedCounter;
import dev.baton.limit.Limit;
import dev.baton.limit.RateLimiter;
import dev.baton.lock.DistributedLock;
import dev.baton.lock.LeaseOptions;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.WorkQueue;
import java.util.List;

/** Joins the families to one call path. */
final class Client implements Baton {
    private final CallPath path;
    private final Locks locks;
    private final Queues queues;

    Client(CallPath path) {
        this.path = path;
        locks = new Locks(path);
        queues = new Queues(path);
    }

    @Override
    public DistributedLock lock(String name, LeaseOptions options) {
        return locks.lock(name, options);
    }

    @Override
    public RateLimiter limiter(String name, List<Limit> limits) {
        return new Limiter(path, name, List.copyOf(limits));
    }

    @Override
    public DistributedCounter counter(String name) {
        return new Counter(path, name);
    }

    @Override
    public <T> WorkQueue<T> queue(String name, PayloadCodec<T> codec, QueueOptions options) {
        return queues.queue(name, codec, options);
    }

    @Override
    public void close() {
        path.close(locks::close);
    }

    @Override
    public String toString() {
        return "Baton at " + path.settings().server();
    }
}

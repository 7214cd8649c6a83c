package dev.baton.core.queue;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.primitives.Longs;
import dev.baton.Registration;
import dev.baton.core.call.CallPath;
import dev.baton.core.call.Handover;
import dev.baton.queue.Schedule;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One instance's part in a recurring message. The server stores the next tick, and sends the message for whichever
 * instance first moves it on. Each round reads that tick and the server's time, asks the schedule what follows, offers
 * that, and sleeps until the stored tick.
 */
final class Recurrence implements Registration {
    private static final Logger LOG = LoggerFactory.getLogger(Recurrence.class);
    private static final long LONGEST_SLEEP = 60_000;
    private static final long RETRY_PAUSE = 1000;
    private static final long NO_MORE = -1;

    private final Mailbox mailbox;
    private final CallPath path;
    private final String name;
    private final Schedule schedule;
    private final Outgoing message;
    private volatile boolean warned;
    private volatile boolean closed;

    private Recurrence(Mailbox mailbox, String name, Schedule schedule, Outgoing message) {
        this.mailbox = mailbox;
        this.name = name;
        this.schedule = schedule;
        this.message = message;
        path = mailbox.path;
    }

    static Registration start(Mailbox mailbox, String name, Schedule schedule, Outgoing message) {
        mailbox.path.requireOpen(mailbox);
        Recurrence recurrence = new Recurrence(mailbox, name, schedule, message);
        recurrence.requireFixedTicks();
        recurrence.round();
        return recurrence;
    }

    @Override
    public void close() {
        closed = true;
    }

    /** A tick that moves with the time of asking never comes. */
    private void requireFixedTicks() {
        long time = Instant.now().getEpochSecond() * 1000;
        long tick = tickAfter(time);
        checkArgument(
                tick <= time + 1 || tick == tickAfter(time + 1),
                "The ticks of the schedule \"%s\" must be fixed instants, such as those of Schedule.fixedRate, and not count from the time given",
                name);
    }

    private void round() {
        if (!closed) {
            Handover.when(
                    path.alone(mailbox.tick(name, 0, 0, false, message))
                            .thenComposeAsync(this::offer, path.handover()::run),
                    millis -> {
                        warned = false;
                        sleep(millis);
                    },
                    failure -> {
                        if (!warned && !path.isClosing()) {
                            warned = true;
                            LOG.warn("The schedule \"{}\" of {} failed, and goes on trying", name, mailbox, failure);
                        }
                        sleep(RETRY_PAUSE);
                    });
        }
    }

    /** Its answer is how long to sleep. */
    private CompletableFuture<Long> offer(Mailbox.Tick read) {
        long following = tickAfter(read.now());
        long first = read.next() == 0 ? NO_MORE : tickAfter(read.next() - 1);
        boolean owed = first != NO_MORE && first <= read.now();
        checkState(
                following == NO_MORE || following > read.now(), "The schedule gave a tick that is not after the time");
        if (closed) {
            return completedFuture(LONGEST_SLEEP);
        }
        return path.alone(mailbox.tick(name, read.now(), following, owed, message))
                .thenApply(stored ->
                        stored.next() == 0 && following == NO_MORE ? LONGEST_SLEEP : stored.next() - stored.now());
    }

    private long tickAfter(long millis) {
        return schedule.next(Instant.ofEpochMilli(millis)).map(Outgoing::millis).orElse(NO_MORE);
    }

    private void sleep(long millis) {
        path.timers().after(MILLISECONDS.toNanos(Longs.constrainToRange(millis, 1, LONGEST_SLEEP)), this::round);
    }
}

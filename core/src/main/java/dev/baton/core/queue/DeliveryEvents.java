package dev.baton.core.queue;

import dev.baton.core.async.Timing;
import dev.baton.core.common.Events;
import dev.baton.core.store.Settlement;
import dev.baton.queue.QueuedMessage;
import dev.baton.queue.SettlementOutcome;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** Tells the application's listener what becomes of one delivery. */
final class DeliveryEvents {
    private final Events events;
    private final Timing timing;
    private final String queue;
    private final long receivedAt;

    DeliveryEvents(Events events, Timing timing, OpenQueue queue) {
        this.events = events;
        this.timing = timing;
        this.queue = queue.name().name();
        receivedAt = events.hasListener() ? timing.now() : 0;
    }

    /** Reports a settlement once the server has answered whether it was applied. A call that fails is not reported. */
    void reportSettlement(QueuedMessage<?> message, Settlement settlement, CompletableFuture<Boolean> answer) {
        if (events.hasListener()) {
            answer.thenAccept(isApplied -> {
                SettlementOutcome outcome = isApplied ? outcomeOf(settlement) : SettlementOutcome.STALE;
                Duration held = Duration.ofNanos(timing.now() - receivedAt);
                events.tell(listener -> listener.onSettlement(queue, message, outcome, held));
            });
        }
    }

    void reportTimeout(QueuedMessage<?> message) {
        events.tell(listener -> listener.onHandlerTimeout(queue, message));
    }

    private static SettlementOutcome outcomeOf(Settlement settlement) {
        if (settlement instanceof Settlement.Ack || settlement instanceof Settlement.AckWithResult) {
            return SettlementOutcome.SUCCEEDED;
        } else if (settlement instanceof Settlement.Retry) {
            return SettlementOutcome.FAILED;
        } else if (settlement instanceof Settlement.DeadLetter) {
            return SettlementOutcome.REJECTED;
        } else if (settlement instanceof Settlement.DeferGroup) {
            return SettlementOutcome.GROUP_DEFERRED;
        }
        return SettlementOutcome.DEFERRED;
    }
}

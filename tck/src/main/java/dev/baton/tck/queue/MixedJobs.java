package dev.baton.tck.queue;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.queue.BatchStatus;
import dev.baton.queue.Message;
import dev.baton.queue.MessageStatus.State;
import dev.baton.queue.QueuedMessage;
import dev.baton.queue.SendResult;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What a {@link MixedProgram} knows of the messages that its queue has accepted. Each has a payload of its own. */
final class MixedJobs {
    private final Map<String, Job> byPayload = new LinkedHashMap<>();
    private final Map<String, Job> latestById = new HashMap<>();

    static final class Job {
        final Message<String> message;
        final String id;
        final int arrival;

        /** Only a caller's own doing is known at once. A death or an expiry is filled in at the end. */
        State state = State.PENDING;

        /** Whether its arrival alone decides its place in its group. */
        boolean isInArrivalOrder;

        /** Whether another member of its batch has replaced it, so that it is not counted. */
        boolean isReplacedByMember;

        /** Whether it was redriven after its batch had counted it as dead for good. */
        boolean hasLeftBatch;

        private Job(Message<String> message, String id, int arrival) {
            this.message = message;
            this.id = id;
            this.arrival = arrival;
        }

        void end(State ending) {
            assertThat(state).as("%s, which ends as %s", this, ending).isEqualTo(State.PENDING);
            state = ending;
        }

        @Override
        public String toString() {
            return message.payload();
        }
    }

    void noteSend(Message<String> message, SendResult result) {
        SendResult.Outcome outcome = result.outcome();
        if (outcome == SendResult.Outcome.DUPLICATE || result.id().isEmpty()) {
            return;
        }
        Job job = new Job(message, result.id().get(), byPayload.size());
        if (outcome == SendResult.Outcome.REPLACED) {
            Job replaced = latestWithId(job.id);
            replaced.end(State.CANCELLED);
            replaced.isReplacedByMember = replaced.message.batch().equals(message.batch());
        }
        job.isInArrivalOrder = outcome == SendResult.Outcome.SENT
                && message.delay().isZero()
                && message.priority() == Message.of("").priority();
        byPayload.put(message.payload(), job);
        latestById.put(job.id, job);
    }

    /** Returns nothing for a follow-up. */
    Optional<Job> of(QueuedMessage<String> message) {
        return message.finishedBatch().isPresent()
                ? Optional.empty()
                : Optional.of(requireNonNull(byPayload.get(message.payload()), "a refused message is in the queue"));
    }

    Job latestWithId(String id) {
        return requireNonNull(latestById.get(id));
    }

    Collection<Job> all() {
        return byPayload.values();
    }

    void requireCounts(BatchStatus batch) {
        List<State> endings = all().stream()
                .filter(job -> job.message.batch().equals(Optional.of(batch.name())) && !job.isReplacedByMember)
                .map(job -> job.hasLeftBatch ? State.DIED : job.state)
                .toList();
        assertThat(List.of(batch.pending(), batch.succeeded(), batch.died(), batch.expired(), batch.cancelled()))
                .as("the counts of %s", batch.name())
                .isEqualTo(Stream.of(State.PENDING, State.SUCCEEDED, State.DIED, State.EXPIRED, State.CANCELLED)
                        .map(state -> endings.stream().filter(state::equals).count())
                        .toList());
    }
}

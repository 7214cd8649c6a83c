package dev.baton.core.queue;

import static java.util.Objects.requireNonNull;

import dev.baton.core.call.Call;
import dev.baton.core.call.CallPath;
import dev.baton.core.call.Handover;
import dev.baton.internal.Checks;
import dev.baton.queue.Delivery;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.PayloadException;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.WorkQueue;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A queue's handle. It runs the codec on the calling thread, or on the executor. */
final class MessageQueue<T> implements WorkQueue<T> {
    private final Queues queues;
    private final CallPath path;
    private final Mailbox mailbox;
    private final PayloadCodec<T> codec;
    private final QueueOptions options;

    MessageQueue(Queues queues, Mailbox mailbox, PayloadCodec<T> codec, QueueOptions options) {
        this.queues = queues;
        this.mailbox = mailbox;
        this.codec = codec;
        this.options = options;
        path = queues.path;
    }

    @Override
    public String name() {
        return mailbox.name;
    }

    @Override
    public String sendAfter(T payload, Duration delay) {
        return Handover.join(startSend(payload, delay));
    }

    @Override
    public Optional<Delivery<T>> poll(Duration wait) {
        boolean waits = !Checks.delay("wait", wait).isZero();
        return open(waits ? Handover.await(this, () -> startPoll(wait)) : Handover.join(startPoll(wait)));
    }

    @Override
    public Async<T> async() {
        return new Async<>() {
            @Override
            public CompletableFuture<String> sendAfter(T payload, Duration delay) {
                return path.handover().async(startSend(payload, delay));
            }

            @Override
            public CompletableFuture<Optional<Delivery<T>>> poll(Duration wait) {
                return path.handover()
                        .async(
                                startPoll(wait),
                                MessageQueue.this::open,
                                message -> message.ifPresent(mailbox::giveBack));
            }
        };
    }

    @Override
    public String toString() {
        return mailbox.toString();
    }

    private CompletableFuture<String> startSend(T payload, Duration delay) {
        Duration rounded = Checks.delay("delay", delay);
        byte[] bytes = requireNonNull(codec.encode(requireNonNull(payload, "payload")), "the codec returned null");
        int most = path.settings().maxPayloadBytes();
        if (bytes.length > most) {
            throw new IllegalArgumentException(
                    "payload is " + bytes.length + " bytes long, and maxPayloadBytes is " + most);
        }
        return path.call(mailbox.send(bytes, rounded));
    }

    private CompletableFuture<Optional<Mailbox.Claimed>> startPoll(Duration wait) {
        return Poll.start(queues, mailbox, options.visibilityTimeout(), Checks.delay("wait", wait));
    }

    private Optional<Delivery<T>> open(Optional<Mailbox.Claimed> claimed) {
        return claimed.map(message -> {
            try {
                return new Delivered(
                        message, requireNonNull(codec.decode(message.payload().array()), "the codec returned null"));
            } catch (RuntimeException e) {
                throw new PayloadException(
                        "Message " + message.id() + " of " + this + " cannot be decoded, and comes"
                                + " again after the visibility timeout: " + e,
                        e);
            }
        });
    }

    private final class Delivered implements Delivery<T> {
        private final String id;
        private final int attempt;
        private final String claim;
        private final T payload;
        private @Nullable Call<Boolean> ack;

        Delivered(Mailbox.Claimed message, T payload) {
            id = message.id();
            attempt = message.attempt();
            claim = message.claim();
            this.payload = payload;
        }

        @Override
        public String id() {
            return id;
        }

        @Override
        public T payload() {
            return payload;
        }

        @Override
        public int attempt() {
            return attempt;
        }

        @Override
        public boolean ack() {
            return Handover.join(startAck());
        }

        @Override
        public Delivery.Async async() {
            return () -> path.handover().async(startAck().copy());
        }

        @Override
        public String toString() {
            return "attempt " + attempt + " at message " + id + " of " + mailbox;
        }

        private Call<Boolean> startAck() {
            Call<Boolean> call;
            synchronized (this) {
                if (ack != null && !ack.isCompletedExceptionally()) {
                    return ack;
                }
                call = mailbox.ack(id, claim);
                ack = call;
            }
            path.combine(call);
            return call;
        }
    }
}

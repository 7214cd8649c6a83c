package dev.baton.core.queue;

import dev.baton.BatonTracer.Outcome;
import dev.baton.Registration;
import dev.baton.core.async.Futures;
import dev.baton.core.common.Tracing;
import dev.baton.core.store.EncodedMessage;
import dev.baton.queue.Message;
import dev.baton.queue.MessageHandler;
import dev.baton.queue.SendResult;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Carries a sender's trace to a handler. It travels in ordinary headers, which every release stores, and which play no part
 * in finding duplicates. A recurring message has none: its headers are a part of its definition, which would then change with
 * each declaration.
 */
record QueueTracing(Tracing tracing, OpenQueue queue) {
    /** Runs a send in a span. {@code send} is given the headers that its messages are to carry. */
    <R> CompletableFuture<R> traceSend(
            int messages, Function<Map<String, String>, CompletableFuture<R>> send, Predicate<R> hasSentAll) {
        if (!tracing.isOn()) {
            return send.apply(Map.of());
        }
        Tracing.Span span = tracing.startSend(queue.name().name(), messages);
        CompletableFuture<R> call;
        try {
            call = send.apply(span.headers());
        } catch (RuntimeException | Error e) {
            span.fail(e);
            throw e;
        }
        Futures.when(
                call, answer -> span.end(hasSentAll.test(answer) ? Outcome.SENT : Outcome.NOT_SENT, null), span::fail);
        return call;
    }

    static boolean wasTaken(SendResult result) {
        return switch (result.outcome()) {
            case SENT, REPLACED, RUNS_NEXT -> true;
            case DUPLICATE, FULL, BATCH_CLOSED -> false;
        };
    }

    /** Encodes a message with a trace's headers, or without them if it then would have too many or be too large. */
    static EncodedMessage encode(OpenQueue queue, Message<?> message, byte[] payload, Map<String, String> trace) {
        if (!trace.isEmpty()) {
            try {
                return queue.store().encode(withHeadersThatItLacks(message, trace), payload);
            } catch (IllegalArgumentException noRoom) {
                // If the message is at fault itself, the next line says so.
            }
        }
        return queue.store().encode(message, payload);
    }

    /** The headers of a trace come from HTTP, where the case of a name means nothing. */
    private static Message<?> withHeadersThatItLacks(Message<?> message, Map<String, String> trace) {
        Message<?> traced = message;
        for (Map.Entry<String, String> header : trace.entrySet()) {
            if (message.headers().keySet().stream().noneMatch(header.getKey()::equalsIgnoreCase)) {
                traced = traced.withHeader(header.getKey(), header.getValue());
            }
        }
        return traced;
    }

    /** Returns a handler that runs each attempt in a span. */
    <T> MessageHandler<T> traceHandler(MessageHandler<T> handler) {
        if (!tracing.isOn()) {
            return handler;
        }
        return delivery -> {
            Tracing.Span span = tracing.startHandling(queue.name().name(), delivery);
            Registration scope = span.makeCurrent();
            try (scope) {
                handler.handle(delivery);
            } catch (Throwable e) {
                span.end(delivery.hasTimedOut() ? Outcome.TIMED_OUT : Outcome.FAILED, e);
                throw e;
            }
            span.end(delivery.hasTimedOut() ? Outcome.TIMED_OUT : Outcome.HANDLED, null);
        };
    }
}

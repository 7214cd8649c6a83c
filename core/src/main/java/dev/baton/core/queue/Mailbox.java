package dev.baton.core.queue;

import dev.baton.core.call.Call;
import dev.baton.core.call.CallPath;
import dev.baton.core.call.Keyspace;
import dev.baton.core.call.Reply;
import dev.baton.core.call.Request;
import dev.baton.core.call.Route;
import dev.baton.lua.Script;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One queue as the server knows it, and the calls that can be made on it. */
final class Mailbox {
    /** A message that this client has claimed. {@code claim} tells this delivery from every other. */
    record Claimed(String id, int attempt, String claim, ByteBuffer payload) {}

    /**
     * The answer to a claim.
     *
     * @param nextDue with no message, the nanoseconds until one is due: zero to ask again now, or the largest long
     */
    record Answer(@Nullable Claimed message, long nextDue) {}

    final String name;
    final String key;
    private final CallPath path;
    private final Route sends;
    private final Route claims;
    private final Route acks;

    Mailbox(CallPath path, String name) {
        this.path = path;
        this.name = name;
        key = path.keys().key("queue", name);
        List<String> keys = List.of(key, key + ":due", key + ":claims", key + ":idle");
        sends = new Route(Script.QUEUE_SEND, Route.Effect.ONCE, "queue", name, keys, List.of());
        claims = new Route(Script.QUEUE_CLAIM, Route.Effect.ONCE, "queue", name, keys, List.of(path.clientId()));
        acks = new Route(Script.QUEUE_ACK, Route.Effect.UPKEEP, "queue", name, keys, List.of());
    }

    /** Its answer is the message's id. */
    Call<String> send(byte[] payload, Duration delay) {
        return new Call<>(sends) {
            @Override
            protected void encode(Request request) {
                request.arg(delay).arg(payload);
            }

            @Override
            protected String decode(Reply reply) {
                return Long.toString(reply.number());
            }

            @Override
            protected int bytes() {
                return payload.length;
            }
        };
    }

    /** {@code patience} is how long the server should count this client among those to wake. */
    Call<Answer> claim(Duration visibility, Duration patience) {
        return new Call<>(claims) {
            @Override
            protected void encode(Request request) {
                request.arg(visibility).arg(patience);
            }

            @Override
            protected Answer decode(Reply reply) {
                long kind = reply.number();
                if (kind == 1) {
                    return new Answer(
                            new Claimed(
                                    reply.text(), (int) reply.number(), reply.text(), ByteBuffer.wrap(reply.bytes())),
                            0);
                } else if (kind == 2) {
                    return new Answer(null, 0);
                }
                long due = reply.number();
                return new Answer(null, due == 0 ? Long.MAX_VALUE : reply.nanosUntil(due));
            }

            @Override
            protected void abandoned(Answer answer) {
                if (answer.message != null) {
                    giveBack(answer.message);
                }
            }
        };
    }

    /** Its answer is whether this delivery removed the message. */
    Call<Boolean> ack(String id, String claim) {
        return new Call<>(acks) {
            @Override
            protected void encode(Request request) {
                request.key(Keyspace.receipt(key, claim + "." + id)).arg(id).arg(claim);
            }

            @Override
            protected Boolean decode(Reply reply) {
                return reply.number() == 1;
            }
        };
    }

    /** Returns a message that no caller received. If this fails, its visibility timeout brings it back. */
    void giveBack(Claimed message) {
        Route route = new Route(Script.QUEUE_GIVE_BACK, Route.Effect.UPKEEP, "queue", name, acks.keys(), List.of());
        path.combine(new Call<Boolean>(route) {
            @Override
            protected void encode(Request request) {
                request.arg(message.id).arg(message.claim);
            }

            @Override
            protected Boolean decode(Reply reply) {
                return true;
            }
        });
    }

    @Override
    public String toString() {
        return sends.toString();
    }
}

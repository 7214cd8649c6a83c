package dev.baton.core.store.redis;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import dev.baton.core.store.LimitSet;
import dev.baton.core.store.LimitState;
import dev.baton.core.store.ObjectKind;
import dev.baton.core.store.ObjectName;
import dev.baton.core.store.StoredReservation;
import dev.baton.internal.Checks;
import dev.baton.limit.Cost;
import dev.baton.limit.Decision;
import dev.baton.limit.Limit;
import dev.baton.limit.LimitStatus;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;

/**
 * The text of an exported reservation, which {@code docs/storage.md} describes. It ends in a checksum, so that a text
 * that was cut or changed is refused, and not taken for a reservation that has been settled.
 */
final class ReservationFormat {
    private static final String START = "baton-reservation1:";

    /** A limit with no unit, to ask a cost what it takes from those that it does not name. */
    private static final Limit PLAIN = Limit.tokenBucket(1, Duration.ofSeconds(1));

    private ReservationFormat() {}

    static String format(StoredReservation reservation) {
        List<Limit> limits = reservation.limits().limits();
        Cost estimate = reservation.estimate();
        List<Object> fields = new ArrayList<>();
        Collections.addAll(fields, reservation.limits().limiter().name(), reservation.subject(), reservation.record());
        fields.add(limits.size());
        limits.forEach(limit -> Collections.addAll(fields, limit, limit.name()));
        Collections.addAll(fields, estimate.amountFor(PLAIN), estimate.units().size());
        estimate.units().forEach((unit, amount) -> Collections.addAll(fields, unit, amount));
        for (LimitStatus status : reservation.decision().limits()) {
            Collections.addAll(fields, status.remaining(), status.resetAfter().toMillis());
        }
        byte[] bytes = Texts.join(Lists.transform(fields, Object::toString));
        String body = START + Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
        return body + "." + checksum(body);
    }

    static StoredReservation parse(String text) {
        try {
            checkArgument(text.startsWith(START), "It does not start with %s", START);
            int dot = text.lastIndexOf('.');
            checkArgument(
                    dot > 0 && text.substring(dot + 1).equals(checksum(text.substring(0, dot))),
                    "It has the wrong checksum");
            return read(ByteBuffer.wrap(Base64.getUrlDecoder().decode(text.substring(START.length(), dot))));
        } catch (IllegalArgumentException | BufferUnderflowException e) {
            throw new IllegalArgumentException(
                    "The text is not an exported reservation, or has been cut or changed", e);
        }
    }

    private static StoredReservation read(ByteBuffer bytes) {
        ObjectName limiter = ObjectKind.LIMITER.named(Texts.text(bytes));
        String subject = Checks.name("subject", Texts.text(bytes));
        String record = Texts.text(bytes);
        List<Limit> limits = new ArrayList<>();
        for (long left = number(bytes); left > 0; left--) {
            Limit limit = Limit.parse(Texts.text(bytes));
            String name = Texts.text(bytes);
            limits.add(name.equals(limit.name()) ? limit : limit.withName(name));
        }
        Cost estimate = Cost.of(number(bytes));
        for (long left = number(bytes); left > 0; left--) {
            estimate = estimate.and(Texts.text(bytes), number(bytes));
        }
        List<LimitStatus> statuses = new ArrayList<>();
        for (Limit limit : bytes.hasRemaining() ? limits : List.<Limit>of()) {
            statuses.add(new LimitState(limit, number(bytes), Duration.ofMillis(number(bytes))));
        }
        return new StoredReservation(LimitSet.of(limiter, limits), subject, estimate, Decision.allow(statuses), record);
    }

    private static long number(ByteBuffer bytes) {
        return Long.parseLong(Texts.text(bytes));
    }

    private static String checksum(String body) {
        return Long.toHexString(Hashing.crc32().hashString(body, UTF_8).padToLong());
    }
}

package dev.baton.guard.queue;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.baton.Durations;
import dev.baton.cron.CronSchedule;
import dev.baton.queue.Message;
import dev.baton.queue.PayloadCodec;
import dev.baton.queue.Schedule;
import java.time.ZoneId;
import java.util.Optional;

/**
 * A listener's schedule, read and checked. Its payload is sent as it was written. Encoded anew, it could differ from one
 * instance to the next, and each would then supersede the last.
 */
record ListenerSchedule(String name, Schedule ticks, Message<byte[]> message) {
    /** As for Spring's own {@code @Scheduled}. */
    private static final String TURNED_OFF = "-";

    /** Returns nothing for a schedule that is turned off. */
    static Optional<ListenerSchedule> of(Attributes attributes) {
        String name = attributes.text("name");
        checkArgument(!name.isBlank(), "a schedule needs a name");
        boolean isCron = attributes.isSet("cron");
        checkArgument(isCron != attributes.isSet("every"), "schedule \"%s\" needs either cron or every", name);
        checkArgument(isCron || !attributes.isSet("zone"), "the zone of schedule \"%s\" is only for cron", name);
        if (attributes.text(isCron ? "cron" : "every").strip().equals(TURNED_OFF)) {
            return Optional.empty();
        }
        Schedule ticks =
                isCron ? cron(attributes) : attributes.read("every", text -> Schedule.fixedRate(Durations.parse(text)));
        if (attributes.flag("skipMissedTicks")) {
            ticks = ticks.skippingMissedTicks();
        }
        Message<byte[]> message = Message.of(attributes.text("payload").getBytes(UTF_8));
        if (!attributes.flag("overlap")) {
            message = message.withId("schedule:" + name);
        }
        if (attributes.isSet("group")) {
            message = message.withGroup(attributes.text("group"));
        }
        return Optional.of(new ListenerSchedule(name, ticks, message));
    }

    private static Schedule cron(Attributes attributes) {
        ZoneId zone = attributes.read("zone", text -> ZoneId.of(text.isEmpty() ? "UTC" : text));
        return CronSchedule.of(attributes.text("cron"), zone);
    }

    /** Throws if each tick would only make a dead letter. */
    void requireReadableBy(PayloadCodec<?> codec) {
        try {
            requireNonNull(codec.decode(message.payload().clone()), "it is null");
        } catch (RuntimeException e) {
            throw new IllegalArgumentException(
                    "it cannot read the payload of schedule \"" + name + "\": " + e.getMessage(), e);
        }
    }
}

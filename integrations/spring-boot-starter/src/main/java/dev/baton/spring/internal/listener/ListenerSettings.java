package dev.baton.spring.internal.listener;

import static com.google.common.base.Preconditions.checkArgument;

import dev.baton.Baton;
import dev.baton.guard.PlanLimiters;
import dev.baton.limit.RateLimiter;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.WorkerOptions;
import dev.baton.spring.QueueListener;
import dev.baton.spring.internal.AnnotatedMethod;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** A {@link QueueListener}'s attributes, read and checked. */
record ListenerSettings(
        AnnotatedMethod method,
        String queue,
        QueueOptions queueOptions,
        WorkerOptions workerOptions,
        boolean storesLimits,
        List<ListenerSchedule> schedules) {

    static ListenerSettings of(AnnotatedMethod method, QueueListener given, Baton baton) {
        String queue = method.text(given.value());
        Attributes attributes = new Attributes(method);
        QueueOptions queueOptions = queueOptions(attributes, given);
        boolean storesLimits = attributes.flag("storeLimits", given.storeLimits());
        checkArgument(
                !storesLimits
                        || queueOptions.setsMaxAttempts()
                        || queueOptions.groupConcurrency().isPresent(),
                "storeLimits needs maxAttempts or groupConcurrency");
        List<ListenerSchedule> schedules = Stream.of(given.schedules())
                .flatMap(schedule -> ListenerSchedule.of(attributes, schedule).stream())
                .toList();
        checkArgument(
                schedules.stream().map(ListenerSchedule::name).distinct().count() == schedules.size(),
                "two of its schedules have the same name");
        return new ListenerSettings(
                method, queue, queueOptions, workerOptions(attributes, given, baton, queue), storesLimits, schedules);
    }

    private static QueueOptions queueOptions(Attributes attributes, QueueListener given) {
        QueueOptions options = QueueOptions.defaults()
                .withVisibilityTimeout(attributes.duration("visibilityTimeout", given.visibilityTimeout()))
                .withBackoff(
                        attributes.duration("firstBackoff", given.firstBackoff()),
                        attributes.duration("longestBackoff", given.longestBackoff()));
        if (attributes.isSet(given.maxAttempts())) {
            options = options.withMaxAttempts(attributes.number("maxAttempts", given.maxAttempts()));
        }
        if (attributes.isSet(given.groupConcurrency())) {
            options = options.withGroupConcurrency(attributes.number("groupConcurrency", given.groupConcurrency()));
        }
        return options;
    }

    private static WorkerOptions workerOptions(Attributes attributes, QueueListener given, Baton baton, String queue) {
        WorkerOptions options = WorkerOptions.defaults()
                .withConcurrency(attributes.number("concurrency", given.concurrency()))
                .withGracePeriod(attributes.duration("gracePeriod", given.gracePeriod()));
        if (attributes.isSet(given.timeout())) {
            options = options.withTimeout(attributes.duration("timeout", given.timeout()));
        }
        if (attributes.isSet(given.pace())) {
            options = options.withPace(
                    attributes.read("pace", given.pace(), limits -> limiter(baton, "queue-pace:" + queue, limits)));
        }
        if (attributes.isSet(given.groupPace())) {
            options = options.withGroupPace(attributes.read(
                    "groupPace", given.groupPace(), limits -> limiter(baton, "group-pace:" + queue, limits)));
        }
        return options;
    }

    private static RateLimiter limiter(Baton baton, String name, String limits) {
        return PlanLimiters.parse(baton, name, List.of(limits), "throw").forPlan(List.of());
    }

    /** Throws if another listener of the same queue would defeat a setting of this one, or this one of the other's. */
    void requireAgreementWith(ListenerSettings other) {
        if (!queue.equals(other.queue)) {
            return;
        }
        boolean replacesLimits = storesLimits || other.storesLimits;
        requireSame("maxAttempts", other, ListenerSettings::maxAttempts, replacesLimits);
        requireSame("groupConcurrency", other, ListenerSettings::groupConcurrency, replacesLimits);
        requireSame("pace", other, each -> each.text(QueueListener::pace), true);
        requireSame("groupPace", other, each -> each.text(QueueListener::groupPace), true);
        for (ListenerSchedule schedule : schedules) {
            checkArgument(
                    other.schedules.stream().noneMatch(each -> each.name().equals(schedule.name())),
                    "%s also has a schedule \"%s\" on this queue",
                    other.method,
                    schedule.name());
        }
    }

    /** {@code bothOrNeither} says whether it is also a mistake that only one of the two sets the attribute. */
    private void requireSame(
            String attribute,
            ListenerSettings other,
            Function<ListenerSettings, Optional<?>> value,
            boolean bothOrNeither) {
        Optional<?> own = value.apply(this);
        Optional<?> others = value.apply(other);
        checkArgument(
                own.equals(others) || (!bothOrNeither && (own.isEmpty() || others.isEmpty())),
                "its %s differs from that of %s, and holds for the whole queue. Give both the same",
                attribute,
                other.method);
    }

    private Optional<String> text(Function<QueueListener, String> attribute) {
        return method.annotation(QueueListener.class)
                .map(attribute)
                .map(method::text)
                .map(String::strip);
    }

    private Optional<Integer> maxAttempts() {
        return queueOptions.setsMaxAttempts() ? Optional.of(queueOptions.maxAttempts()) : Optional.empty();
    }

    private Optional<Integer> groupConcurrency() {
        return queueOptions.groupConcurrency().stream().boxed().findFirst();
    }
}

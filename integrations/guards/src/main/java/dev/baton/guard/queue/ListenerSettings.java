package dev.baton.guard.queue;

import static com.google.common.base.Preconditions.checkArgument;

import dev.baton.Baton;
import dev.baton.guard.PlanLimiters;
import dev.baton.limit.RateLimiter;
import dev.baton.queue.QueueOptions;
import dev.baton.queue.WorkerOptions;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A listener's attributes, read and checked. */
record ListenerSettings(
        ListenerMethod method,
        Attributes attributes,
        String queue,
        QueueOptions queueOptions,
        WorkerOptions workerOptions,
        boolean storesLimits,
        List<ListenerSchedule> schedules) {

    static ListenerSettings of(ListenerMethod method, Baton baton) {
        Attributes attributes = new Attributes(method.annotation(), method::resolve);
        String queue = attributes.text("value");
        QueueOptions queueOptions = queueOptions(attributes);
        boolean storesLimits = attributes.flag("storeLimits");
        checkArgument(
                !storesLimits
                        || queueOptions.setsMaxAttempts()
                        || queueOptions.groupConcurrency().isPresent(),
                "storeLimits needs maxAttempts or groupConcurrency");
        List<ListenerSchedule> schedules = attributes
                .nested("schedules")
                .flatMap(schedule -> ListenerSchedule.of(schedule).stream())
                .toList();
        checkArgument(
                schedules.stream().map(ListenerSchedule::name).distinct().count() == schedules.size(),
                "two of its schedules have the same name");
        return new ListenerSettings(
                method,
                attributes,
                queue,
                queueOptions,
                workerOptions(attributes, baton, queue),
                storesLimits,
                schedules);
    }

    private static QueueOptions queueOptions(Attributes attributes) {
        QueueOptions options = QueueOptions.defaults()
                .withVisibilityTimeout(attributes.duration("visibilityTimeout"))
                .withBackoff(attributes.duration("firstBackoff"), attributes.duration("longestBackoff"));
        if (attributes.isSet("maxAttempts")) {
            options = options.withMaxAttempts(attributes.number("maxAttempts"));
        }
        if (attributes.isSet("groupConcurrency")) {
            options = options.withGroupConcurrency(attributes.number("groupConcurrency"));
        }
        return options;
    }

    private static WorkerOptions workerOptions(Attributes attributes, Baton baton, String queue) {
        WorkerOptions options = WorkerOptions.defaults()
                .withConcurrency(attributes.number("concurrency"))
                .withGracePeriod(attributes.duration("gracePeriod"));
        if (attributes.isSet("timeout")) {
            options = options.withTimeout(attributes.duration("timeout"));
        }
        if (attributes.isSet("pace")) {
            options =
                    options.withPace(attributes.read("pace", limits -> limiter(baton, "queue-pace:" + queue, limits)));
        }
        if (attributes.isSet("groupPace")) {
            options = options.withGroupPace(
                    attributes.read("groupPace", limits -> limiter(baton, "group-pace:" + queue, limits)));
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
        requireSame("pace", other, each -> each.text("pace"), true);
        requireSame("groupPace", other, each -> each.text("groupPace"), true);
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

    private Optional<String> text(String attribute) {
        return Optional.of(attributes.text(attribute).strip());
    }

    private Optional<Integer> maxAttempts() {
        return queueOptions.setsMaxAttempts() ? Optional.of(queueOptions.maxAttempts()) : Optional.empty();
    }

    private Optional<Integer> groupConcurrency() {
        return queueOptions.groupConcurrency().stream().boxed().findFirst();
    }
}

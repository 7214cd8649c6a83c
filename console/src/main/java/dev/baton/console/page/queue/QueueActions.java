package dev.baton.console.page.queue;

import static dev.baton.console.html.Formats.count;

import dev.baton.console.operator.queue.QueueOperations;
import dev.baton.console.operator.queue.QueueSummary;
import dev.baton.console.operator.queue.Queues;
import dev.baton.console.web.Change;
import dev.baton.console.web.Visit;
import java.util.List;
import java.util.function.Supplier;

/** The changes to whole queues, their groups and their schedules. */
final class QueueActions {
    private QueueActions() {}

    static Change setPaused(Visit visit, boolean isPaused) {
        List<String> names = visit.all("name");
        Queues queues = visit.operator().queues();
        return pauseOrResume(describe("queue", names), isPaused, "", () -> {
            // A pause is stored too, so afterwards a mistyped name would look like a queue.
            String remark = remarkOnUnused(queues, names);
            queues.setPaused(names, isPaused);
            return remark;
        });
    }

    /** It is no refusal, since a queue that has been drained looks the same as a mistyped name. */
    private static String remarkOnUnused(Queues queues, List<String> names) {
        List<String> unused = queues.summaries(names).read().stream()
                .filter(QueueSummary::isUnused)
                .map(QueueSummary::name)
                .toList();
        return unused.isEmpty()
                ? ""
                : " Nothing was stored for " + String.join(", ", unused)
                        + ". If that is a surprise, check the name and the key prefix.";
    }

    static Change setGroupsPaused(Visit visit, boolean isPaused) {
        String queue = visit.required("name");
        List<String> groups = visit.all("group");
        boolean isFirstGroup =
                isPaused && QueuePages.queueOf(visit).handle().groups(1).items().isEmpty();
        return pauseOrResume(
                describe("group", groups) + " of " + queue,
                isPaused,
                isFirstGroup
                        ? " This queue has no groups now, and once one is paused, clients of Baton 0.1 can no longer use it."
                        : "",
                () -> {
                    String remark = remarkOnUnused(visit.operator().queues(), List.of(queue));
                    visit.operator().queues().setGroupsPaused(queue, groups, isPaused);
                    return remark;
                });
    }

    /** The change returns a remark to follow the outcome, which may be empty. */
    private static Change pauseOrResume(String which, boolean isPaused, String warning, Supplier<String> change) {
        String verb = isPaused ? "Pause" : "Resume";
        return Change.of(verb + " " + which + "?", verb, () -> verb + "d " + which + "." + change.get())
                .explainedBy(
                        isPaused
                                ? "No consumer gets another message until you resume. Sending goes on, and so does what is in flight."
                                        + warning
                                : "Consumers get the ready messages at once.");
    }

    static Change cancelGroup(Visit visit) {
        QueueOperations queue = QueuePages.queueOf(visit);
        String group = visit.required("group");
        return Change.of(
                        "Cancel all that waits in the group " + group + " of " + queue.name() + "?",
                        "Remove for good",
                        () -> "Cancelled " + count(queue.handle().group(group).cancel(), "message") + ".")
                .explainedBy(
                        "Every message of the group that is ready, delayed or retrying when you confirm is removed for good. Those in flight and its dead letters stay.")
                .destructive();
    }

    static Change removeSchedule(Visit visit) {
        QueueOperations queue = QueuePages.queueOf(visit);
        String schedule = visit.required("schedule");
        return Change.of("Remove the schedule " + schedule + " of " + queue.name() + "?", "Remove", () -> {
                    queue.removeSchedule(schedule);
                    return "Removed the schedule " + schedule + ".";
                })
                .explainedBy(
                        "It stops on every instance, until one declares it again, as most do when they start. Messages that it has sent stay.")
                .destructive();
    }

    /** Returns such as {@code the queue mail} or {@code 3 queues}. */
    static String describe(String noun, List<String> names) {
        if (names.isEmpty()) {
            throw new IllegalArgumentException("No " + noun + " is chosen");
        }
        return names.size() == 1 ? "the " + noun + " " + names.get(0) : count(names.size(), noun);
    }
}

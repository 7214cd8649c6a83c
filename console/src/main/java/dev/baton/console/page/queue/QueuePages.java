package dev.baton.console.page.queue;

import dev.baton.console.html.Link;
import dev.baton.console.operator.queue.DeadLetters;
import dev.baton.console.operator.queue.Messages;
import dev.baton.console.operator.queue.QueueConcerns;
import dev.baton.console.operator.queue.QueueOperations;
import dev.baton.console.web.Routes;
import dev.baton.console.web.Visit;
import dev.baton.core.store.ObjectKind;
import dev.baton.queue.ListedState;

/** The section for queues, and the addresses in it. */
public final class QueuePages {
    static final Link LIST = Link.to("queues");

    private QueuePages() {}

    public static void addTo(Routes routes) {
        routes.section("Queues", LIST.path(), QueueListPage::show)
                .page("queue", QueuePage::show)
                .page("queue-messages", MessageListPage::show)
                .page("queue-message", MessagePage::show)
                .page("queue-dead", DeadLettersPage::show)
                .page("queue-groups", GroupPages::list)
                .page("queue-group", GroupPages::show)
                .page("queue-batches", BatchPages::list)
                .page("queue-batch", BatchPages::show)
                .page("queue-schedules", SchedulesPage::show)
                .page("queue-workers", WorkersPage::show)
                .action("queue-pause", visit -> QueueActions.setPaused(visit, true))
                .action("queue-resume", visit -> QueueActions.setPaused(visit, false))
                .action("queue-group-pause", visit -> QueueActions.setGroupsPaused(visit, true))
                .action("queue-group-resume", visit -> QueueActions.setGroupsPaused(visit, false))
                .action("queue-group-cancel", QueueActions::cancelGroup)
                .action("queue-unschedule", QueueActions::removeSchedule)
                .action("queue-run-now", MessageActions::runNow)
                .action("queue-run-retries", MessageActions::runRetriesNow)
                .action("queue-cancel", MessageActions::cancel)
                .action("queue-retry", visit -> MessageActions.changeDead(visit, DeadLetters.Action.REDRIVE))
                .action("queue-purge", visit -> MessageActions.changeDead(visit, DeadLetters.Action.PURGE))
                .action("queue-retry-all", visit -> MessageActions.changeAllDead(visit, DeadLetters.Action.REDRIVE))
                .action("queue-purge-all", visit -> MessageActions.changeAllDead(visit, DeadLetters.Action.PURGE))
                .objects(ObjectKind.QUEUE, name -> to("queue", name))
                .concerns(ObjectKind.QUEUE, QueueConcerns.DEAD_LETTERS, name -> messages(name, ListedState.DEAD))
                .concerns(ObjectKind.QUEUE, QueueConcerns.LONG_RUNNING, name -> messages(name, ListedState.IN_FLIGHT))
                .concerns(ObjectKind.QUEUE, QueueConcerns.NO_WORKER, name -> to("queue-workers", name))
                .concerns(ObjectKind.QUEUE, QueueConcerns.STOPPED_SCHEDULE, name -> to("queue-schedules", name))
                .concerns(ObjectKind.QUEUE, QueueConcerns.PAUSED_GROUP, name -> to("queue-groups", name));
    }

    /** Returns the address of a page or an action of one queue. */
    static Link to(String path, String queue) {
        return Link.to(path).with("name", queue);
    }

    static Link messages(String queue, ListedState state) {
        return state == ListedState.DEAD
                ? to("queue-dead", queue)
                : to("queue-messages", queue).with("state", Messages.wordFor(state));
    }

    static QueueOperations queueOf(Visit visit) {
        return visit.operator().queues().named(visit.required("name"));
    }
}

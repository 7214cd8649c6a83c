package dev.baton.console.page.queue;

import static dev.baton.console.html.Components.NOTHING;
import static dev.baton.console.html.Components.badge;
import static dev.baton.console.html.Components.notice;
import static dev.baton.console.html.Components.twoLines;
import static j2html.TagCreator.text;

import dev.baton.Page;
import dev.baton.console.html.Formats;
import dev.baton.console.html.Table;
import dev.baton.console.html.Tone;
import dev.baton.console.operator.queue.Payload;
import dev.baton.console.web.View;
import dev.baton.console.web.Visit;
import dev.baton.queue.ScheduleStatus;
import dev.baton.queue.WorkQueue;
import j2html.tags.DomContent;

/** A queue's schedules. */
final class SchedulesPage {
    private SchedulesPage() {}

    static View show(Visit visit) {
        QueueFrame frame = QueueFrame.of(visit);
        WorkQueue<Payload> queue = frame.queue().handle();
        Page<ScheduleStatus> page = visit.cursor()
                .map(cursor -> queue.schedules(cursor, Visit.PAGE_SIZE))
                .orElseGet(() -> queue.schedules(Visit.PAGE_SIZE));
        DomContent table = Table.of(page.items(), ScheduleStatus::name)
                .column(
                        "Schedule",
                        schedule -> twoLines(
                                Formats.name(schedule.name()),
                                schedule.description().map(Formats::name).orElse(NOTHING)))
                .column(
                        "State",
                        schedule -> schedule.isRunning() ? badge(Tone.GOOD, "running") : badge(Tone.BAD, "stopped"))
                .column("Next tick", schedule -> frame.time(schedule.nextTick(), "none"))
                .column("Last tick", schedule -> frame.time(schedule.lastTick(), "none yet"))
                .column("Last heard", schedule -> frame.time(schedule.lastHeard()))
                .text("Missed ticks", schedule -> schedule.skipsMissedTicks() ? "are skipped" : "are made up for")
                .actions(schedule -> visit.dangerButton(
                        "Remove", frame.to("queue-unschedule").with("schedule", schedule.name())))
                .whenEmpty("No schedules", "An application declares one with WorkQueue.repeat.")
                .render();
        return frame.view(frame.to("queue-schedules"))
                .add(
                        page.items().stream().allMatch(ScheduleStatus::isRunning)
                                ? NOTHING
                                : notice(
                                        Tone.WARNING,
                                        "A stopped schedule sends nothing.",
                                        text(
                                                "No instance declares it. Start one that does, or remove the schedule if it is no longer wanted.")),
                        table,
                        visit.pager(page.next()));
    }
}

package dev.baton.console.page.queue;

import static dev.baton.console.html.Components.NOTHING;
import static dev.baton.console.html.Components.badge;
import static dev.baton.console.html.Components.inline;
import static dev.baton.console.html.Components.link;
import static dev.baton.console.html.Components.notice;
import static dev.baton.console.html.Formats.duration;
import static j2html.TagCreator.each;
import static j2html.TagCreator.text;

import dev.baton.Page;
import dev.baton.console.html.Field;
import dev.baton.console.html.Table;
import dev.baton.console.html.Tile;
import dev.baton.console.html.Tone;
import dev.baton.console.operator.queue.Payload;
import dev.baton.console.web.View;
import dev.baton.console.web.Visit;
import dev.baton.queue.GroupStats;
import dev.baton.queue.ListedState;
import dev.baton.queue.WorkQueue;
import j2html.tags.DomContent;
import java.time.Duration;
import java.util.List;

/** A queue's groups, and one of them. */
final class GroupPages {
    private GroupPages() {}

    static View list(Visit visit) {
        QueueFrame frame = QueueFrame.of(visit);
        WorkQueue<Payload> queue = frame.queue().handle();
        Page<GroupStats> page = visit.cursor()
                .map(cursor -> queue.groups(cursor, Visit.PAGE_SIZE))
                .orElseGet(() -> queue.groups(Visit.PAGE_SIZE));
        DomContent table = Table.of(page.items(), GroupStats::name)
                .column("Group", group -> inline(frame.groupLink(group.name()), badges(frame, group)))
                .number("Ready", GroupStats::ready)
                .numeric("Lag", group -> QueueListPage.lag(group.lag()))
                .number("In flight", GroupStats::inFlight)
                .number("Delayed", GroupStats::delayed)
                .selectable(List.of(
                        visit.selectionButton("Pause groups", frame.to("queue-group-pause"), "group"),
                        visit.selectionButton("Resume groups", frame.to("queue-group-resume"), "group")))
                .whenEmpty(
                        "No groups",
                        "A group is listed while it has messages or is paused. A sender names it with Message.withGroup.")
                .render();
        return frame.view(frame.to("queue-groups"))
                .add(
                        visit.filter(frame.to("queue-group"), "Open", Field.text("group", "Group", "its whole name")),
                        table,
                        visit.pager(page.next()));
    }

    static View show(Visit visit) {
        QueueFrame frame = QueueFrame.of(visit);
        String name = visit.required("group");
        GroupStats group = frame.queue().handle().group(name).stats();
        long waiting = group.ready() + group.delayed();
        return frame.viewWithin(name, "Groups", frame.to("queue-groups"))
                .badges(badges(frame, group))
                .buttons(
                        group.isPaused()
                                ? NOTHING
                                : visit.button(
                                        "Pause group",
                                        frame.to("queue-group-pause").with("group", name)),
                        group.isPaused() || group.deferredUntil().isPresent()
                                ? visit.button(
                                        "Resume group",
                                        frame.to("queue-group-resume").with("group", name))
                                : NOTHING,
                        waiting == 0
                                ? NOTHING
                                : visit.dangerButton(
                                        "Cancel its messages",
                                        frame.to("queue-group-cancel").with("group", name)))
                .add(
                        waiting + group.inFlight() == 0 && !group.isPaused()
                                ? notice(
                                        Tone.INFO,
                                        "Nothing is stored for this group.",
                                        text("It has no messages but perhaps dead letters, and is not paused."))
                                : NOTHING,
                        Tile.row(
                                Tile.of("Ready", group.ready()),
                                Tile.of("Lag", duration(group.lag())).withRemark("of the oldest ready"),
                                Tile.of("In flight", group.inFlight()),
                                Tile.of("Delayed", group.delayed()).withRemark("or retrying")),
                        inline(link(frame.to(ListedState.DEAD).with("group", name), "Its dead letters")));
    }

    private static DomContent badges(QueueFrame frame, GroupStats group) {
        return each(
                group.isPaused() ? badge(Tone.WARNING, "paused") : NOTHING,
                group.deferredUntil()
                        .map(end -> badge(Tone.INFO, "put off for " + duration(Duration.between(frame.now(), end))))
                        .orElse(NOTHING));
    }
}

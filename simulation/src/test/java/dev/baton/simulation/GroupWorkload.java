package dev.baton.simulation;

import static dev.baton.simulation.Scheduler.SECOND;

import dev.baton.Registration;
import dev.baton.fleet.Group;
import dev.baton.fleet.Member;
import dev.baton.fleet.Membership;
import dev.baton.lock.LeaseOptions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Members that join and leave. A live one is listed, and in the end an observer has been told of exactly those. */
final class GroupWorkload implements Workload {
    private final Simulation run;
    private final long term;
    private final Map<String, Standing> standing = new TreeMap<>();
    private List<String> observed = List.of("nothing yet");
    private Registration observing = () -> {};
    private int joins;

    private record Standing(ClientProcess client, Membership member, long since) {}

    GroupWorkload(Simulation run) {
        this.run = run;
        term = run.chance.oneOf(List.of(3 * SECOND / 2, 3 * SECOND, 9 * SECOND));
    }

    @Override
    public void start() {
        observing = group(run.survivor()).observe(members -> {
            run.trace.require(
                    !ids(members).isEmpty() || !observed.isEmpty(), () -> "An observer was told of no change");
            observed = ids(members);
        });
        run.startPrograms(run.clients.size(), 2 * SECOND, (client, next) -> {
            List<String> own = living().stream()
                    .filter(id -> standing.get(id).client.equals(client))
                    .toList();
            if (run.chance.percent(40)) {
                list(client, next);
            } else if (own.isEmpty()) {
                join(client, next);
            } else {
                standing.remove(own.get(0)).member.close();
                run.faults.delicateMoment(client);
                next.run();
            }
        });
    }

    @Override
    public void finish() {
        run.runUntil(
                () -> observed.equals(living())
                        && living().stream()
                                .allMatch(id -> standing.get(id).member.isLive())
                        && run.calls.open().stream().noneMatch(call -> call.label.startsWith("join ")),
                run.now()
                        + run.longestCallTimeout()
                        + (run.faults.mayHaveLeftOrphans() ? term : 0)
                        + 2 * Bounds.WAKE_UP,
                () -> "The observer has " + observed + ", and the members are " + living());
        living().forEach(id -> standing.get(id).member.close());
        observing.close();
    }

    private void join(ClientProcess client, Runnable next) {
        String id = "member " + ++joins;
        run.calls.make(client, "join " + id, group(client).async().join(id), call -> {
            if (call.isAnswered()) {
                standing.put(id, new Standing(client, call.answer, run.now()));
            }
            next.run();
        });
    }

    private void list(ClientProcess client, Runnable next) {
        run.calls.make(client, "members", group(client).async().members().thenApply(GroupWorkload::ids), call -> {
            if (call.isAnswered() && !run.faults.hasRestarted()) {
                standing.forEach((id, each) -> run.trace.require(
                        call.answer.contains(id)
                                || each.since >= call.start
                                || each.client.isDead()
                                || run.faults.lengthOfTrouble(each.client, each.since - term) >= term / 3,
                        () -> "A live member is not listed: " + id));
            }
            next.run();
        });
    }

    private Group group(ClientProcess client) {
        return client.baton.group("crawlers", LeaseOptions.renewing(Duration.ofNanos(term)));
    }

    private List<String> living() {
        return standing.keySet().stream()
                .filter(id -> !standing.get(id).client.isDead())
                .toList();
    }

    private static List<String> ids(List<Member> members) {
        return members.stream().map(Member::id).toList();
    }
}

package dev.baton.cli;

import static dev.baton.cli.Output.row;

import dev.baton.console.operator.Refusal;
import dev.baton.console.operator.lock.FleetOperations;
import dev.baton.console.operator.lock.LockReport;
import dev.baton.console.operator.lock.RosterReport;
import dev.baton.console.operator.lock.RosterReport.Partition;
import dev.baton.console.operator.lock.RosterReport.Seat;
import dev.baton.core.store.ObjectKind;
import dev.baton.fleet.Member;
import dev.baton.lock.LockStatus.Holder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Looks at elections, partitions and groups. */
@Command(
        name = "fleet",
        description = "Shows leaders, members, and the owners of partitions.",
        footer = {
            "",
            "Examples:",
            "  baton fleet list",
            "  baton fleet members crawlers",
            "  baton fleet partitions orders --unowned",
            "  baton locks release scheduler --kind election"
        })
final class FleetCommand extends OperatorCommand {
    @Command(description = "Lists the partitions and the groups, with how many members each has.")
    void list(@Mixin NameSearch search) {
        print(session -> Pages.allNamed(
                        search.text, query -> session.operator.fleet().rosters(FleetOperations.KINDS, query))
                .map(FleetCommand::rosterRow));
    }

    @Command(
            description = "Lists the elections, with their leaders. See locks for their candidates, and to end a term.")
    void elections(@Mixin NameSearch search) {
        print(session -> Pages.allNamed(
                        search.text, query -> session.operator.locks().inUse(List.of(ObjectKind.ELECTION), query))
                .map(FleetCommand::electionRow));
    }

    @Command(description = "Shows the live members of a group, or of partitions.")
    void members(@Parameters(paramLabel = "NAME") String name) {
        print(session -> FleetOperations.KINDS.stream()
                .flatMap(kind -> session.operator.fleet().roster(kind, name).seats().stream()
                        .map(seat -> memberRow(kind, seat))));
    }

    @Command(description = "Shows each partition's owner.")
    void partitions(
            @Parameters(paramLabel = "NAME") String name,
            @Option(names = "--unowned", description = "Only those that have none.") boolean onlyUnowned) {
        print(session -> {
            RosterReport roster = session.operator.fleet().roster(ObjectKind.PARTITIONS, name);
            if (roster.partitions() == 0) {
                throw new Refusal("Partitions \"" + name
                        + "\" have no member, so none has an owner. Check the name and --prefix");
            }
            return roster.owners().stream()
                    .filter(partition -> !onlyUnowned || partition.owner().isEmpty())
                    .map(FleetCommand::partitionRow);
        });
    }

    private static Map<String, Object> rosterRow(RosterReport roster) {
        Map<String, Object> row = row(
                "kind",
                roster.kind().word(),
                "name",
                roster.name(),
                "members",
                roster.seats().size());
        row.putAll(row(
                "partitions", roster.partitions(), "unowned", roster.unowned().size()));
        return row;
    }

    private static Map<String, Object> electionRow(LockReport election) {
        Optional<Holder> leader = election.oldestHolder();
        Map<String, Object> row =
                row("name", election.name(), "leader", leader.map(Holder::label).orElse(""));
        row.put("process", leader.flatMap(Holder::process).orElse(""));
        row.put("since", leader.map(holder -> holder.since().toString()).orElse(""));
        row.put("standingBy", election.status().waiters());
        return row;
    }

    private static Map<String, Object> memberRow(ObjectKind kind, Seat seat) {
        Member member = seat.member();
        Map<String, Object> row =
                row("kind", kind.word(), "member", member.id(), "process", member.process(), "since", member.since());
        row.putAll(row("partitions", RosterReport.ranges(seat.tokens().keySet()), "metadata", member.metadata()));
        return row;
    }

    private static Map<String, Object> partitionRow(Partition partition) {
        Map<String, Object> row =
                row("partition", partition.number(), "owner", "", "process", "", "since", "", "token", 0L);
        partition
                .owner()
                .ifPresent(owner -> row.putAll(row(
                        "owner",
                        owner.member().id(),
                        "process",
                        owner.member().process(),
                        "since",
                        owner.since(),
                        "token",
                        owner.token())));
        return row;
    }
}

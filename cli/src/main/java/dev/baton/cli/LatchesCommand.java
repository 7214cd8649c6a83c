package dev.baton.cli;

import static dev.baton.cli.Output.row;

import dev.baton.console.operator.lock.LockOperations.LatchReport;
import dev.baton.lock.LatchStatus;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Looks at latches. What version 0.1 does not store is printed as an empty text. */
@Command(
        name = "latches",
        description = "Shows who has counted a latch down, and who waits for it.",
        footer = {"", "Examples:", "  baton latches list", "  baton latches show deploy:7"})
final class LatchesCommand extends OperatorCommand {
    @Command(description = "Lists the latches, with how many participants each still needs.")
    void list(@Mixin NameSearch search) {
        print(session ->
                Pages.allNamed(search.text, session.operator.locks()::latches).map(LatchesCommand::latchRow));
    }

    @Command(description = "Shows a latch's participants, and the clients that wait.")
    void show(@Parameters(paramLabel = "NAME") String name) {
        print(session -> {
            LatchStatus status = session.operator.locks().latch(name).status();
            return Stream.concat(
                    status.participants().stream().map(party -> partyRow("counted", party)),
                    status.waiting().stream().map(party -> partyRow("waiting", party)));
        });
    }

    private static Map<String, Object> latchRow(LatchReport latch) {
        LatchStatus status = latch.status();
        Map<String, Object> row =
                row("name", latch.name(), "counted", status.counted(), "missing", orEmpty(latch.missing()));
        row.putAll(row(
                "waiters",
                status.waiters(),
                "expiresInMs",
                orEmpty(status.expiresIn().map(Duration::toMillis))));
        return row;
    }

    private static Map<String, Object> partyRow(String state, LatchStatus.Party party) {
        return row(
                "state",
                state,
                "who",
                party.name(),
                "process",
                orEmpty(party.process()),
                "since",
                orEmpty(party.since()));
    }

    private static Object orEmpty(Optional<?> value) {
        return value.isPresent() ? value.get() : "";
    }
}

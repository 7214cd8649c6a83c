package dev.baton.cli;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.baton.cli.Output.row;
import static java.util.stream.Collectors.joining;

import dev.baton.console.operator.lock.LockOperations;
import dev.baton.console.operator.lock.LockReport;
import dev.baton.core.store.ObjectKind;
import dev.baton.lock.LockStatus.Waiter;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

/** Looks at locks and elections, and frees them. */
@Command(
        name = "locks",
        description = "Shows who holds locks and leads elections, and frees them.",
        footer = {
            "",
            "Examples:",
            "  baton locks show invoice:42",
            "  baton locks waiters invoice:42",
            "  baton locks release invoice:42 --holder 3fa85f6457",
            "  baton locks release exports --kind semaphore --yes"
        })
final class LocksCommand extends OperatorCommand {
    @Option(
            names = "--kind",
            scope = ScopeType.INHERIT,
            description =
                    "Only lock, rwlock, semaphore or election. Default: all, but lock for a release without --holder.")
    @Nullable
    String kind;

    @Command(description = "Lists the holders of all locks and elections.")
    void list(
            @Mixin NameSearch search,
            @Option(names = "--waited-for", description = "Only the locks that somebody is in line for.")
                    boolean onlyWaitedFor) {
        List<ObjectKind> kinds = kinds();
        checkArgument(
                !onlyWaitedFor || !kinds.equals(List.of(ObjectKind.ELECTION)),
                "--waited-for is not for elections. See baton fleet elections");
        print(session -> Pages.allNamed(
                        search.text,
                        query -> onlyWaitedFor
                                ? session.operator.locks().waitedFor(query)
                                : session.operator.locks().inUse(kinds, query))
                .filter(lock -> kinds.contains(lock.kind()))
                .sorted(Comparator.comparing(LockReport::kind))
                .flatMap(LocksCommand::holderRows));
    }

    @Command(description = "Shows who holds a lock of any kind, and how many wait.")
    void show(@Parameters(paramLabel = "NAME") String name) {
        List<ObjectKind> kinds = kinds();
        print(session -> session.operator.locks().inUse(kinds, name).stream().flatMap(LocksCommand::holderRows));
    }

    @Command(description = "Shows the first 100 that wait for a lock, or stand behind a leader, in order.")
    void waiters(@Parameters(paramLabel = "NAME") String name) {
        List<ObjectKind> kinds = kinds();
        print(session -> session.operator.locks().inUse(kinds, name).stream()
                .flatMap(lock ->
                        IntStream.range(0, lock.status().line().size()).mapToObj(index -> waiterRow(lock, index))));
    }

    @Command(description = "Takes a lock from its holders, or ends a leader's term. They are told first.")
    void release(
            @Parameters(paramLabel = "NAME") String name,
            @Option(
                            names = "--holder",
                            paramLabel = "ID",
                            description =
                                    "Only from this holder, by the id that show prints. Refused if the lock has changed hands.")
                    @Nullable
                    List<String> holderIds,
            @Mixin Consent consent) {
        List<ObjectKind> kinds = holderIds == null && kind == null ? List.of(ObjectKind.LOCK) : kinds();
        print(session -> {
            LockOperations locks = session.operator.locks();
            if (holderIds == null && consent.given) {
                locks.releaseAll(kinds.get(0), name);
                return Stream.of(row("released", true));
            }
            List<LockReport> inUse = locks.inUse(kinds, name);
            LockReport lock = inUse.stream()
                    .filter(each ->
                            holderIds != null && each.holder(holderIds.get(0)).isPresent())
                    .findFirst()
                    .or(() -> inUse.stream()
                            .filter(each -> !each.holders().isEmpty())
                            .findFirst())
                    .orElseThrow(() -> locks.notHeld(kinds.get(0), name));
            List<String> ids = holderIds != null
                    ? holderIds
                    : lock.holders().stream().map(LockReport::idOf).toList();
            consent.require("Take the " + lock + " from "
                    + ids.stream()
                            .map(id -> lock.holder(id).map(LockReport::describe).orElse(id))
                            .collect(joining(", "))
                    + "?");
            return locks.release(lock.kind(), name, ids).stream()
                    .map(holder -> row("released", true, "holder", holder.label()));
        });
    }

    private List<ObjectKind> kinds() {
        return kind == null ? LockOperations.KINDS : List.of(LockOperations.kind(kind));
    }

    private static Stream<Map<String, Object>> holderRows(LockReport lock) {
        return lock.holders().stream().map(holder -> {
            Map<String, Object> row = row("kind", lock.kind().word(), "name", lock.name(), "holder", holder.label());
            row.putAll(row(
                    "process",
                    holder.process().orElse(""),
                    "state",
                    lock.roleOf(holder),
                    "id",
                    LockReport.idOf(holder)));
            row.putAll(row("token", holder.fencingToken(), "permits", holder.permits(), "since", holder.since()));
            row.putAll(row(
                    "remainingMs",
                    holder.remaining().toMillis(),
                    "waiters",
                    lock.status().waiters()));
            return row;
        });
    }

    private static Map<String, Object> waiterRow(LockReport lock, int index) {
        Waiter waiter = lock.status().line().get(index);
        Map<String, Object> row = row(
                "kind",
                lock.kind().word(),
                "place",
                index + 1,
                "of",
                lock.status().waiters());
        row.putAll(row("waiter", waiter.label(), "process", waiter.process().orElse(""), "as", lock.roleOf(waiter)));
        row.putAll(row("permits", waiter.permits(), "since", waiter.since()));
        return row;
    }
}

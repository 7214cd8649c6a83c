package dev.baton.cli;

import static dev.baton.cli.Output.row;

import dev.baton.Baton;
import dev.baton.core.store.ObjectKind;
import dev.baton.lock.DistributedLock;
import dev.baton.lock.LockStatus;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Looks at locks, and frees them. */
@Command(
        name = "locks",
        description = "Lists, shows and frees locks.",
        footer = {
            "",
            "Examples:",
            "  baton locks show invoice:42",
            "  baton locks release exports --kind semaphore --yes"
        })
final class LocksCommand extends OperatorCommand {
    private enum Kind {
        LOCK(ObjectKind.LOCK),
        RWLOCK(ObjectKind.RWLOCK),
        SEMAPHORE(ObjectKind.SEMAPHORE),
        ELECTION(ObjectKind.ELECTION);

        final ObjectKind stored;

        Kind(ObjectKind stored) {
            this.stored = stored;
        }

        String word() {
            return stored.word();
        }
    }

    @Option(
            names = "--kind",
            scope = CommandLine.ScopeType.INHERIT,
            description = "For show and release: lock (the default), rwlock, semaphore or election.")
    private Kind kind = Kind.LOCK;

    @Command(description = "Lists the locks of every kind that are held.")
    void list() {
        print(session -> Stream.of(Kind.values())
                .flatMap(each -> session.catalog.names(each.stored).stream()
                        .flatMap(name -> holders(session.baton, each, name))));
    }

    @Command(description = "Shows who holds a lock, and how many wait.")
    void show(@Parameters(paramLabel = "NAME") String name) {
        print(session -> holders(session.baton, kind, name));
    }

    @Command(description = "Ends every lease on a lock, or a leader's term. The holders are told first.")
    void release(@Parameters(paramLabel = "NAME") String name, @Mixin Consent consent) {
        consent.require("Take " + kind.word() + " \"" + name + "\" from its holders?");
        print(session -> {
            boolean wasHeld = kind == Kind.ELECTION
                    ? session.baton.election(name).forceRelease()
                    : lock(session.baton, kind, name).forceRelease();
            if (!wasHeld) {
                throw new Refusal("Nobody holds " + kind.word() + " \"" + name + "\". Check --kind and --prefix");
            }
            return Stream.of(row("released", true));
        });
    }

    private static Stream<Map<String, Object>> holders(Baton baton, Kind kind, String name) {
        LockStatus status = kind == Kind.ELECTION
                ? baton.election(name).inspect()
                : lock(baton, kind, name).inspect();
        return status.holders().stream()
                .map(holder -> row(
                        "kind",
                        kind.word(),
                        "name",
                        name,
                        "holder",
                        holder.label(),
                        "token",
                        holder.fencingToken(),
                        "permits",
                        holder.permits(),
                        "since",
                        holder.since(),
                        "remainingMs",
                        holder.remaining().toMillis(),
                        "waiters",
                        status.waiters()));
    }

    private static DistributedLock lock(Baton baton, Kind kind, String name) {
        return kind == Kind.LOCK
                ? baton.lock(name)
                : kind == Kind.RWLOCK ? baton.readWriteLock(name).writeLock() : baton.semaphore(name, 1);
    }
}

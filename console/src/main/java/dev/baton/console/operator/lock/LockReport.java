package dev.baton.console.operator.lock;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.baton.core.store.ObjectKind;
import dev.baton.core.store.ObjectName;
import dev.baton.lock.LockStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** A lock of any kind, or an election, at one moment. */
public record LockReport(ObjectKind kind, String name, LockStatus status) {
    private static final Duration LONG_HOLD = Duration.ofMinutes(1);

    /** A shorter wait may be for another permit, which is about to come free. */
    private static final Duration LONG_WAIT = Duration.ofSeconds(10);

    private static final int HOLDER_ID_DIGITS = 10;

    /**
     * Returns a short name for a holder as it is now. It is another once the lease has passed to another process, or has
     * become a minimum hold.
     */
    public static String idOf(LockStatus.Holder holder) {
        String identity = holder.fencingToken() + " " + holder.state() + " " + holder.permits() + " "
                + holder.process().orElse("") + " " + holder.label();
        return Hashing.sha256().hashString(identity, UTF_8).toString().substring(0, HOLDER_ID_DIGITS);
    }

    /** Returns a holder's label and process, or just one where they are the same. */
    public static String describe(LockStatus.Holder holder) {
        return holder.label()
                + holder.process()
                        .filter(process -> !process.equals(holder.label()))
                        .map(process -> " (" + process + ")")
                        .orElse("");
    }

    /** Returns in a word or two how a holder has the lock. */
    public String roleOf(LockStatus.Holder holder) {
        return switch (holder.state()) {
            case HELD -> role(holder.isExclusive(), "leader", "holder");
            case MINIMUM_HOLD -> "minimum hold";
            case REVOKED -> "revoked";
        };
    }

    /** Returns in a word what a waiter is. */
    public String roleOf(LockStatus.Waiter waiter) {
        return role(waiter.isExclusive(), "candidate", "waiter");
    }

    private String role(boolean isExclusive, String inElection, String otherwise) {
        if (kind == ObjectKind.RWLOCK) {
            return isExclusive ? "writer" : "reader";
        }
        return kind == ObjectKind.ELECTION ? inElection : otherwise;
    }

    public List<LockStatus.Holder> holders() {
        return status.holders();
    }

    public Optional<LockStatus.Holder> holder(String id) {
        return holders().stream().filter(holder -> idOf(holder).equals(id)).findFirst();
    }

    public Optional<LockStatus.Holder> oldestHolder() {
        return holders().stream().min(Comparator.comparing(LockStatus.Holder::since));
    }

    public boolean isInUse() {
        return !holders().isEmpty() || status.waiters() > 0;
    }

    /** Returns whether one holder has had it for long while others wait. That is what an election is for, so it never is. */
    public boolean isHeldUp(Instant now) {
        return kind != ObjectKind.ELECTION
                && holders().stream()
                        .anyMatch(holder -> holder.since().plus(LONG_HOLD).isBefore(now))
                && status.line().stream()
                        .anyMatch(waiter -> waiter.since().plus(LONG_WAIT).isBefore(now));
    }

    @Override
    public String toString() {
        return new ObjectName(kind, name).toString();
    }
}

package dev.baton.counter;

import dev.baton.internal.Checks;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One positive amount that goes from a payer to a receiver in a {@link Ledger}. Immutable. */
public final class Leg {
    private final @Nullable String payer;
    private final @Nullable String receiver;
    private final long amount;

    private Leg(@Nullable String payer, @Nullable String receiver, long amount) {
        this.payer = payer;
        this.receiver = receiver;
        this.amount = Checks.count("amount", amount, Long.MAX_VALUE);
    }

    /** Returns a leg that brings money into the ledger. */
    public static Leg deposit(String account, long amount) {
        return new Leg(null, Checks.name("account", account), amount);
    }

    /** Returns a leg that takes money out of the ledger. */
    public static Leg withdrawal(String account, long amount) {
        return new Leg(Checks.name("account", account), null, amount);
    }

    /** Returns a leg between two different accounts. */
    public static Leg transfer(String payer, String receiver, long amount) {
        if (Checks.name("payer", payer).equals(receiver)) {
            throw new IllegalArgumentException("payer and receiver are both \"" + payer + "\"");
        }
        return new Leg(payer, Checks.name("receiver", receiver), amount);
    }

    /** Returns the account that pays, or nothing for a deposit. */
    public Optional<String> payer() {
        return Optional.ofNullable(payer);
    }

    /** Returns the account that receives, or nothing for a withdrawal. */
    public Optional<String> receiver() {
        return Optional.ofNullable(receiver);
    }

    /** Returns the amount. */
    public long amount() {
        return amount;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Leg that
                && Objects.equals(payer, that.payer)
                && Objects.equals(receiver, that.receiver)
                && amount == that.amount;
    }

    @Override
    public int hashCode() {
        return Objects.hash(payer, receiver, amount);
    }

    @Override
    public String toString() {
        return amount + (payer == null ? "" : " from " + payer) + (receiver == null ? "" : " to " + receiver);
    }
}

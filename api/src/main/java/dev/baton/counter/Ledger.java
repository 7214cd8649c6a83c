package dev.baton.counter;

import dev.baton.Page;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;

/**
 * Accounts with exact balances. Each movement is atomic, has a positive amount, and takes effect once for its id while
 * the {@linkplain #withRetention retention} lasts. One that was refused leaves no record. One ledger lives in one
 * Cluster slot.
 *
 * <p>Movements and holds share one space of ids. After an {@link dev.baton.OutcomeUnknownException}, repeat the call with
 * the same id, or look the id up with {@link #movement}.
 */
public interface Ledger {
    /** What became of a movement. Only {@code APPLIED} changed a balance. */
    enum Outcome {
        /** It took effect now. */
        APPLIED,
        /** The same movement took effect before. */
        DUPLICATE,
        /** The id belongs to another movement. */
        CONFLICT,
        /** The paying account does not exist. */
        UNKNOWN_PAYER,
        /** The receiving account does not exist. */
        UNKNOWN_RECEIVER,
        /** The paying account, without what is held of it, would fall below its floor. */
        INSUFFICIENT_FUNDS,
        /** The receiving account's balance, with what open holds may bring it, would not be a {@code long}. */
        OVERFLOW
    }

    /** What became of a call to {@link Ledger#close}. */
    enum CloseOutcome {
        /** The account is gone. */
        CLOSED,
        /** It does not exist, perhaps because it was closed before. */
        UNKNOWN_ACCOUNT,
        /** Its balance is not zero. */
        NOT_EMPTY,
        /** It is the payer or the receiver of an open hold. */
        HAS_HOLDS
    }

    /** Returns this ledger's name. */
    String name();

    /** Opens an account that cannot be overdrawn, as {@link #open(String, long)} does. */
    default boolean open(String account) {
        return open(account, 0);
    }

    /**
     * Opens an empty account whose balance may fall to {@code floor}, which is zero or less. Returns false, and changes
     * nothing, if it exists.
     */
    boolean open(String account, long floor);

    /**
     * Removes an account whose balance is zero and that no open hold names. Movements then find it unknown, until someone
     * opens it again. The ids of its past movements, and its entries in the journal, stay.
     */
    CloseOutcome close(String account);

    /** Adds to an account. */
    Outcome deposit(String id, String account, long amount);

    /** Takes from an account. */
    Outcome withdraw(String id, String account, long amount);

    /** Moves an amount between two different accounts. */
    Outcome transfer(String id, String payer, String receiver, long amount);

    /**
     * Applies 1 to 100 legs, all or none, whose amounts add up to a {@code long}. They are checked in order, so a leg can
     * spend what an earlier one has brought, and not what a later one will.
     */
    MovementResult move(String id, List<Leg> legs);

    /**
     * Sets an amount aside in the payer's account, for a transfer to the receiver. It stays in the payer's balance, where
     * nothing else can spend it, until the hold is captured or released. After {@code time} on the server's clock the hold
     * lapses, and the amount is available again. A repeat of the call does not lengthen the time.
     *
     * <p>Clients of version 0.1 fail on a ledger from its first hold on.
     */
    HoldResult hold(String id, String payer, String receiver, long amount, Duration time);

    /** As {@link #hold(String, String, String, long, Duration)}, for a withdrawal. */
    HoldResult hold(String id, String account, long amount, Duration time);

    /** Moves all that a hold has set aside. An open hold's capture is never refused for its accounts' sake. */
    HoldResult capture(String id);

    /** Moves a positive part of what a hold has set aside, and releases the rest. A hold is captured only once. */
    HoldResult capture(String id, long amount);

    /** Ends a hold and moves nothing. */
    HoldResult release(String id);

    /** Returns an account's balance, which includes what is held, if it exists. */
    OptionalLong balance(String account);

    /** Returns the balances of those of 1 to 250 accounts that exist, as they all stood at one moment. */
    Map<String, Long> balances(Collection<String> accounts);

    /** Returns an account with what is held of it and what is available, if it exists. */
    Optional<Account> account(String account);

    /**
     * Returns the first page of the accounts, with up to {@code max}, which is 1 to 250. They come in no order. One that
     * exists all the while is on at least one page, and on two only if others are opened or closed meanwhile.
     */
    Page<Account> accounts(int max);

    /** Returns the page of accounts that an earlier one's {@link Page#next} leads to. */
    Page<Account> accounts(String cursor, int max);

    /** Returns the movement or hold that has an id, unless none has or its retention is over. */
    Optional<Movement> movement(String id);

    /** Returns the first page of the open holds, with up to {@code max}, which is 1 to 250. The next to lapse is first. */
    Page<Movement> holds(int max);

    /** Returns the page of open holds that an earlier one's {@link Page#next} leads to. */
    Page<Movement> holds(String cursor, int max);

    /** Returns this ledger's journal, which is off until someone enables it. */
    Journal<LedgerEntry> journal();

    /** Returns a handle that keeps a movement's id for {@code time}, and a hold's for as long after its end. Default: 7 days. */
    Ledger withRetention(Duration time);

    /**
     * Returns whether the server has lost acknowledged writes of this ledger, so that writes throw {@link
     * RolledBackException} until {@link #acceptLoss}. A loss is known once a client that had seen those writes has reconnected.
     */
    boolean isRolledBack();

    /**
     * Lets writes go on from the balances that the server has now, after a {@link RolledBackException}. Returns whether they
     * were being refused. Lost writes stay lost, so compare with your own records and correct what differs.
     */
    boolean acceptLoss();

    /** Returns the asynchronous form. */
    Async async();

    /** The operations of a {@link Ledger}, without blocking. */
    interface Async {
        /** As {@link Ledger#open(String)}. */
        default CompletableFuture<Boolean> open(String account) {
            return open(account, 0);
        }

        /** As {@link Ledger#open(String, long)}. */
        CompletableFuture<Boolean> open(String account, long floor);

        /** As {@link Ledger#close}. */
        CompletableFuture<CloseOutcome> close(String account);

        /** As {@link Ledger#deposit}. */
        CompletableFuture<Outcome> deposit(String id, String account, long amount);

        /** As {@link Ledger#withdraw}. */
        CompletableFuture<Outcome> withdraw(String id, String account, long amount);

        /** As {@link Ledger#transfer}. */
        CompletableFuture<Outcome> transfer(String id, String payer, String receiver, long amount);

        /** As {@link Ledger#move}. */
        CompletableFuture<MovementResult> move(String id, List<Leg> legs);

        /** As {@link Ledger#hold(String, String, String, long, Duration)}. */
        CompletableFuture<HoldResult> hold(String id, String payer, String receiver, long amount, Duration time);

        /** As {@link Ledger#hold(String, String, long, Duration)}. */
        CompletableFuture<HoldResult> hold(String id, String account, long amount, Duration time);

        /** As {@link Ledger#capture(String)}. */
        CompletableFuture<HoldResult> capture(String id);

        /** As {@link Ledger#capture(String, long)}. */
        CompletableFuture<HoldResult> capture(String id, long amount);

        /** As {@link Ledger#release}. */
        CompletableFuture<HoldResult> release(String id);

        /** As {@link Ledger#balance}. */
        CompletableFuture<OptionalLong> balance(String account);

        /** As {@link Ledger#balances}. */
        CompletableFuture<Map<String, Long>> balances(Collection<String> accounts);

        /** As {@link Ledger#account}. */
        CompletableFuture<Optional<Account>> account(String account);

        /** As {@link Ledger#accounts(int)}. */
        CompletableFuture<Page<Account>> accounts(int max);

        /** As {@link Ledger#accounts(String, int)}. */
        CompletableFuture<Page<Account>> accounts(String cursor, int max);

        /** As {@link Ledger#movement}. */
        CompletableFuture<Optional<Movement>> movement(String id);

        /** As {@link Ledger#holds(int)}. */
        CompletableFuture<Page<Movement>> holds(int max);

        /** As {@link Ledger#holds(String, int)}. */
        CompletableFuture<Page<Movement>> holds(String cursor, int max);

        /** As {@link Ledger#isRolledBack}. */
        CompletableFuture<Boolean> isRolledBack();

        /** As {@link Ledger#acceptLoss}. */
        CompletableFuture<Boolean> acceptLoss();
    }
}

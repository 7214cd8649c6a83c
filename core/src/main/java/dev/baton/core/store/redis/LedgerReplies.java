package dev.baton.core.store.redis;

import dev.baton.core.call.Reply;
import dev.baton.counter.HoldResult;
import dev.baton.counter.Ledger;
import dev.baton.counter.Leg;
import dev.baton.counter.Movement;
import dev.baton.counter.MovementResult;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** Reads the answers of {@code ledger/write}. Each gives nothing where the call must be made again. */
final class LedgerReplies {
    /** The codes of {@code ledger/include/outcomes}. */
    static final int ASK_AGAIN = -1;

    private static final int APPLIED = 0;
    private static final int DUPLICATE = 1;
    private static final int CONFLICT = 2;
    private static final int UNKNOWN_PAYER = 3;
    private static final int UNKNOWN_RECEIVER = 4;
    private static final int INSUFFICIENT_FUNDS = 5;
    private static final int OVERFLOW = 6;
    private static final int TOO_MUCH_HELD = 7;
    private static final int UNKNOWN_HOLD = 8;
    private static final int EXCEEDS_HOLD = 9;
    private static final int HOLD_HAS_LAPSED = 10;
    private static final int UNKNOWN_ACCOUNT = 11;
    private static final int NOT_EMPTY = 12;
    private static final int HAS_HOLDS = 13;

    /** In place of a leg's index or a hold's state. */
    private static final int NO_DETAIL = -1;

    private record MovementAnswer(Ledger.Outcome outcome, Optional<String> account, OptionalInt leg)
            implements MovementResult {}

    private record HoldAnswer(Outcome outcome, Optional<Movement.State> state, Optional<String> account)
            implements HoldResult {}

    private LedgerReplies() {}

    static boolean opened(Reply reply) {
        return reply.number() == APPLIED;
    }

    static Optional<Ledger.CloseOutcome> closed(Reply reply) {
        int code = (int) reply.number();
        return switch (code) {
            case ASK_AGAIN -> Optional.empty();
            case APPLIED -> Optional.of(Ledger.CloseOutcome.CLOSED);
            case UNKNOWN_ACCOUNT -> Optional.of(Ledger.CloseOutcome.UNKNOWN_ACCOUNT);
            case NOT_EMPTY -> Optional.of(Ledger.CloseOutcome.NOT_EMPTY);
            case HAS_HOLDS -> Optional.of(Ledger.CloseOutcome.HAS_HOLDS);
            default -> throw unexpected(code);
        };
    }

    static Optional<Ledger.Outcome> moved(Reply reply) {
        int code = (int) reply.number();
        return code == ASK_AGAIN ? Optional.empty() : Optional.of(movementOutcome(code));
    }

    static Optional<MovementResult> moved(Reply reply, List<Leg> legs) {
        int code = (int) reply.number();
        int leg = (int) reply.number();
        if (code == ASK_AGAIN) {
            return Optional.empty();
        }
        return Optional.of(
                leg == NO_DETAIL
                        ? new MovementAnswer(movementOutcome(code), Optional.empty(), OptionalInt.empty())
                        : new MovementAnswer(movementOutcome(code), refuser(code, legs.get(leg)), OptionalInt.of(leg)));
    }

    static Optional<HoldResult> held(Reply reply, Leg leg) {
        int code = (int) reply.number();
        Optional<Movement.State> state = holdState(reply);
        return code == ASK_AGAIN
                ? Optional.empty()
                : Optional.of(new HoldAnswer(holdOutcome(code), state, refuser(code, leg)));
    }

    /** No other hold can change the answer to a capture or a release, so there always is one. */
    static HoldResult holdEnded(Reply reply) {
        return new HoldAnswer(holdOutcome((int) reply.number()), holdState(reply), Optional.empty());
    }

    private static Optional<Movement.State> holdState(Reply reply) {
        int state = (int) reply.number();
        return state == NO_DETAIL ? Optional.empty() : Optional.of(LedgerFormat.HOLD_STATES.get(state));
    }

    private static Optional<String> refuser(int code, Leg leg) {
        return switch (code) {
            case UNKNOWN_PAYER, INSUFFICIENT_FUNDS, TOO_MUCH_HELD -> leg.payer();
            case UNKNOWN_RECEIVER, OVERFLOW -> leg.receiver();
            default -> Optional.empty();
        };
    }

    private static Ledger.Outcome movementOutcome(int code) {
        return switch (code) {
            case APPLIED -> Ledger.Outcome.APPLIED;
            case DUPLICATE -> Ledger.Outcome.DUPLICATE;
            case CONFLICT -> Ledger.Outcome.CONFLICT;
            case UNKNOWN_PAYER -> Ledger.Outcome.UNKNOWN_PAYER;
            case UNKNOWN_RECEIVER -> Ledger.Outcome.UNKNOWN_RECEIVER;
            case INSUFFICIENT_FUNDS -> Ledger.Outcome.INSUFFICIENT_FUNDS;
            case OVERFLOW -> Ledger.Outcome.OVERFLOW;
            default -> throw unexpected(code);
        };
    }

    private static HoldResult.Outcome holdOutcome(int code) {
        return switch (code) {
            case APPLIED -> HoldResult.Outcome.APPLIED;
            case DUPLICATE -> HoldResult.Outcome.DUPLICATE;
            case CONFLICT -> HoldResult.Outcome.CONFLICT;
            case UNKNOWN_PAYER -> HoldResult.Outcome.UNKNOWN_PAYER;
            case UNKNOWN_RECEIVER -> HoldResult.Outcome.UNKNOWN_RECEIVER;
            case INSUFFICIENT_FUNDS -> HoldResult.Outcome.INSUFFICIENT_FUNDS;
            case OVERFLOW, TOO_MUCH_HELD -> HoldResult.Outcome.OVERFLOW;
            case UNKNOWN_HOLD -> HoldResult.Outcome.UNKNOWN_HOLD;
            case EXCEEDS_HOLD -> HoldResult.Outcome.EXCEEDS_HOLD;
            case HOLD_HAS_LAPSED -> HoldResult.Outcome.LAPSED;
            default -> throw unexpected(code);
        };
    }

    private static IllegalStateException unexpected(int code) {
        return new IllegalStateException("A ledger's script has answered with the unexpected code " + code);
    }
}

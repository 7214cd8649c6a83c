package dev.baton.cases;

/** The ways in which a transaction comes to be under a lock. */
public enum Nesting {
    ON_ONE_METHOD,
    TRANSACTIONAL_METHOD_INSIDE,
    PROGRAMMATIC_INSIDE,
    INSIDE_A_SECOND_LOCK,
    REENTERED,
    CALLERS_TRANSACTION,
    NEW_TRANSACTION_INSIDE_THE_CALLERS,
    WITH_IDEMPOTENT,
    FUTURE,
    FUTURE_IN_CALLERS_TRANSACTION,
    BEFORE_REACTIVE_WORK;

    Runnable around(Application<?> app, String id, Runnable work) {
        Orders<?> orders = app.orders();
        Runnable transactional = () -> orders.transactional(work);
        return switch (this) {
            case ON_ONE_METHOD -> () -> orders.lockedTransactional(id, work);
            case TRANSACTIONAL_METHOD_INSIDE -> locked(Kind.PLAIN, app, id, transactional);
            case PROGRAMMATIC_INSIDE -> locked(Kind.PLAIN, app, id, () -> app.inProgrammaticTransaction(work));
            case INSIDE_A_SECOND_LOCK -> locked(Kind.PLAIN, app, id, locked(Kind.PLAIN, app, id + "2", transactional));
            case REENTERED -> locked(Kind.PLAIN, app, id, () -> orders.lockedTransactional(id, work));
            case CALLERS_TRANSACTION -> () -> orders.transactional(locked(Kind.PLAIN, app, id, work));
            case NEW_TRANSACTION_INSIDE_THE_CALLERS -> () -> orders.transactional(() -> orders.lockedApart(id, work));
            case WITH_IDEMPOTENT -> () -> orders.onceTransactional(id, work);
            case FUTURE -> () -> orders.lockedTransactionalFuture(id, work).join();
            case FUTURE_IN_CALLERS_TRANSACTION ->
                () -> orders.transactional(() -> {
                    var unused = orders.lockedTransactionalFuture(id, work);
                });
            case BEFORE_REACTIVE_WORK -> locked(Kind.REACTIVE, app, id, transactional);
        };
    }

    private static Runnable locked(Kind kind, Application<?> app, String id, Runnable work) {
        return () -> kind.locked(app, id, () -> {
            work.run();
            return "done";
        });
    }
}

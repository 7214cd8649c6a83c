package dev.baton.cases;

import dev.baton.Baton;
import dev.baton.lock.Lease;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import javax.sql.DataSource;

/**
 * A running application of one framework, with Baton on a real server.
 *
 * @param <R> the framework's lazy type for one text
 */
public interface Application<R> {
    /** Returns its client. */
    Baton baton();

    /** Returns its annotated bean. */
    Orders<R> orders();

    /** Returns an H2 database, whose connections take part in the thread's transaction. */
    DataSource database();

    /** Returns the lease that the framework gives to a locked method. */
    Lease currentLease();

    /** Returns lazy work that asks for a future at each subscription. */
    R reactive(Supplier<CompletableFuture<String>> work);

    /** Subscribes. Cancelling the future cancels the subscription. */
    CompletableFuture<String> subscribe(R work);

    /** Runs work in a transaction that no annotation begins. */
    void inProgrammaticTransaction(Runnable work);

    /** Marks the transaction of the annotated method that this thread is in, so that it rolls back. */
    void setRollbackOnly();

    /** Makes a call for a signed-in user. */
    <T> T as(String user, Supplier<T> call);
}

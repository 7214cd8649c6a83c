package dev.baton.tck.history;

/**
 * What an object does when its calls come one at a time.
 *
 * @param <S> its state, an immutable value
 * @param <O> its operations
 */
@FunctionalInterface
public interface Model<S, O> {
    Effect<S> apply(S state, O operation);

    /** The state after an operation, and what the operation returns. */
    record Effect<S>(S state, Object result) {}
}

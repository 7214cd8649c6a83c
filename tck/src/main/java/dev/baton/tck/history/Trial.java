package dev.baton.tck.history;

import dev.baton.Baton;

/**
 * One run of a generated program, on an object that nothing has used before.
 *
 * @param <S> the program's steps
 */
public interface Trial<S> {
    /** Takes one step, and records its calls. Several threads do so at once. */
    void perform(Baton client, int thread, S step);

    /** Judges the history once every thread has ended. No fault touches {@code observer}. */
    void check(Baton observer);
}

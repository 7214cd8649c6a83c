package dev.baton.tck.fault;

/** A fault that has been set on a {@link Link}. One that never strikes fails its rule. */
public interface Fault {
    /** Returns whether it has struck. */
    boolean struck();

    /** Waits in real time until it has struck, and fails the rule after 20 seconds. */
    void awaitStruck();

    /** Waits until it has struck, ends it, and delivers what it held. A request has run when this returns. */
    void release();
}

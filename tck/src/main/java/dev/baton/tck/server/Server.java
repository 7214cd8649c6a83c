package dev.baton.tck.server;

/** One server process. */
public interface Server {
    /** Empties the script cache. */
    void flushScripts();

    /** Stops the server and starts it again from its append-only file. */
    void restart();

    /** Freezes the process. */
    void pause();

    /** Thaws the process. */
    void resume();

    /** Makes the server refuse writes that need memory. */
    void fillMemory();

    /** Undoes {@link #fillMemory}. */
    void freeMemory();
}

package dev.baton;

/** Something that goes on in the background until it, or its {@link Baton}, is closed. */
public interface Registration extends AutoCloseable {
    /** Ends it. Closing twice does nothing. */
    @Override
    void close();
}

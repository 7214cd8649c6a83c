package dev.baton.tck.server;

import java.io.IOException;
import java.io.UncheckedIOException;

/** The signals that Java cannot send by itself. */
public enum Signal {
    /** Freezes a process. */
    STOP,
    /** Thaws it. */
    CONT;

    /** Sends this signal. */
    public void send(Process process) {
        try {
            // The shell's own kill, since small systems have no such program.
            Process kill = new ProcessBuilder("sh", "-c", "kill -" + name() + " " + process.pid()).start();
            if (kill.onExit().join().exitValue() != 0) {
                throw new IllegalStateException("Cannot send " + this + " to process " + process.pid());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}

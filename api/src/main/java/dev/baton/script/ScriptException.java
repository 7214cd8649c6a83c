package dev.baton.script;

import dev.baton.BatonException;

/** A script does not compile, raised an error or returned one. What it wrote before that stays written. */
public final class ScriptException extends BatonException {
    private static final long serialVersionUID = 1L;

    /** Creates one with this message. */
    public ScriptException(String message) {
        super(message);
    }
}

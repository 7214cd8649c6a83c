package dev.baton.tck.fault;

import dev.baton.lua.Script;

/** Picks the script call that a fault strikes. Handshakes and calls that miss the script cache are never offered. */
@FunctionalInterface
public interface Aim {
    /** How the name of a script for several objects ends. */
    String COMBINED = "_many";

    /** Returns whether to strike this call. */
    boolean at(Call call);

    /** Aims at any call but those by which a client keeps watch on its server. */
    static Aim anyCall() {
        return call -> !Link.keepsWatch(call.source());
    }

    /** Aims at a call that has this text in one of its keys. */
    static Aim key(String text) {
        return anyCall().and(call -> call.keys().stream().anyMatch(key -> key.contains(text)));
    }

    /** Aims at a call of one of Baton's scripts, such as {@code lock/acquire}, or of its form for several objects. */
    static Aim script(String name) {
        return call -> Script.calledBy(call.source())
                .filter(script ->
                        script.operation().equals(name) || script.operation().equals(name + COMBINED))
                .isPresent();
    }

    /** Aims at a batch that combines calls on several objects. */
    static Aim severalObjects() {
        return call -> Script.calledBy(call.source())
                .filter(script -> script.operation().endsWith(COMBINED))
                .isPresent();
    }

    /** Aims at a call that fits both. */
    default Aim and(Aim other) {
        return call -> at(call) && other.at(call);
    }
}

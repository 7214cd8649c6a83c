package dev.baton.lua;

/** A whole script, as the server gets it. */
public interface Program {
    /** Returns the operation's name, such as {@code lock/acquire}. */
    String operation();

    /** Returns the source. */
    String source();

    /** Returns the name that the server knows the script by. */
    String digest();

    /** Returns whether its keys must be followed by one in their slot that never exists. */
    boolean takesAbsentKey();

    /** Returns an application's script inside Baton's envelope. Its lines keep their numbers. */
    static Program ofUser(String name, String source, boolean atMostOnce) {
        record User(String operation, String source, String digest, boolean takesAbsentKey) implements Program {}
        String envelope = atMostOnce ? "user/once" : "user/plain";
        String whole = "local function user_script(KEYS, ARGV) " + source + "\nend\nlocal absent_key = KEYS[#KEYS]\n"
                + Sources.assemble(envelope);
        return new User(name, whole, Script.digestOf(whole), Sources.takesAbsentKey(envelope));
    }
}

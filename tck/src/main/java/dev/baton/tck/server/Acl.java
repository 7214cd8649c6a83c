package dev.baton.tck.server;

/** The rights that the manual gives an application's user. */
public final class Acl {
    /** What every call needs. Each command that takes a key is confined to the user's key pattern. */
    public static final String COMMANDS = "-@all +@string +@hash +@sortedset +del +unlink +exists +rename +persist"
            + " +pexpire +pexpireat +pttl +eval +evalsha +time +info +wait +ping +select +role +asking"
            + " +cluster|slots +cluster|nodes +cluster|myid";

    /** What hints need, besides the channels. */
    public static final String HINTS = "+subscribe +publish";

    private Acl() {}
}

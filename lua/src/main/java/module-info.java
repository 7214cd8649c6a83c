/** The scripts that every Baton backend runs. */
module dev.baton.lua {
    requires static transitive org.jspecify;

    exports dev.baton.lua;
}

/** The scripts that every Baton backend runs. It is not for applications. */
@SuppressWarnings("module") // Its users are compiled later.
module dev.baton.lua {
    requires static transitive org.jspecify;

    exports dev.baton.lua to
            dev.baton.core,
            dev.baton.embedded,
            dev.baton.tck,
            dev.baton.cli;
}

/** Baton's API. Start at {@link dev.baton.Baton}. */
@SuppressWarnings("module") // those modules are compiled later
module dev.baton {
    requires static transitive org.jspecify;

    exports dev.baton;
    exports dev.baton.counter;
    exports dev.baton.fleet;
    exports dev.baton.limit;
    exports dev.baton.lock;
    exports dev.baton.queue;
    exports dev.baton.script;
    exports dev.baton.internal to
            dev.baton.cli,
            dev.baton.console,
            dev.baton.core,
            dev.baton.guard,
            dev.baton.tck;

    uses dev.baton.internal.BuilderFactory;
}

/** What a Baton backend implements. Start at {@link dev.baton.spi.Backend}. */
module dev.baton.spi {
    requires transitive dev.baton;

    exports dev.baton.spi;
}

package dev.baton.spring;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

final class Contexts {
    static final ApplicationContextRunner BARE =
            new ApplicationContextRunner().withConfiguration(AutoConfigurations.of(BatonAutoConfiguration.class));
    static final ApplicationContextRunner EMBEDDED = BARE.withPropertyValues("baton.uri=embedded:");

    private Contexts() {}
}

package dev.baton.spring;

import dev.baton.BatonException;
import dev.baton.ConfigurationException;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Says why Baton kept the application from starting, in place of a stack trace. */
final class BatonFailureAnalyzer extends AbstractFailureAnalyzer<BatonException> {
    @Override
    protected FailureAnalysis analyze(Throwable root, BatonException cause) {
        return new FailureAnalysis(
                cause.getMessage(),
                cause instanceof ConfigurationException
                        ? "Mend what is named above. Baton takes its server from baton.uri, or else from spring.data.redis.* or a RedissonClient bean. For tests, add baton-backend-embedded and set baton.uri=embedded:"
                        : "Start the server or correct its address, or set baton.start-while-down=true.",
                cause);
    }
}

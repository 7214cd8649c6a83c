package dev.baton.cdi.internal.client;

import dev.baton.guard.http.LimitRule;
import java.util.List;

/** The settings of one rule of {@code baton.http}, with their defaults. */
record HttpRuleSettings(Settings all, String prefix) implements LimitRule.Settings {
    @Override
    public List<String> paths() {
        return all.text(prefix + "paths").isEmpty() ? List.of("/*") : all.list(prefix + "paths");
    }

    @Override
    public List<String> excludePaths() {
        return all.list(prefix + "exclude-paths");
    }

    @Override
    public List<String> methods() {
        return all.list(prefix + "methods");
    }

    @Override
    public String limits() {
        return all.text(prefix + "limits").orElse("");
    }

    @Override
    public String plans() {
        return all.text(prefix + "plans").orElse("");
    }

    @Override
    public String subject() {
        return all.text(prefix + "subject").orElse("address");
    }

    @Override
    public String onOutage() {
        return all.text(prefix + "on-outage").orElse("throw");
    }

    @Override
    public String localDenials() {
        return all.text(prefix + "local-denials").orElse("");
    }

    @Override
    public String prefetch() {
        return all.text(prefix + "prefetch").orElse("");
    }
}

package dev.baton.cdi.internal.observation;

import com.google.common.collect.Maps;
import dev.baton.Baton;
import dev.baton.guard.client.HealthReport;
import jakarta.inject.Inject;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/**
 * Says whether the client can reach its server. It is no check of liveness, since a restart would not bring that back. It
 * has no scope, so that it is a bean only where {@link ObservationExtension} adds it.
 */
@Readiness
public final class BatonHealthCheck implements HealthCheck {
    private final Baton baton;

    @Inject
    BatonHealthCheck(Baton baton) {
        this.baton = baton;
    }

    @Override
    public HealthCheckResponse call() {
        HealthReport report = HealthReport.of(baton);
        return new HealthCheckResponse(
                "baton",
                HealthCheckResponse.Status.valueOf(report.status()),
                Optional.of(Map.copyOf(Maps.transformValues(report.details(), BatonHealthCheck::textOf))));
    }

    /** MicroProfile Health has no lists. */
    private static String textOf(Object detail) {
        return detail instanceof Collection<?> parts
                ? parts.stream().map(String::valueOf).collect(Collectors.joining("; "))
                : detail.toString();
    }
}
